import os
import select
import shutil
import signal
import subprocess

import pytest

from ccsetup.repo.target import ANSWERS, SETTINGS
from support import CCSETUP, GUARD, USERS_SETTINGS, Folder, Repository, release_untried
from support.terminal import Terminal


def test_status_gives_a_row_each_and_runs_no_repositorys_code(fleet, template):
    fleet.member("behind")
    template.fix().git("tag", "1.1")
    fleet.member("group/current")
    assert fleet.states("status", "group") == {"group/current": "ok"}
    edited = fleet.member("edited")
    edited.append(GUARD, f"open({str(fleet / 'ran')!r}, 'w')\n")
    edited.git("config", "core.fsmonitor", f"touch {fleet / 'ran'}")
    fleet.member("plain", hooks=None).replace(SETTINGS, '"Bash"', '"bash"')
    fleet.member("broken").write(ANSWERS, "wiring_id: [")

    rows = fleet.rows("status", status=1)
    assert rows["behind"]["behind"] == rows["edited"]["version"] == "1.1"
    assert rows["edited"]["edited"] == [GUARD]
    assert (rows["plain"]["state"], rows["plain"]["findings"]) == ("not set up", ["bad-matcher"])
    assert "line " in rows["broken"]["detail"]
    assert not (fleet / "ran").exists()
    terminal = Terminal([*CCSETUP, "fleet", "status"], fleet.root)
    assert terminal.finish() == 1
    assert "behind 1.1" in terminal.text
    assert b"Checking" in terminal.raw


def test_update_equals_plain_copier_and_a_conflict_stops_no_other(fleet, template, tmp_path):
    clash, edited = fleet.member("clash"), fleet.member("edited")
    fleet.member("clean")
    clash.write(GUARD, "# Mine.\n" + clash.read(GUARD))
    edited.append(GUARD, "# Mine.\n")
    plain = Repository(shutil.copytree(edited.root, tmp_path / "plain"), template).commit()
    before = clash.snapshot()
    template.fix()
    assert "+# A fix." in fleet.refuses("fleet", "update", "--dry-run", status=1)
    said = fleet.run("fleet", "update", status=1).out
    assert f"clash: conflict\n  {GUARD}" in said
    assert "run `ccsetup update` in that repository" in said
    assert clash.snapshot() == before
    plain.copier("update")
    assert edited.snapshot() == plain.snapshot()
    states = fleet.states("update", status=1)
    assert states == {"clash": "conflict", "clean": "current", "edited": "current"}


def test_a_branch_holds_only_our_files_and_the_checkout_stays(fleet, template):
    repo = fleet.member("a")
    repo.git("switch", "--create", "topic")
    repo.write("unpushed.py", "")
    repo.commit().write("app.py", "staged")
    repo.git("add", "app.py")
    repo.append(GUARD, "# Not committed.\n")
    before = repo.snapshot(), repo.git("status", "--porcelain", "--branch")
    template.fix()

    assert fleet.states("update", "--branch", "hooks") == {"a": "updated"}
    assert (repo.snapshot(), repo.git("status", "--porcelain", "--branch")) == before
    assert repo.git("diff", "--name-only", "origin/main", "hooks").split() == [GUARD, ANSWERS]
    assert fleet.remote("a").git("branch", "--list", "hooks") == ""
    commit = repo.git("rev-parse", "hooks")
    # As after an interruption between the commit and the push.
    assert fleet.rows("update", "--branch", "hooks", "--push")["a"]["pushed"]
    assert fleet.remote("a").git("rev-parse", "hooks") == commit
    assert fleet.states("update", "--branch", "hooks", "--push") == {"a": "current"}
    assert "checked out" in fleet.run("fleet", "update", "--branch", "topic", status=1).out


def test_a_refused_push_leaves_that_repository_untouched(fleet, template):
    refused, other = fleet.member("a"), fleet.member("b")
    rule = "#!/bin/sh\necho Commits must be signed\nexit 1\n"
    fleet.remote("a").write("hooks/pre-receive", rule).chmod(0o755)
    other.git("worktree", "add", "--quiet", "../c")
    template.fix()
    rows = fleet.rows("update", "--branch", "hooks", "--push", "--jobs", "3", status=1)
    assert "Commits must be signed" in rows["a"]["detail"]
    assert {rows[name]["state"] for name in "bc"} == {"updated", "current"}
    assert refused.git("branch", "--list", "hooks") == ""


def test_a_manifest_of_paths_and_urls(fleet, template):
    fleet.member("a")
    shutil.rmtree(fleet.member("b").root)
    url = fleet.remote("b").root.as_uri()
    fleet.write("fleet.toml", f'\ufeffrepositories = [\r\n"a",\r\n"{url}",\r\n"gone"]\r\n')
    template.fix()
    listed = ("--manifest", "fleet.toml")
    assert list(fleet.states("status", *listed, status=1).values()) == ["needs attention"] * 2 + [
        "failed"
    ]
    for state in ("updated", "current"):
        states = fleet.states("update", *listed, "--branch", "hooks", "--push", status=1)
        assert states == {"a": state, url: state, "gone": "failed"}
    assert fleet.remote("b").git("show", f"hooks:{GUARD}").startswith("# A fix.")
    fleet.write("fleet.toml", 'repositories = [\n"a",\n3,\n]\n')
    assert "fleet.toml, line 3" in fleet.refuses("fleet", "status", *listed)


