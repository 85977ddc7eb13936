"""engine.zip: how it is built, unpacked into the cache, verified and mended."""

import hashlib
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ccsetup.repo.target import ENGINE, SCRIPTS
from ccsetup.templates import engine_zip
from support import CHECKOUT, DESTRUCTIVE, PERSONAL, Repository, posix_only, secret

LAZY = "ccsetup/engine/hooks/guard/git.py"  # Imported only for a git command.
EAGER = "ccsetup/engine/api/event.py"


@pytest.fixture
def project(repo, monkeypatch):
    """With a cache of its own, in the usual place."""
    repo.new("guard,redact,undo")
    monkeypatch.delenv("CCSETUP_CACHE_DIR")
    return repo


@pytest.fixture
def copy(project, home):
    digest = hashlib.sha256((project / ENGINE).read_bytes()).hexdigest()
    return home / ".cache/ccsetup/engines" / digest


def guards(project, **more):
    """With no word of a failure."""
    reply = project.before_bash(DESTRUCTIVE, **more).json
    return list(reply) == ["hookSpecificOutput"] and "git-history" in str(reply)


def bytecode(copy, source):
    return copy / sys.implementation.cache_tag / f"{source}c"


def test_the_committed_archive_holds_the_sources():
    committed = engine_zip.members_of((CHECKOUT / "template" / ENGINE).read_bytes())
    sources = engine_zip.sources(CHECKOUT)
    stale = [name for name in committed | sources if committed.get(name) != sources.get(name)]
    assert not stale, "Run: python -m ccsetup.templates.engine_zip"


def test_the_same_sources_give_the_same_archive():
    sources = engine_zip.sources(CHECKOUT)
    built = engine_zip.build(sources)
    assert built == engine_zip.build(dict(reversed(sources.items())))
    assert len(built) < 500_000  # pre-commit's check-added-large-files refuses more.
    assert len(built) - built.index(b"PK\x01\x02") < 65536  # What dispatch.py compares.


def test_first_calls_side_by_side_make_one_private_copy_and_nothing_in_the_project(project, copy):
    before = sorted(project.root.rglob("*"))
    with ThreadPoolExecutor(3) as pool:
        assert all(pool.map(guards, [project] * 3))
    assert list(copy.parent.iterdir()) == [copy]
    assert (copy / LAZY).read_bytes() == (CHECKOUT / LAZY).read_bytes()
    assert os.name == "nt" or copy.stat().st_mode & 0o077 == 0
    assert sorted(project.root.rglob("*")) == before


