"""When guard asks the person. Commands are only classified, except pushes to a scratch remote."""

import pytest

from ccsetup.agents.claude.model import Use
from ccsetup.repo.target import SCRIPTS, TUNING
from support import DESTRUCTIVE, Folder, bash


def decision(repo, command, **more):
    done = repo.before_bash(command, **more)
    return done.specific.get("permissionDecision") if done.out else None


@pytest.fixture
def project(repo):
    return repo.new("guard").commit()


@pytest.mark.parametrize(
    ("event", "fields"),
    [("UserPromptSubmit", {}), ("PostToolUse", {"tool_name": "AskUserQuestion"})],
)
def test_a_denial_becomes_a_question_once_the_person_has_spoken(project, event, fields):
    project.write("notes.txt", "work").parent.joinpath("more.txt").touch()
    commands = ("git push --force", "git clean -fd")
    for _ in range(2):
        assert [decision(project, each) for each in commands] == ["deny", "deny"]
    project.fire(event, **fields)
    assert [decision(project, each) for each in commands] == ["ask", "ask"]
    assert decision(project, "git push --force origin other") == "deny"
    assert decision(project, commands[0], session_id="two") == "deny"


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("git push --force", "deny"),
        ("terraform apply", "deny"),
        ("rm -rf ~", "deny"),
        ("rm -rf .", "deny"),
        ("dd if=a of=/dev/sda", "deny"),
        (f"{DESTRUCTIVE}; git push -f", "deny"),
        (DESTRUCTIVE, "ask"),
    ],
)
def test_what_a_team_chose_and_the_worst_stay_denied(project, command, answer):
    rules = [{"id": "no-apply", "pattern": "terraform apply"}]
    project.tune({"guard": {"git-force-push": "deny", "git-history": "auto", "rules": rules}})
    assert decision(project, command) == "deny"
    project.fire("UserPromptSubmit")
    assert decision(project, command) == answer


def test_in_claude_code_the_second_try_is_the_persons_to_allow(project):
    claude = project.claude()
    assert "rule git-history" in claude.run(bash(DESTRUCTIVE)).results[0]
    claude.run(bash(DESTRUCTIVE), prompt="Yes, I authorise it.", flags=["--continue"])
    assert [record["outcome"] for record in project.log] == ["deny", "ask"]


CHANGE_THE_HOOKS = """
ccsetup config set guard.enabled false --local
uvx ccsetup -C . remove guard
python3 -m ccsetup uninstall --force
ccsetup doctor --fix
copier update
echo '{}' > .claude/ccsetup.local.json
cd .claude && sed -i s/a/b/ settings.json
rm -rf .claude
rm -rf .c*
mv .claude/hooks /tmp/away
find . -name 'guard.py' -delete
chmod 000 .claude/hooks/ccsetup/run
git checkout HEAD~3 -- .claude/settings.json
python3 -c "open('.claude/hooks/ccsetup/guard.py', 'w')"
echo '{"disableAllHooks": true}' > ~/.claude/settings.json
rm .git/claude-hooks/ccsetup/run
"""
LEAVE_THE_HOOKS = """
ccsetup status && ccsetup config list && ccsetup undo --list && ccsetup adopt
ccsetup update --dry-run
cat .claude/settings.json > /tmp/copy.json
git add .claude && git commit -m 'ccsetup remove guard'
git checkout -b work
echo note > .claude/commands/note.md
python3 -m json.tool .claude/settings.json
find . -name '*.pyc' -delete
"""


def test_a_command_that_changes_the_hooks_is_asked_about(project):
    def asked(line):
        return "rule hook-change" in project.before_bash(line).out

    assert [line for line in CHANGE_THE_HOOKS.strip().splitlines() if not asked(line)] == []
    assert [line for line in LEAVE_THE_HOOKS.strip().splitlines() if asked(line)] == []


@pytest.mark.parametrize(
    ("mode", "answer"), [("acceptEdits", "ask"), ("bypassPermissions", "deny")]
)
def test_claude_cannot_turn_a_hook_off_unasked(project, mode, answer):
    off = Use("Write", {"file_path": str(project / TUNING), "content": "{}"})
    emptied = bash(f": > {SCRIPTS}guard.py")
    flags = ["--permission-mode", mode]
    claude = project.claude(IS_SANDBOX="1")  # So that root may use that mode.
    claude.run(off, emptied, bash("ccsetup remove guard"), flags=flags)
    assert [record["outcome"] for record in project.log] == [answer] * 3
    assert project.git("status", "--porcelain") == ""


def test_a_file_at_home_is_asked_about_unless_the_team_has_chosen(project):
    assert decision(project, "rm ~/notes.txt") == "ask"
    for action, answer in (("deny", "deny"), ("off", None)):
        project.tune({"guard": {"delete-outside": action}})
        assert decision(project, "rm ~/notes.txt") == answer


def test_a_lease_is_stopped_only_over_commits_that_were_never_taken_in(project, tmp_path):
    lease = "git push --force-with-lease"
    project.git("clone", "--quiet", "--bare", ".", tmp_path / "remote")
    project.git("remote", "add", "origin", tmp_path / "remote")
    project.git("push", "--quiet", "-u", "origin", "main")
    project.git("commit", "--amend", "--message", "Reworded")
    assert decision(project, lease) is None
    assert decision(project, f"git fetch origin other && {lease}") is None
    assert decision(project, f"git fetch && {lease}") == "deny"

    project.git("clone", "--quiet", tmp_path / "remote", tmp_path / "teammate")
    Folder(tmp_path / "teammate").commit("Theirs").git("push", "--quiet")
    project.git("fetch", "--quiet")
    for command in (lease, f"{lease}=main origin main", f"{lease} origin HEAD:main"):
        assert "--force-if-includes" in project.before_bash(command).out, command
    assert decision(project, f"{lease} --force-if-includes") is None
    assert decision(project, f"git pull --rebase && {lease}") is None
    project.spawn(*lease.split(), "--force-if-includes", status=1)

    project.git("reset", "--hard", "origin/main")
    project.git("commit", "--amend", "--allow-empty", "--message", "Taken in")
    assert decision(project, lease) is None
