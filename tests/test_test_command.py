import pytest

from ccsetup.repo.target import CUSTOM, SETTINGS
from support import CLAUDE, GUARD, HOOK_CATALOG


def results(repo, *words, status=0):
    return repo.run("test", "--json", *words, status=status).json["results"]


def test_every_hook_passes_offline_and_live_and_nothing_real_is_touched(installed, home):
    installed.tune({"stop-check": {"command": "touch ran"}, "guard": {"git-stash-drop": "off"}})
    before = installed.snapshot()
    found = results(installed, "--live", "--claude", CLAUDE)
    for live in (False, True):
        seen = {each["hook"] for each in found if each["live"] == live and each["model_sees"]}
        assert seen == set(HOOK_CATALOG["hooks"])
    stops = [(e["case"], e["model_sees"]) for e in found if e["hook"] == "stop-check"][:3]
    assert stops == [
        ("Stop, flag absent", True),
        ("Stop, flag false", True),
        ("Stop, flag true", False),
    ]
    assert installed.snapshot() == before
    assert list(home.iterdir()) == []


@pytest.mark.parametrize("damage", ["def pre_tool_use(event): pass\n", "raise OSError\n"])
def test_a_broken_hook_fails_both(repo, damage):
    repo.new("guard").append(GUARD, damage)
    failed = [each for each in results(repo, "--claude", CLAUDE, status=1) if not each["ok"]]
    assert {each["live"] for each in failed} == {False, True}


def test_a_custom_hook_is_held_to_its_samples(repo):
    repo.new("").run("create", "mine", "--event", "PreToolUse")
    assert any(each["live"] and each["model_sees"] for each in results(repo, "--claude", CLAUDE))
    repo.replace(f"{CUSTOM}mine.py", "that command.", "that command!")
    assert "and got deny" in repo.run("test", status=1).out
    repo.write(f"{CUSTOM}mine.samples.json", '{"samples": [\n{"event": "Stop"}]}')
    assert "mine.samples.json, line 2" in repo.run("test", status=2).err


def test_broken_wiring_and_void_settings_fail(repo):
    repo.new("guard").replace(SETTINGS, "$CLAUDE_PROJECT_DIR/", "")
    assert "in a subfolder" in repo.run("test", status=1).out
    repo.replace(SETTINGS, '"timeout": 30', '"timeout": "30"')
    assert "ignores the whole file" in repo.run("test", status=1).out


def test_other_handlers_run_only_with_all(repo):
    commands = {"Stop": "echo again >&2; exit 2", "PostToolUse": "touch ran; echo unseen"}
    hooks = {e: [{"hooks": [{"type": "command", "command": c}]}] for e, c in commands.items()}
    repo.write(SETTINGS, {"hooks": hooks})
    assert results(repo) == []
    found = {e["case"]: (e["ok"], e["model_sees"]) for e in results(repo, "--all", status=1)}
    assert found["Stop, flag true"] == (False, True)
    assert found["PostToolUse"] == (True, False)
    assert not (repo / "ran").exists()


def test_a_binary_that_is_not_there(installed):
    assert "--claude PATH" in installed.refuses("test", "--claude", "nowhere")
