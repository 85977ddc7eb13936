import shutil
import sys

import pytest

from ccsetup.repo.target import CUSTOM, ENGINE, SETTINGS
from ccsetup.templates import engine_zip
from support import CLAUDE, GUARD, HOOK_CATALOG, posix_only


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


TELLS_WHAT_IT_FINDS = """
import subprocess
from runtime import add_context

def user_prompt_submit(event):
    command = ["git", "status", "--short", "--branch", "--", "*.txt"]
    status = subprocess.run(command, cwd=event.project_dir, capture_output=True, text=True).stdout
    return add_context(f"{event.options.get('word')} {event.prompt} {status.splitlines()[1:]}")
"""


def with_samples(repo, samples):
    repo.new("").run("create", "mine", "--event", "UserPromptSubmit")
    repo.write(f"{CUSTOM}mine.py", TELLS_WHAT_IT_FINDS)
    repo.write(f"{CUSTOM}mine.samples.json", samples)
    return repo


def sample(context="", **more):
    fields = {"event": "UserPromptSubmit", "payload": {"prompt": "{secret}"}}
    return {**fields, "expect": {"add_context": context}, **more}


@posix_only
def test_a_hook_may_be_a_link(repo):
    repo.new("").run("create", "mine", "--event", "Notification")
    link = repo / CUSTOM / "mine.py"
    link.rename(repo / "mine.py")
    link.symlink_to("../../../mine.py")
    repo.run("test")
    (repo / "mine.py").unlink()
    assert "leads nowhere" in repo.run("test", status=1).out


def test_a_set_up_holds_for_one_sample_alone(repo):
    setup = {
        "options": {"word": "own"},
        "committed": {"a.txt": "old\n"},
        "files": {"a.txt": "new\n", "b.txt": ""},
        "git": [["add", "b.txt"]],
    }
    samples = [
        sample("own {secret} [' M a.txt', 'A  b.txt']", **setup),
        sample("shared {secret} []"),
    ]
    with_samples(repo, {"options": {"word": "shared"}, "samples": samples})
    assert [each["ok"] for each in results(repo)] == [True, True]


def test_scenes_use_any_tool_and_apply_only_when_they_say(repo):
    read = {"tool": "Read", "input": {"file_path": "{project}/a.md"}}
    scenes = [
        {"name": "reads", "files": {"a.md": "a line"}, "steps": [read], "seen": "a line"},
        {"name": "tuned", "when": {"shell": "sh", "options": {"word": "on"}}, "seen": "on Go on."},
        {"name": "not tuned", "when": {"options": {"word": "off"}}},
        {"name": "other shell", "when": {"shell": "powershell"}},
    ]
    with_samples(repo, {"scenes": scenes}).tune({"mine": {"word": "on"}})
    live = [each for each in results(repo, "--claude", CLAUDE) if each["live"]]
    assert {each["case"]: each["model_sees"] for each in live} == {"reads": True, "tuned": True}


def test_a_faulty_sample_is_refused_with_its_line(repo):
    with_samples(repo, {})
    for fields, cause in [
        ({"files": {"../out.txt": ""}}, "inside the project"),
        ({"committed": {"/out.txt": ""}}, "inside the project"),
        ({"files": {"a.txt": 1}}, "files.a.txt must be text"),
        ({"git": ["stash"]}, "git's arguments"),
        ({"hidden": 3}, "hidden must be text"),
        ({"earlier": [{}]}, "needs event"),
        ({"when": {"shell": "fish"}}, '"sh" or "powershell"'),
    ]:
        repo.write(f"{CUSTOM}mine.samples.json", {"samples": [sample(**fields)]})
        said = " ".join(repo.refuses("test").split())
        assert "mine.samples.json, line" in said
        assert cause in said


def test_a_hook_without_samples_is_still_tried_and_runs_no_tuned_command(repo, tmp_path):
    command = f"touch '{tmp_path}/ran'"
    repo.new("session-start,stop-check")
    repo.tune({"stop-check": {"command": command}, "session-start": {"context": [command]}})
    members = engine_zip.members_of((repo / ENGINE).read_bytes())
    code = {name: data for name, data in members.items() if not name.endswith("samples.json")}
    repo.write(ENGINE, engine_zip.build(code))
    assert {each["hook"] for each in results(repo)} == {"session-start", "stop-check"}
    assert not (tmp_path / "ran").exists()


def test_broken_wiring_and_void_settings_fail(repo):
    wired = repo.new("guard").read(SETTINGS)
    repo.write(SETTINGS, wired.replace("${CLAUDE_PROJECT_DIR:+$CLAUDE_PROJECT_DIR/}", ""))
    assert "in a subfolder" in repo.run("test", status=1).out
    repo.write(SETTINGS, wired.replace('"timeout": 30', '"timeout": "30"'))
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


def test_sh_need_not_be_on_path(repo, tmp_path, monkeypatch):
    repo.new("squeeze")
    programs = tmp_path / "programs"
    programs.mkdir()
    (programs / "git").symlink_to(shutil.which("git"))
    (programs / "python3").symlink_to(sys.executable)
    monkeypatch.setenv("PATH", str(programs))
    assert any(each["model_sees"] for each in results(repo))
