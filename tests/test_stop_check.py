import json

import pytest

from support import secret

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
        assert project.fire("Stop", env=CLOUD, **flag).said == json.dumps(reply) + "\n"
    assert project.fire("Stop", env=CLOUD, stop_hook_active=True).said == ""
    (project / ".claude/hooks/ccsetup/stop_check.py").unlink()
    assert project.fire("Stop", env=CLOUD, stop_hook_active=True).said == ""


@pytest.mark.parametrize(
    ("where", "spoken"),
    [("cloud", [False, True]), ("always", [True, True]), ("never", [False, False])],
)
def test_where_it_reminds(project, where, spoken):
    project.tune({"stop-check": {"git": where}})
    assert [bool(project.fire("Stop", env=env).out) for env in ({}, CLOUD)] == spoken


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
    assert stop()[1] == 3
    running = [{"id": "a", "status": "running"}]
    assert project.fire("Stop", background_tasks=running).out == ""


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
    assert "error: bad [REDACTED:github-token]" in turn.seen
    assert "2 uncommitted changes" in turn.seen
    assert "ok 5000" not in turn.seen