@pytest.mark.parametrize("words", [(), ("--branch", "hooks")])
def test_a_relative_template_is_found_from_each_repository(fleet, template, words):
    teams = {name: fleet.member(f"{name}/app") for name in ("a", "b")}
    for name, team in teams.items():
        template.clone(fleet / f"{name}/.template").fix(note=f"# For {name}.\n")
        team.replace(ANSWERS, str(template.root), "../.template")
        team.commit().git("push", "origin", "main")
    assert set(fleet.states("status", status=1).values()) == {"needs attention"}
    assert set(fleet.states("update", "--jobs", "1", *words).values()) == {"updated"}
    for name, team in teams.items():
        if words:
            team.git("switch", "hooks")
        assert team.read(GUARD).startswith(f"# For {name}.")
        assert team.answers["_src_path"] == "../.template"


@pytest.mark.parametrize(
    ("command", "kill", "stop", "remotes"),
    [
        (("status",), os.kill, signal.SIGKILL, "abcde"),
        (("update", "--dry-run"), os.kill, signal.SIGTERM, "abcde"),
        (("update", "--branch", "hooks", "--push"), os.killpg, signal.SIGKILL, "abcde"),
        (("status",), os.killpg, signal.SIGINT, "a"),  # The other worker is idle by then.
    ],
)
def test_a_killed_run_leaves_nothing_running(fleet, tmp_path, command, kill, stop, remotes):
    """The remote never answers: git's ssh is a script that waits on a pipe."""
    started, silence = tmp_path / "started", tmp_path / "silence"
    os.mkfifo(started)
    os.mkfifo(silence)
    ssh = Folder(tmp_path).write("ssh", f"#!/bin/sh\nexec cat {silence} 3>{started}\n")
    ssh.chmod(0o755)
    urls = [f"ssh://example.invalid/{name}" for name in remotes]
    fleet.write("fleet.toml", f"repositories = {['missing', *urls]}")
    run = subprocess.Popen(
        [*CCSETUP, "fleet", *command, "--manifest", "fleet.toml", "--jobs", "2"],
        cwd=fleet.root,
        env={**os.environ, "GIT_SSH": str(ssh)},
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    with started.open() as held_by_git:
        kill(run.pid, stop)
        # Each pipe ends only when every process that holds it has.
        _, said = run.communicate(timeout=60)
        assert select.select([held_by_git], [], [], 60)[0]
    assert b"Traceback" not in said


def test_a_damaged_clone_heals_and_spares_the_repository_around_it(fleet, tmp_path, monkeypatch):
    fleet.member("a")
    url = fleet.remote("a").root.as_uri()
    fleet.write("fleet.toml", f"repositories = [{url!r}]")
    dotfiles = Folder(tmp_path / "dotfiles").init().commit()
    before = dotfiles.git("for-each-ref"), dotfiles.read(".git/config")
    monkeypatch.setenv("CCSETUP_CACHE_DIR", str(dotfiles / "cache"))
    assert fleet.states("status", "--manifest", "fleet.toml") == {url: "ok"}
    (clone,) = (dotfiles / "cache/clones").iterdir()
    for damaged in (".git/HEAD", ".git/index", ".git/objects/*/*", ".git/refs/remote-head", GUARD):
        for path in list(clone.glob(damaged)):
            path.unlink()
            path.write_text("cut off")
        assert fleet.states("status", "--manifest", "fleet.toml") == {url: "ok"}, damaged
    shutil.rmtree(clone / ".git")
    assert fleet.states("status", "--manifest", "fleet.toml") == {url: "ok"}
    assert (dotfiles.git("for-each-ref"), dotfiles.read(".git/config")) == before


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_gets_a_branch(fleet, template, left_out):
    shutil.rmtree(fleet.member("a").root)
    remote = fleet.remote("a")
    remote.git("config", "uploadpack.allowFilter", "true")
    fleet.git("clone", "--no-checkout", f"--filter={left_out}", remote.root.as_uri(), "a")
    template.fix()
    assert fleet.states("update", "--branch", "hooks", "--push") == {"a": "updated"}
    assert remote.git("diff", "--name-only", "main", "hooks").split() == [GUARD, ANSWERS]


def test_a_damaged_checkout_makes_no_branch_in_the_repository_around_it(fleet, tmp_path):
    (fleet.member("a") / ".git/HEAD").unlink()
    outer = Folder(tmp_path).init()
    assert "is damaged" in fleet.refuses("fleet", "update", "--branch", "hooks", status=1)
    assert outer.git("for-each-ref") == ""


def test_the_whole_story(fleet, template, tmp_path):
    Folder(tmp_path).run("org", "init", "standard", "--template", template.root)
    org = fleet.template = Folder(tmp_path / "standard")
    release_untried(org, "1.0")
    teams = [fleet.member(name, "squeeze") for name in ("api", "data", "web")]
    assert set(fleet.states("status").values()) == {"ok"}
    teams[0].append(GUARD, "# The API team's edit.\n")
    teams[0].commit().git("push", "origin", "main")

    template.fix()
    org.run("org", "upgrade")
    org.replace("standard.toml", 'required = ["redact"', 'required = ["context-watch", "redact"')
    release_untried(org, "1.1")
    assert {row["behind"] for row in fleet.rows("status", status=1).values()} == {"1.1"}
    assert set(fleet.states("update", "--branch", "hooks-1.1", "--push").values()) == {"updated"}

    for team in teams:
        team.git("merge", "--ff-only", "origin/hooks-1.1")
        edit = "# The API team's edit.\n" * (team is teams[0])
        assert team.read(GUARD) == template.read(f"template/{GUARD}") + edit
        assert "UserPromptSubmit" in team.wired_events
        assert team.settings["permissions"] == USERS_SETTINGS["permissions"]
    states = fleet.states("status", status=1)
    assert states == {"api": "needs attention", "data": "ok", "web": "ok"}
    teams[0].run("test")
