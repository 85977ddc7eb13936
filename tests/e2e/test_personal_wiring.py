"""Hooks in subfolders, in worktrees and on older branches, in the real Claude Code."""

import json
import os
import shutil

import pytest

from ccsetup.engine.dispatch import session_setup
from ccsetup.repo.target import SETTINGS
from support import DESTRUCTIVE, PERSONAL, Repository, bash, posix_only, secret

MINE = '{\r\n\t"permissions": {"allow": ["Bash(ls)"]},\r\n\t"hooks": {}\r\n}'


@pytest.fixture
def project(repo):
    """With a branch from before the install."""
    repo.write("api/token.txt", secret())
    repo.commit().git("branch", "old")
    return repo.new("redact,guard,undo").commit()


@pytest.fixture
def clone(project, tmp_path):
    project.git("clone", "--quiet", ".", tmp_path / "clone")
    return Repository(tmp_path / "clone", project.template)


def start(repo):
    return repo.fire("SessionStart", source="startup")


def stops(project):
    return [record for record in project.log if record["outcome"] == "deny"]


@pytest.mark.parametrize("user_level", [False, True])
@pytest.mark.parametrize("cwd", [".", "api"])
def test_each_hook_acts_once_wherever_claude_starts(project, cwd, user_level):
    if user_level:
        project.run("new", "--user", "--hooks", "guard", "--template", project.template.root)
    token = project / "api/token.txt"
    steps = bash(f"cat '{token}'"), bash(f"cat '{token}'; exit 3"), bash(DESTRUCTIVE)
    turn = project.claude(cwd).run(*steps)
    assert ["[REDACTED" in result for result in turn.results] == [True, True, False]
    assert turn.results[2].count("git-history") == len(stops(project)) == 1
    assert project.git("status", "--porcelain") == ""


def test_a_subfolder_of_a_worktree_of_a_moved_repository(project, tmp_path):
    moved = Repository(shutil.move(project.root, tmp_path / "a new name"), project.template)
    moved.git("worktree", "add", "--quiet", tmp_path / "task")
    assert "[REDACTED" in moved.claude(tmp_path / "task/api").run(bash("cat token.txt")).seen


def test_a_session_keeps_its_hooks_on_an_older_branch_and_no_other_gets_them(project):
    away = bash("git switch -q old; sleep 4; cat api/token.txt")
    back = bash("git switch -q main; cat api/token.txt"), bash("sleep 3"), bash(DESTRUCTIVE)
    failed = bash("cat api/token.txt; exit 3")
    turn = project.claude().run(away, failed, bash(DESTRUCTIVE), *back, bash("git switch -q old"))
    assert turn.seen.count("[REDACTED") == 3
    assert len(stops(project)) == 2
    assert project.git("status", "--porcelain") == ""
    assert secret() in project.claude().run(bash("cat api/token.txt")).seen


def test_a_clones_first_session_wires_it_and_says_so_once(clone):
    assert "not-loaded-here" in clone.run("doctor", "-C", clone / "api", status=1).out
    clone.write(PERSONAL, MINE)
    assert "settings.local.json" in start(clone).json["systemMessage"]
    wired = clone.read(PERSONAL)
    assert wired.startswith(MINE[: MINE.index('"hooks"')])
    assert not start(clone).out
    assert (clone.read(PERSONAL), clone.git("status", "--porcelain")) == (wired, "")
    assert "No findings" in clone.run("doctor", "-C", clone / "api").out
    clone.run("uninstall")
    assert clone.read(PERSONAL) == MINE
    assert not (clone / ".git/claude-hooks").exists()


@pytest.mark.parametrize("command", ["update", "restore"])
def test_commands_write_it_and_an_option_declines_it(clone, command):
    exclude = clone.read(".git/info/exclude")
    clone.run(command)
    assert json.loads(clone.read(PERSONAL))["hooks"].keys() == clone.settings["hooks"].keys()
    clone.run("config", "set", "ccsetup.personal-wiring", "false")
    clone.run(command)
    assert not start(clone).out
    assert not (clone / PERSONAL).exists()
    assert clone.read(".git/info/exclude") == exclude


def test_it_follows_the_shared_wiring(project):
    project.run("add", "handoff")
    assert "PreCompact" in project.read(PERSONAL)
    project.git("checkout", "--", ".")
    start(project)
    assert "PreCompact" not in project.read(PERSONAL)


@pytest.mark.parametrize(("text", "is_tracked"), [("{}\n", True), ('{"a": 1,}', False)])
def test_a_tracked_or_invalid_file_is_left_alone(clone, text, is_tracked):
    clone.write(PERSONAL, text)
    if is_tracked:
        clone.commit()
    assert not start(clone).out
    assert "left alone" in clone.run("restore").out
    assert clone.read(PERSONAL) == text
    assert "cannot be wired" in clone.run("doctor", "-C", clone / "api", status=1).out


def test_a_file_that_has_just_changed_is_left_alone(clone):
    path = clone.write(PERSONAL, "Claude Code's")
    assert not session_setup._replace(path, b"what was read", b"ours")
    assert sorted(os.listdir(path.parent)) == ["hooks", "settings.json", path.name, "skills"]
    assert path.read_text() == "Claude Code's"


def test_doctor_names_the_teams_own_handlers_in_a_subfolder(project):
    settings = project.settings
    settings["hooks"]["Stop"].append({"hooks": [{"type": "command", "command": "true"}]})
    project.write(SETTINGS, settings)
    assert "skips 1 handler" in project.run("doctor", "-C", project / "api", status=1).out
    project.run("doctor")


@posix_only
@pytest.mark.parametrize(
    "name",
    [
        *(f".claude/hooks/custom/pipe{suffix}" for suffix in (".py", ".hook.json", "")),
        *(".claude/ccsetup.json", PERSONAL, ".env"),
    ],
)
def test_a_pipe_hangs_nothing(project, name):
    (project / name).parent.mkdir(exist_ok=True)
    (project / name).unlink(missing_ok=True)
    os.mkfifo(project / name)
    for command in ("status", "doctor", "list", "restore", "adopt"):
        assert project.run(command, status=None).status in (0, 1, 2)
    start(project)
    assert project.before_bash(DESTRUCTIVE).specific["permissionDecision"] == "deny"
    assert "[REDACTED" in project.after_bash(secret()).stdout
