"""list, add, remove, uninstall, status, diff and restore."""

import json
import shutil

import pytest

from ccsetup.repo.target import SCRIPTS, SETTINGS, TUNING
from support import GUARD, GUARDS_EVENTS, USERS_SETTINGS


def states(repo):
    hooks = repo.run("list", "--json").json["hooks"]
    return {each["name"]: (each["installed"], each["enabled"]) for each in hooks}


def test_add_and_remove_need_no_network_and_keep_the_version(repo, template):
    repo.new("guard", template=template).append(GUARD, "# Mine.\n")
    before = repo.snapshot()
    template.fix()
    repo.run("status")
    shutil.rmtree(template.root)
    assert "+++ b/.claude/hooks/ccsetup/stop_check.py" in repo.refuses(
        "add", "stop-check", "--dry-run", status=0
    )
    repo.run("add", "stop-check")
    assert repo.wired_events == sorted([*GUARDS_EVENTS, "Stop"])
    assert (states(repo)["stop-check"], states(repo)["redact"]) == ((True, True), (False, False))
    assert "Already installed" in repo.refuses("add", "stop-check", status=0)
    repo.run("remove", "stop-check")
    assert repo.snapshot() == before


def test_removing_an_edited_hook_takes_force(installed):
    installed.append(GUARD, "# Mine.\n")
    for words in (["remove", "guard"], ["uninstall"]):
        assert "guard.py would be lost" in installed.refuses(*words)
    installed.run("remove", "guard", "--force")
    assert list((installed / SCRIPTS).glob("guard*")) == []


@pytest.mark.parametrize("command", ["add", "remove"])
def test_a_misspelt_hook(installed, command):
    assert "did you mean handoff?" in installed.refuses(command, "handof")


@pytest.mark.parametrize("command", ["status", "diff", "update", "restore", "sync"])
def test_before_new(repo, command):
    assert "Run `ccsetup new`" in repo.refuses(command)


@pytest.mark.parametrize(
    "original",
    [None, "{}", "\ufeff" + json.dumps(USERS_SETTINGS, indent="\t").replace("\n", "\r\n")],
)
def test_uninstall_gives_back_what_was_there(repo, original):
    if original:
        repo.write(SETTINGS, original)
    before = repo.snapshot()
    repo.new("all").before_bash("git status")
    repo.run("remove", "handoff")
    repo.run("uninstall")
    assert repo.snapshot() == before
    assert not (repo / ".claude/hooks").exists()


def test_uninstall_leaves_tuning_and_custom_hooks(installed):
    installed.run("config", "set", "squeeze.limit", "5000")
    installed.run("create", "mine", "--event", "Stop")
    assert "Left in place" in installed.run("uninstall").out
    custom = {".claude/hooks/custom/mine.py", ".claude/hooks/custom/mine.samples.json"}
    assert set(installed.snapshot()) == {TUNING, *custom}


def test_status_and_diff_show_an_edit_and_a_waiting_update(repo, template):
    repo.new("guard", template=template)
    template.fix().git("tag", "v1.0")
    status = repo.run("status", "--check", "--json").json
    assert (status["hooks"], status["update"], status["drift"]) == (["guard"], "v1.0", False)
    assert "No local edits" in repo.run("diff").out
    repo.append(GUARD, "# Mine.\n")
    assert repo.run("status", "--check", "--json", status=1).json["edited"] == [GUARD]
    assert GUARD in repo.run("status").out
    assert repo.run("diff").out.endswith("\n+# Mine.\n")


def test_restore_puts_back_files_and_wiring_and_keeps_edits(installed):
    installed.append(GUARD, "# Mine.\n")
    before = installed.snapshot()
    (installed / SCRIPTS / "squeeze.py").unlink()
    installed.write(f"{SCRIPTS}run", installed.read(f"{SCRIPTS}run").replace("\n", "\r\n"))
    settings = installed.settings
    del settings["hooks"]["PreCompact"]
    installed.write(SETTINGS, settings)
    status = installed.run("status", "--check", "--json", status=1).json
    assert status["missing"] == [f"{SCRIPTS}squeeze.py"]
    assert status["wiring"] == ["PreCompact is not wired"]
    assert "CRLF" in status["broken"][0]
    installed.run("restore")
    assert installed.snapshot() == before
    installed.run("restore", "--force")
    installed.run("status", "--check")


def test_status_inside_a_git_hook(installed, monkeypatch):
    installed.commit()
    monkeypatch.setenv("GIT_DIR", str(installed / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(installed / ".git/index"))
    installed.run("status", "--check")
    assert installed.git("status", "--porcelain") == installed.git("tag") == ""
