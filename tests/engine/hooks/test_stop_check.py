import json

import pytest

from ccsetup.agents.claude.driver import Turn
from ccsetup.agents.claude.model import Say, Use
from support import bash, secret, untagged

CLOUD = {"CLAUDE_CODE_REMOTE": "true"}


@pytest.fixture
def project(repo):
    return repo.new("stop-check").commit()


def test_exact_bytes_for_each_value_of_the_flag(project):
    project.write("a.txt", "")
    text = (
        "[STOP-CHECK] The repository has 1 uncommitted change (a.txt). "
        "In a cloud session, work that is not committed and pushed is lost."
    )
    reply = {"hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": text}}
    for flag in ({}, {"stop_hook_active": False}):
        said = project.fire("Stop", env=CLOUD, session_id=str(flag), **flag).said
        assert said == json.dumps(reply) + "\n"
    assert project.fire("Stop", env=CLOUD, stop_hook_active=True).said == ""
    (project / ".claude/hooks/ccsetup/stop_check.py").unlink()
    assert project.fire("Stop", env=CLOUD, stop_hook_active=True).said == ""


@pytest.mark.parametrize(
    ("where", "spoken"),
    [("cloud", [False, True]), ("always", [True, True]), ("never", [False, False])],
)
def test_where_it_reminds(project, where, spoken):
    project.tune({"stop-check": {"git": where}})
    stops = [project.fire("Stop", env=env, session_id=str(env)) for env in ({}, CLOUD)]
    assert [bool(each.out) for each in stops] == spoken


def test_unpushed_commits(project, tmp_path):
    project.git("init", "--bare", tmp_path / "remote")
    project.git("remote", "add", "origin", tmp_path / "remote")
    project.git("push", "origin", "main")
    assert project.fire("Stop", env=CLOUD).out == ""
    assert "has 1 unpushed commit." in project.commit().fire("Stop", env=CLOUD).context


def test_the_check_runs_only_when_files_changed_since_it_passed(project, tmp_path):
    project.tune({"stop-check": {"command": "echo >> ../runs; ! test -e broken"}})

    def stop():
        return project.fire("Stop", cwd=".claude").context, len((tmp_path / "runs").read_text())

    assert stop() == stop() == (None, 1)
    project.commit()
    assert stop() == (None, 1)
    project.write("broken", "")
    assert "exited with 1" in stop()[0]
    assert stop() == (None, 2)
    project.write("broken", "still")
    assert project.fire("Stop", stop_hook_active=True).out == ""
    assert "exited with 1" in stop()[0]
    assert "exited with 1" in project.fire("Stop", session_id="two").context
    (project / "broken").rename(project / "mended")
    assert stop() == stop() == (None, 5)


def test_a_failing_check_that_writes_files_speaks_once(project):
    project.tune({"stop-check": {"command": "echo >> log; false", "git": "always"}})
    assert [bool(project.fire("Stop").out) for _ in range(3)] == [True, False, False]


def test_it_reminds_once_for_each_state_of_the_files(project):
    project.git("config", "status.showUntrackedFiles", "no")
    for text in ("one", "two"):
        project.write("new/a.txt", text)
        assert project.fire("Stop", env=CLOUD, permission_mode="plan").out == ""
        assert "1 uncommitted change" in project.fire("Stop", env=CLOUD).context
        assert project.fire("Stop", env=CLOUD).out == ""
    project.git("add", "--all")
    assert project.fire("Stop", env=CLOUD).out == ""


@pytest.mark.parametrize(
    ("kind", "spoken"),
    [
        ("shell", [True, True]),
        ("monitor", [False, True]),
        ("subagent", [False, False]),
        ("workflow", [False, False]),
    ],
)
def test_which_background_tasks_are_waited_for(project, kind, spoken):
    tasks = [{"id": "a", "type": kind, "status": "running"}]
    for number, speaks in enumerate(spoken):
        project.write("a.txt", str(number))
        done = project.fire("Stop", env=CLOUD, background_tasks=tasks, session_crons=[{"id": "b"}])
        assert bool(done.out) == speaks


def test_claude_is_reminded_once_beside_a_server_and_not_in_plan_mode(project):
    project.tune({"stop-check": {"git": "always"}})
    claude = project.claude()
    assert "[STOP-CHECK]" not in claude.run(flags=["--permission-mode", "plan"]).seen
    # It runs until the reminder has come.
    command = "for n in $(seq 100); do test -e ../reminded && break; sleep 0.1; done"
    server = Use("Bash", {"command": command, "run_in_background": True})
    turn = claude.run(server, Say(), bash("touch ../reminded"))
    at_first_stop = Turn(turn.requests[:3], "").seen
    assert "running in background" in at_first_stop
    assert "[STOP-CHECK]" in at_first_stop
    assert "<task-notification>" not in at_first_stop
    assert len(claude.run(flags=["--continue"]).requests) == 1


def test_a_check_that_hangs_is_ended(project):
    project.tune({"stop-check": {"command": "echo begun; sleep 600 & wait", "timeout": 1}})
    assert project.fire("Stop").context.endswith("timed out after 1 s:\nbegun")


def test_in_a_worktree_the_worktree_is_checked(project):
    project.tune({"stop-check": {"command": "pwd; false"}})
    project.git("worktree", "add", "../tree")
    assert project.fire("Stop", cwd="../tree/.claude").context.endswith("/tree")


def test_claude_gets_one_extra_turn_with_the_failure_short_and_masked(project):
    project.write("out.txt", f"error: bad {secret()}\n" + "".join(f"ok {n}\n" for n in range(9000)))
    project.tune({"stop-check": {"command": "cat out.txt; exit 2", "git": "always"}})
    turn = project.claude().run()
    assert len(turn.requests) == 2
    assert "error: bad [REDACTED:github-token]" in untagged(turn.seen)
    assert "2 uncommitted changes" in turn.seen
    assert "ok 5000" not in turn.seen
