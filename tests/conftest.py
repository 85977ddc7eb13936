"""Every test gets a home, a Claude Code folder and a repository of its own."""

import functools
import gc
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from ccsetup import cli
from support import CHECKOUT, Folder, Repository, Template, quick_copier
from support.releases import RELEASES, Release

if os.name == "nt":  # They use signals and resource limits, and cannot be imported there.
    collect_ignore = ["fleet/test_fleet.py", "engine/dispatch/test_dispatcher.py"]


def pytest_xdist_auto_num_workers():
    """One more than the cores, since a test often waits for a process."""
    return os.cpu_count() + 1


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """One folder for all workers, so that each state is rendered once."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session", autouse=True)
def _environment(shared, tmp_path_factory):
    # A background job ignores Ctrl-C, and so would every command that a test interrupts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    inherited = ("CLAUDE", "CCSETUP_", "XDG_", "GIT_", "ANTHROPIC_", "NO_COLOR", "FORCE_COLOR")
    for name in [each for each in os.environ if each.startswith(inherited)]:
        del os.environ[name]
    os.environ.pop("PYTEST_ADDOPTS", None)  # Some tests run a pytest of their own.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each ccsetup that starts compiles it all.
    os.environ.setdefault("RUSTUP_HOME", str(Path.home() / ".rustup"))
    os.environ.update(
        HOME=str(tmp_path_factory.mktemp("home")),
        PYTHONPATH=str(CHECKOUT),
        CCSETUP_CACHE_DIR=str(shared / "cache"),
        GIT_CONFIG_SYSTEM=str(CHECKOUT / "tests/support/gitconfig"),
    )
    # With fixed dates the same change makes the same commit, whose render is then cached.
    for role in ("AUTHOR", "COMMITTER"):
        identity = {"NAME": "test", "EMAIL": "test@localhost", "DATE": "1700000000 +0000"}
        os.environ.update({f"GIT_{role}_{field}": value for field, value in identity.items()})


@pytest.fixture(scope="session", autouse=True)
def _repeat_no_start_up():
    """Commands run in this process, thousands of times."""
    quick_copier.remember_compiled_texts()
    quick_copier.remember_included_files()
    cli.build_parser = functools.cache(cli.build_parser)
    gc.freeze()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    if os.name == "nt":
        monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(folder / ".claude"))
    monkeypatch.chdir(tmp_path)
    return folder


@pytest.fixture(scope="session")
def stock(shared):
    """The working tree's template, committed. No test changes it."""
    with FileLock(shared / "stock.lock"):
        if not (shared / "stock").exists():
            Template.from_checkout(shared / "stock")
    template = Template(shared / "stock")
    template.installs = shared / "installs"
    return template


@pytest.fixture
def template(stock, tmp_path):
    """A template to make releases in."""
    return stock.clone(tmp_path / "template")


@pytest.fixture
def repo(stock, tmp_path):
    return Repository(tmp_path / "project", stock).init()


@pytest.fixture
def installed(repo):
    return repo.new("all")


@pytest.fixture(params=RELEASES.values(), ids=RELEASES.keys())
def release(request, shared, tmp_path):
    """A checkout of a released commit, without its history."""
    commit = request.param
    if Folder(CHECKOUT).spawn("git", "cat-file", "-e", commit, status=None).status:
        pytest.skip("this copy of the source lacks the history")
    first = Release(shared / commit)
    with FileLock(f"{first.root}.lock"):
        if not first.root.exists():
            first.init().git("fetch", "--quiet", "--no-tags", "--depth=1", CHECKOUT, commit)
            first.git("reset", "--quiet", "--hard", commit)
            first.spawn(sys.executable, "-m", "compileall", "-q", "ccsetup")
    return Release(shutil.copytree(first.root, tmp_path / "release", symlinks=True))


# With --no-skips, as in CI, a test that skips for any other reason fails.
ALLOWED_SKIPS = (
    "private mount namespaces are not allowed here",  # Containers often forbid them.
    "the sandbox cannot start here",  # It needs such a namespace too.
    "AddressSanitizer does not run here",  # It fails under some kernels' address randomisation.
    "this copy of the source lacks the history",  # A shallow clone has no release to update from.
)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that skips")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    is_strict = item.config.getoption("--no-skips")
    if is_strict and report.skipped and not report.longrepr[-1].endswith(ALLOWED_SKIPS):
        report.outcome = "failed"
        report.longrepr = report.longrepr[-1]
    return report
