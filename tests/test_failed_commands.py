"""The EXIT trap that masks and shortens a failing command's output, in the real Claude Code."""

import shutil

import pytest

from ccsetup.claude.driver import tool_results
from ccsetup.repo.target import SETTINGS
from support import bash, needs, secret, untagged

FAILURE = "error: the line that explains it"
MINE = f"{secret()}\n" * 400
shells = pytest.mark.parametrize("shell", ["bash", pytest.param("zsh", marks=needs("zsh"))])


@pytest.fixture
def project(repo):
    log = "".join(f"step {n}\n" + f"{FAILURE}\n" * (n == 5000) for n in range(9000))
    repo.write("sub/build.log", f"{secret()}\n{log}the true end\n")
    repo.write("mine.txt", MINE)
    return repo.new("squeeze,redact")


@shells
def test_output_is_masked_and_shortened_and_nothing_else_changes(project, shell):
    turn = project.claude(SHELL=shutil.which(shell)).run(
        bash("cd sub"),
        bash("grep . build.log; exit 7"),
        bash('pwd; echo "${BASH_VERSION:+bash}${ZSH_VERSION:+zsh}"'),
        bash("cat build.log | head -1; grep absent build.log"),
    )
    _, failed, place, no_match = turn.results
    assert untagged(failed).startswith("Exit code 7\n[REDACTED:github-token]")
    assert all(text in failed for text in (FAILURE, "the true end"))
    assert len(failed) < 4100
    assert place == f"{project / 'sub'}\n{shell}"
    assert "[REDACTED:github-token]" in untagged(no_match)
    assert secret() not in turn.seen


@shells
def test_no_file_of_the_users_is_touched(project, shell):
    hazards = [
        "exec >> mine.txt; false",
        "exec >> mine.txt 2>&1; exit 3",
        "exec 1<> mine.txt; false",
        "exec 219>> mine.txt; false",
        'eval "exec $__ccsetup_fd>> mine.txt"; false',
        "exec 3>> mine.txt; __ccsetup_fd=3; false",
        "{ exit 4; } >> mine.txt",
        "(exit 4) >> mine.txt; false",
        "exec >&-; false",
        "exec > copy.txt; cat mine.txt; false",
    ]
    turn = project.claude(SHELL=shutil.which(shell)).run(
        *map(bash, hazards),
        flags=["--permission-mode", "acceptEdits"],
    )
    assert all(result.startswith("Exit code") for result in turn.results), turn.results
    assert project.read("mine.txt") == project.read("copy.txt") == MINE


def test_permission_rules_still_decide(project):
    project.write("t.sh", "cat mine.txt; exit 1")
    turn = project.claude().run(bash("sh t.sh"), bash("touch other"), allow="Bash(sh t.sh)")
    assert untagged(turn.results[0]).startswith("Exit code 1\n[REDACTED:github-token]")
    assert tool_results(turn.requests[-1])[1]["is_error"]
    assert not (project / "other").exists()


def test_an_option_turns_it_off(project):
    project.tune({hook: {"failed-commands": False} for hook in ("squeeze", "redact")})
    turn = project.claude().run(bash("head -1 mine.txt; false"))
    assert turn.results == [f"Exit code 1\n{secret()}"]


@shells
def test_success_starts_no_process_and_an_unknown_file_is_left_alone(project, shell, tmp_path):
    env_file = tmp_path / "env.sh"
    for _ in range(2):
        project.fire("SessionStart", env={"CLAUDE_ENV_FILE": str(env_file)})
    assert env_file.read_text().count("trap '") == 1
    project.spawn("sh", "-c", f"{shell} -c '. {env_file}; cat mine.txt; exit 5' >out.txt", status=5)
    assert project.read("out.txt") == MINE

    project.write(".claude/hooks/ccsetup/dispatch.py", "open('started', 'w')")
    for status in (0, 1):
        script = f"{shell} -c '. {env_file}; exit {status}' >out.txt"
        project.spawn("sh", "-c", script, status=status)
        assert (project / "started").exists() == bool(status)


def test_someone_elses_trap_is_not_replaced(project):
    theirs = project.write("env.sh", "trap cleanup EXIT\n")
    project.fire("SessionStart", env={"CLAUDE_ENV_FILE": str(theirs)})
    assert theirs.read_text() == "trap cleanup EXIT\n"
    assert "SessionStart" in project.read(SETTINGS)