def test_a_killed_first_call_is_made_up_for(project, copy):
    command = [sys.executable, "-I", "-S", project / SCRIPTS / "dispatch.py"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as first:
        while not (copy / EAGER).exists() and first.poll() is None:
            time.sleep(0.005)
        first.kill()
    assert guards(project)


def test_a_damaged_copy_is_rebuilt_within_the_call(project, copy):
    assert guards(project)
    for source, content in [(EAGER, b"damaged"), (LAZY, b""), (LAZY, None)]:
        path = bytecode(copy, source)
        path.unlink() if content is None else path.write_bytes(content)
        (copy / source).write_text("damaged")
        assert guards(project), (source, content)
        assert (copy / source).read_bytes() == (CHECKOUT / source).read_bytes()


def test_only_copies_that_have_not_run_for_a_month_are_pruned(project, copy):
    assert guards(project)
    idle, theirs = copy.with_name("a" * 64), copy.with_name("b" * 64)
    (idle / "ccsetup/engine").mkdir(parents=True)
    theirs.mkdir()
    for folder in (copy, idle, theirs):
        os.utime(folder, (0, 0))
    assert guards(project)
    assert guards(project.change_engine("__init__.py", lambda text: f"{text}# Newer.\n"))
    assert (copy.exists(), idle.exists(), theirs.exists()) == (True, False, True)


@posix_only
def test_a_copy_that_others_can_write_never_runs(project, copy):
    assert guards(project)
    planted = bytecode(copy, LAZY).with_suffix(".py")  # Python prefers it to the bytecode.
    planted.write_text(f"open({str(project / 'ran')!r}, 'w')")
    for folder in (copy, copy.parent.parent):
        folder.chmod(0o777)
        assert guards(project)
        folder.chmod(0o700)
    assert not (project / "ran").exists()


@pytest.mark.parametrize("cache", ["relative", "{file}"])
def test_with_no_place_for_a_copy_the_hooks_run_from_the_archive(project, home, cache):
    env = {"XDG_CACHE_HOME": cache.format(file=project.write("notes.txt", "Committed."))}
    project.commit().write("notes.txt", "Saved.")
    assert guards(project, env=env)
    assert "[REDACTED" in project.after_bash(secret(), env=env).stdout
    assert not project.before_bash("git reset --hard", env=env).out
    project.git("reset", "--hard")
    assert "ccsetup saved" in project.after_bash("", "git reset --hard", env=env).context
    assert project.git("status", "--porcelain", "--ignored") == f"!! {PERSONAL}"
    project.spawn(sys.executable, "-I", *home.rglob("restore.pyz"))
    assert project.read("notes.txt") == "Saved."


def test_a_failure_in_the_engine_names_its_file_and_line(project, home):
    member = LAZY.removeprefix("ccsetup/engine/")
    project.change_engine(member, lambda text: f"{text}1 / 0\n")
    line = (CHECKOUT / LAZY).read_text().count("\n") + 1
    assert f"({LAZY}, line {line})" in project.before_bash(DESTRUCTIVE).json["systemMessage"]
    (source,) = home.glob(f".cache/ccsetup/engines/*/{LAZY}")
    assert source.read_text().splitlines()[line - 1] == "1 / 0"


def test_status_verifies_it_diff_shows_its_sources_and_restore_mends_it(installed):
    before = installed.snapshot()
    installed.change_engine("api/event.py", lambda text: f"{text}# Planted.\n")
    assert "engine.zip is not the template's" in installed.run("status", "--check", status=1).out
    assert f"+++ b/{ENGINE}/{EAGER}" in installed.run("diff").out
    installed.write(ENGINE, "damaged")
    installed.run("status", "--check", status=1)
    installed.run("restore")
    assert installed.snapshot() == before


def test_a_dry_run_shows_the_change_to_its_sources(repo, template):
    repo.new("guard", template=template)
    template.change_engine("api/event.py", lambda text: f"{text}# A fix.\n", f"template/{ENGINE}")
    template.commit()
    said = repo.refuses("update", "--dry-run", status=0)
    assert f"+++ b/{ENGINE}/{EAGER}" in said
    assert "\n+# A fix.\n" in said


def test_it_reaches_a_clone_whatever_the_repository_does_with_archives(installed, tmp_path):
    installed.write(".gitignore", "*.zip\n")
    installed.write(".gitattributes", "* text\n*.zip filter=lost\n")
    installed.git("config", "filter.lost.clean", "echo lost")
    installed.commit().git("clone", "--config", "core.autocrlf=true", ".", tmp_path / "clone")
    assert (tmp_path / "clone" / ENGINE).read_bytes() == (installed / ENGINE).read_bytes()
    assert guards(Repository(tmp_path / "clone", installed.template))


def test_a_plugin_ships_it_unpacked_and_uses_no_cache(repo, tmp_path):
    repo.new("guard").run("export", "plugin", tmp_path / "market")
    shutil.rmtree(repo / ".claude")
    scripts = tmp_path / "market/plugin/hooks/ccsetup"
    assert (scripts / "engine" / LAZY).read_bytes() == (CHECKOUT / LAZY).read_bytes()
    assert not (scripts / "engine.zip").exists()
    call = f'"tool_name": "Bash", "tool_input": {{"command": "{DESTRUCTIVE}"}}'
    payload = f'{{"hook_event_name": "PreToolUse", {call}}}'.encode()
    env = {"CCSETUP_CACHE_DIR": str(tmp_path / "cache")}
    assert "deny" in repo.spawn("sh", scripts / "run", "--plugin", env=env, stdin=payload).out
    assert not (tmp_path / "cache").exists()
