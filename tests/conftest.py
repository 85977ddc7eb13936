"""Every test gets a home, a Claude Code folder and a repository of its own."""

import functools
import gc
import os
import signal
from pathlib import Path

import pytest
from filelock import FileLock

import quick_copier
from ccsetup import cli
from support import CHECKOUT, Repository, Template

if os.name == "nt":  # They use signals and resource limits, and cannot be imported there.
    collect_ignore = ["test_fleet.py", "test_runtime.py"]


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
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each ccsetup that starts compiles it all.
    os.environ.setdefault("RUSTUP_HOME", str(Path.home() / ".rustup"))
    os.environ.update(
        HOME=str(tmp_path_factory.mktemp("home")),
        PYTHONPATH=str(CHECKOUT),
        CCSETUP_CACHE_DIR=str(shared / "cache"),
        GIT_CONFIG_NOSYSTEM="1",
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
