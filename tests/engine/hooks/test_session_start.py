import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from ccsetup.agents.claude.model import Say, Use
from ccsetup.engine.config.install import Install
from support import Repository, bash, secret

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


@pytest.mark.parametrize("folder", ["node_modules", "web/third_party"])
def test_setup_runs_again_when_what_it_installed_is_gone(project, folder):
    project.write("node_modules/a/index.js", "")
    setup = f"mkdir -p {folder}/a {folder}/.bin; echo run >> runs.txt"
    start(tuned(project, setup=setup, where="always"))
    project.write(f"{folder}/added.js", "")
    start(project)
    assert project.read("runs.txt") == "run\n"
    project.spawn("sh", "-c", f"rm -r {folder}/*")
    start(project)
    assert project.read("runs.txt") == "run\nrun\n"


def test_an_exported_secret_is_never_stored(project, home, tmp_path):
    project.write("token", secret())
    setup = 'echo "export TOKEN=$(cat token)" >> "$CLAUDE_ENV_FILE"'
    tuned(project, setup=setup, where="always")
    for name in ("first", "second"):
        start(project, env={"CLAUDE_ENV_FILE": str(tmp_path / name)})
        assert secret() in (tmp_path / name).read_text()
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert secret().encode() not in stored


def test_in_claude_code_every_session_gets_what_setup_exports(project):
    setup = 'echo run >> runs.txt; echo "export STAGE=local" >> "$CLAUDE_ENV_FILE"'
    claude = tuned(project, setup=setup, where="always").claude()
    for _ in range(2):
        assert claude.run(bash("printenv STAGE")).results == ["local"]
    assert project.read("runs.txt") == "run\n"


def test_in_claude_code_a_worktree_is_set_up_before_its_first_command(project):
    tuned(project, setup="echo ready >> installed.txt", where="always").commit()
    project.git("worktree", "add", "--quiet", ".worktrees/old")
    steps = [
        bash("cd .worktrees/old && cat installed.txt; cd ../.."),
        Use("EnterWorktree", {"name": "task"}),
        bash("cat installed.txt"),
        bash("cat installed.txt; git branch --show-current"),
    ]
    results = project.claude().run(*steps).results
    assert [results[0], *results[2:]] == ["ready", "ready", "ready\nworktree-task"]
