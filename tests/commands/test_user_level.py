"""The user-level install, `sync`, and both levels at once."""

import pytest

from ccsetup.repo.target import CUSTOM, TUNING
from support import GUARD, USERS_SETTINGS, Folder, bash, secret, untagged

LONG = "".join(f"step {number}\n" for number in range(4000))


@pytest.fixture
def user(home):
    return Folder(home / ".claude")


def test_it_is_wired_by_a_quoted_absolute_path(repo, home, monkeypatch):
    user = Folder(home / "Zoë's $config")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(user.root))
    user.write("settings.json", USERS_SETTINGS)
    before = user.read("settings.json")
    said = repo.run("new", "--user", "--hooks", "guard", "--template", repo.template.root).out
    assert "Cloud sessions ignore" in said
    assert repo.snapshot() == {}
    turn = repo.claude(CLAUDE_CONFIG_DIR=str(user.root)).run(bash("git gc --prune=now"))
    assert "git-history" in turn.results[0]
    for command in (["status", "--check"], ["doctor"], ["test"], ["uninstall"]):
        repo.run("--user", *command)
    assert user.read("settings.json") == before
    assert not (user / "hooks").exists()


def test_update_keeps_an_edit_outside_git(repo, template, user):
    repo.new("guard", "--user", template=template)
    user.append("hooks/ccsetup/guard.py", "# Mine.\n")
    template.fix()
    repo.run("update", "--user")
    assert user.read("hooks/ccsetup/guard.py") == template.read(f"template/{GUARD}") + "# Mine.\n"


def test_sync_copies_edits_own_hooks_and_tuning(installed, user):
    installed.append(GUARD, "# Mine.\n")
    installed.run("create", "mine", "--event", "Notification")
    installed.tune({"squeeze": {"limit": 5000}})
    installed.run("sync", "--check", status=1)
    installed.run("sync")
    for name in (GUARD, f"{CUSTOM}mine.py", TUNING):
        assert user.read(name.removeprefix(".claude/")) == installed.read(name)
    assert "Notification" in user.read("settings.json")
    installed.run("sync", "--check")

    installed.run("remove", "handoff")
    sides = installed.run("sync", "--check", "--json", status=1).json["differences"]
    assert {each["changed"] for each in sides} == {"repository"}
    installed.run("sync")
    assert not (user / "hooks/ccsetup/handoff.py").exists()


def test_sync_keeps_a_change_to_the_running_copy_unless_forced(installed, user):
    installed.run("sync")
    user.append("hooks/ccsetup/guard.py", "# Theirs.\n")
    before = user.snapshot()
    assert "running copy" in installed.run("sync", status=1).out
    installed.append(GUARD, "# Mine.\n")
    assert "both" in installed.run("sync", "--check", status=1).out
    assert user.snapshot() == before
    installed.run("sync", "--force")
    installed.run("sync", "--check")


@pytest.mark.parametrize(
    ("at_user", "in_project", "start"),
    [
        ("all", "all", "."),
        ("redact", "squeeze", "."),
        ("squeeze", "redact", "."),
        ("squeeze", "redact", "sub"),
    ],
)
def test_with_both_levels_each_hook_acts_once(repo, at_user, in_project, start):
    repo.new(at_user, "--user").new(in_project).write(f"{start}/a.log", f"{secret()}\n{LONG}")
    turn = repo.claude(start).run(bash("grep . a.log"), bash("grep . a.log; exit 3"))
    for result in turn.results:
        assert "[REDACTED:github-token]" in untagged(result)
        assert result.count("[ccsetup: shortened") == 1
    assert secret() not in turn.seen
    records = repo.run("logs", "--user", "--json").json["records"]
    assert [each["hook"] for each in records] == ["redact", "squeeze"] * 2


def test_a_projects_allow_does_not_weaken_the_users_redaction(repo):
    repo.new("redact", "--user").new("redact", "--set", "redact.allow=.+")
    assert untagged(repo.after_bash(secret()).stdout) == "[REDACTED:github-token]"
