"""The EXIT trap that masks and shortens a failing command's output, in the real Claude Code."""

import shlex
import shutil

import pytest

from ccsetup.agents.claude.driver import tool_results
from ccsetup.repo.target import SETTINGS
from support import bash, needs, secret, untagged

FAILURE = "error: the line that explains it"
MINE = f"{secret()}\n" * 400
JOB = """read -r line < mine.txt
for _ in $(seq 3000); do
  [ -e stop ] && exec touch ended
  echo "$line" || exit
  sleep 0.001
done
"""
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
    assert env_file.read_text().count("# ccsetup") == 1
    script = f"{shell} -c '. {env_file}; cat mine.txt; exit 5' >out.txt"
    assert "could not mask" in project.spawn("sh", "-c", script, status=5).err
    assert project.read("out.txt") == MINE

    project.write(".claude/hooks/ccsetup/dispatch.py", "open('started', 'w')")
    for status in (0, 1):
        script = f"{shell} -c '. {env_file}; exit {status}' >out.txt"
        project.spawn("sh", "-c", script, status=status)
        assert (project / "started").exists() == bool(status)


@shells
@pytest.mark.parametrize("place", [0, 1], ids=["theirs first", "theirs last"])
def test_another_hooks_trap_runs_too_and_is_masked(project, shell, place):
    theirs = 'was=$?; echo "it\'s $was"; head -1 mine.txt; [ $was != 4 ] || exit 9'
    project.write("env.sh", f"trap : USR1\ntrap {shlex.quote(theirs)} EXIT\n")
    settings = project.settings
    handler = {"type": "command", "command": 'cat env.sh >> "$CLAUDE_ENV_FILE"'}
    settings["hooks"]["SessionStart"].insert(place, {"hooks": [handler]})
    project.write(SETTINGS, settings)
    turn = project.claude(SHELL=shutil.which(shell)).run(
        bash("true"), bash("set -e; (exit 3)"), bash("exit 4")
    )
    said = [result.partition("[REDACTED:")[0] for result in turn.results]
    assert said == ["it's 0\n", "Exit code 3\nit's 3\n", "Exit code 9\nit's 4\n"]
    assert secret() not in str(turn.requests)


def test_a_background_job_cannot_write_after_the_trap_and_lives_on(project):
    project.write("job.sh", JOB)
    turn = project.claude().run(
        bash("sh job.sh & sleep 0.1; false"),
        bash("touch stop; sleep 0.5; ls ended"),
    )
    assert turn.results[0].startswith("Exit code 1\n[REDACTED:")
    assert turn.results[1] == "ended"
    assert secret()[:20] not in str(turn.requests)


@pytest.mark.parametrize("by", ["setting", "scrubbing"])
def test_in_the_sandbox(project, by):
    trial = "bwrap --unshare-all --ro-bind / / true && command -v socat"
    if project.spawn("sh", "-c", trial, status=None).status:
        pytest.skip("the sandbox cannot start here")
    project.write("job.sh", JOB)
    claude = project.claude(CLAUDE_CODE_SUBPROCESS_ENV_SCRUB="1")
    if by == "setting":
        sandbox = {"enabled": True, "failIfUnavailable": True}
        project.write(SETTINGS, {**project.settings, "sandbox": sandbox})
        claude = project.claude()
    turn = claude.run(
        bash("grep . sub/build.log; exit 7"),
        bash("sh job.sh & sleep 0.1; false"),
        bash("touch stop"),
    )
    failed, with_job, _ = turn.results
    assert failed.startswith("Exit code 7\n[REDACTED:")
    assert all(text in failed for text in (FAILURE, "the true end"))
    assert len(failed) < 4100
    assert with_job.startswith("Exit code 1\n[REDACTED:")
    assert secret()[:20] not in str(turn.requests)


def test_the_file_is_found_where_the_system_will_not_name_it(project):
    member = "dispatch/failed_command/output_file.py"
    project.change_engine(member, lambda text: text.replace("/proc/self/fd", "/absent"))
    turn = project.claude().run(bash("head -1 mine.txt; false"))
    assert turn.results[0].startswith("Exit code 1\n[REDACTED:")


def test_a_trap_that_cannot_work_says_so(project):
    turn = project.claude().run(bash("exec 219>&-; echo plain; false"))
    assert "plain\n[ccsetup could not mask" in turn.results[0]
