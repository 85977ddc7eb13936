import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from ccsetup.agents.claude.model import Say
from ccsetup.engine.config.install import Install
from support import Repository, secret

CLOUD = {"CLAUDE_CODE_REMOTE": "true"}


@pytest.fixture
def project(repo):
    repo.write("uv.lock", "one\n")
    repo.write("web/package-lock.json", "{}\n")
    return repo.new("session-start").commit()


def tuned(project, **options):
    return project.tune({"session-start": options})


def start(project, source="startup", **more):
    return project.fire("SessionStart", source=source, **more)


def test_with_nothing_set_it_says_nothing(project):
    assert start(project, env=CLOUD).said == ""


def test_adding_it_gives_a_wired_handler_the_time_for_a_set_up(repo):
    def timeout():
        return repo.settings["hooks"]["SessionStart"][0]["hooks"][0]["timeout"]

    repo.new("squeeze")
    assert timeout() == 30
    repo.run("add", "session-start")
    assert timeout() == 600
    install = Install(str(repo / ".claude"))
    assert install.catalog.timeout("SessionStart", install.chosen) == 600


def test_the_briefing_comes_whenever_claude_has_forgotten_it(project):
    tuned(project, context=["cat uv.lock", "true"])
    for source in ("startup", "clear", "compact"):
        assert start(project, source, cwd="web").context.endswith("\n\n$ cat uv.lock\none")
    assert start(project, "resume").out == ""


def test_the_briefing_is_masked_and_a_long_command_crowds_out_no_other(project):
    project.write("long.txt", f"token {secret()}\n" * 2000)
    context = start(tuned(project, context=["cat long.txt", "echo short"])).context
    assert secret()[:12] not in context
    assert "the command prints more" in context
    assert context.endswith("$ echo short\nshort")
    assert 4900 < len(context) < 5200


def test_a_failed_context_command_is_told_and_the_rest_still_come(project):
    done = start(tuned(project, context=["echo why; exit 4", "echo fine"]))
    assert "[it exited with 4]\nwhy" in done.context
    assert "fine" in done.context
    assert "exited with 4" in done.json["systemMessage"]


def test_setup_runs_once_for_each_checkout_and_state_of_its_lock_files(project, tmp_path):
    runs = tmp_path / "runs"
    runs.touch()
    tuned(project, setup=f"echo >> '{runs}'; echo written >> uv.lock")

    def runs_now(**more):
        before = len(runs.read_text())
        assert start(project, **{"env": CLOUD, **more}).out == ""
        return len(runs.read_text()) > before

    assert [runs_now(env={}), runs_now(source="compact")] == [False, False]
    assert [runs_now(), runs_now()] == [True, False]
    project.write("README.md", "No lock file.\n")
    assert not runs_now()
    project.write("web/package-lock.json", "[]\n")
    assert [runs_now(), runs_now()] == [True, False]
    project.commit().git("worktree", "add", tmp_path / "other")
    assert [runs_now(cwd="../other"), runs_now()] == [True, False]
    shutil.rmtree(project / ".git")
    project.init().commit()
    assert runs_now()


def test_sessions_that_start_together_install_once(project):
    tuned(project, setup="echo run >> runs.txt; sleep 0.3", where="always")
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(start, [Repository(project.root, project.template)] * 3))
    assert project.read("runs.txt") == "run\n"


def test_a_setup_that_hangs_is_stopped_and_tried_again(project):
    tuned(project, setup="sleep 600", where="always", timeout=1)
    for _ in range(2):
        assert "stopped after 1 s" in start(project).json["systemMessage"]


def test_in_claude_code_a_failed_setup_is_told_and_blocks_nothing(project):
    setup = "echo 'error: no such package'; exit 3"
    claude = tuned(project, setup=setup, where="always", context=["cat uv.lock"]).claude()
    turn = claude.run(Say("Answered."))
    assert "exited with 3, so dependencies may be missing:\nerror: no such package" in turn.seen
    assert "$ cat uv.lock\none" in turn.seen
    assert "Answered." in turn.printed
    project.write("uv.lock", "two\n")
    claude.run(Say("A summary."), prompt="/compact", flags=["--continue"])
    assert "$ cat uv.lock\ntwo" in claude.run(flags=["--continue"]).seen
