"""Looks at a repository, to give the wizard fitting defaults. It runs none of its code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ccsetup.base import files, git, tomldoc
from ccsetup.engine.hooks.format_check.choice import is_configured_in
from ccsetup.engine.hooks.format_check.formatters import FORMATTERS
from ccsetup.engine.hooks.lint.choice import is_chosen_in
from ccsetup.engine.hooks.lint.linters import KNOWN
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.jsondoc import Document
from ccsetup.engine.toolchain.detection import read
from ccsetup.engine.toolchain.lock_files import LOCK_FILES

_REMOTE = "refs/remotes/origin/"
_USUAL_DEFAULT_BRANCHES = ("main", "master", "trunk")
_PACKAGE_MANAGERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun run"}
_PYTHON_RUNNERS = {"uv.lock": "uv run ", "poetry.lock": "poetry run ", ".venv/bin": ".venv/bin/"}
_TASK_RUNNERS = {"Makefile": "make test", "justfile": "just test", "Justfile": "just test"}
_TEST_TASK = re.compile(r"^test *:", re.MULTILINE)
_PYTEST_FILES = ("pytest.ini", "conftest.py")
_PYPROJECT_TABLES = ("project", "tool", "dependency-groups")
_WORKSPACES = ("*", "packages/*", "apps/*", "services/*")
_NOT_THE_PROJECTS = {"node_modules", "vendor", "third_party", "venv", "target", "build", "dist"}


@dataclass(frozen=True)
class Detected:
    formatters: list[str]
    linters: list[str]
    check: str | None  # The command that runs the tests.
    unreadable: list[str]
    setup: str | None = None  # The command that installs the dependencies.


def detect(root: Path) -> Detected:
    unreadable: list[str] = []
    check = test_command(root, root, unreadable)
    return Detected(_formatters(root), _linters(root), check, unreadable, _setup(root))


def test_command(folder: Path, root: Path, unreadable: list[str] | None = None) -> str | None:
    """For the package in `folder`. A workspace's lock file is in `root`."""
    finders = (partial(_node, root=root), partial(_python, root=root), _rust, _go, _task_runner)
    check = None
    for suggest in finders:
        try:
            suggested = suggest(folder)  # Even after a find, so that each broken file is reported.
            check = check or suggested
        except UserError as error:
            if unreadable is not None:
                unreadable.append(str(error))
    return check


def lock_files(root: Path) -> list[str]:
    folders = [root, *workspaces(root)]
    return [name for name in LOCK_FILES if any((folder / name).is_file() for folder in folders)]


def default_branch(root: Path) -> str | None:
    """The remote's, or else the one with a usual name."""
    if remotes := git.ask(root, "symbolic-ref", "--quiet", _REMOTE + "HEAD"):
        return remotes.removeprefix(_REMOTE)
    current = git.ask(root, "branch", "--show-current")
    for name in _USUAL_DEFAULT_BRANCHES:
        if name == current or git.commit_of(root, f"refs/heads/{name}"):
            return name
    return None


def _formatters(root: Path) -> list[str]:
    folders = [str(folder) for folder in (root, *workspaces(root))]
    return [
        each.name
        for each in FORMATTERS
        if any(is_configured_in(each, folder) for folder in folders)
    ]


def _setup(root: Path) -> str | None:
    commands = [each.install for name, each in LOCK_FILES.items() if (root / name).is_file()]
    return " && ".join(dict.fromkeys(filter(None, commands))) or None


def _linters(root: Path) -> list[str]:
    folders = [str(folder) for folder in (root, *workspaces(root))]
    return [each.name for each in KNOWN if any(is_chosen_in(each, folder) for folder in folders)]


def workspaces(root: Path) -> Iterator[Path]:
    for pattern in _WORKSPACES:
        for path in root.glob(pattern):
            is_hidden = path.name.startswith(".")
            if path.is_dir() and not is_hidden and path.name not in _NOT_THE_PROJECTS:
                yield path


def _node(folder: Path, root: Path) -> str | None:
    path = folder / "package.json"
    script = Document(files.read(path), path).get("scripts", "test")
    if not isinstance(script, str) or "no test specified" in script:
        return None
    return f"{_by_file(root, _PACKAGE_MANAGERS) or 'npm'} test"


def _python(folder: Path, root: Path) -> str | None:
    project = _toml(folder / "pyproject.toml")
    is_configured = any((folder / name).exists() for name in _PYTEST_FILES)
    is_named = any("pytest" in str(project.get(table)) for table in _PYPROJECT_TABLES)
    if is_configured or is_named:
        from_root = _by_file(root, _PYTHON_RUNNERS) if (root / "uv.lock").exists() else ""
        return f"{_by_file(folder, _PYTHON_RUNNERS) or from_root}pytest -q"
    return None


def _rust(root: Path) -> str | None:
    manifest = _toml(root / "Cargo.toml")
    if not manifest:
        return None
    return "cargo test --workspace" if "workspace" in manifest else "cargo test"


def _go(root: Path) -> str | None:
    return "go test ./..." if (root / "go.mod").exists() else None


def _task_runner(root: Path) -> str | None:
    for name, command in _TASK_RUNNERS.items():
        if _TEST_TASK.search(read(root / name)):
            return command
    return None


def _by_file(root: Path, choices: dict[str, str]) -> str:
    """The choice for the first of these files that is there."""
    for name, choice in choices.items():
        if (root / name).exists():
            return choice
    return ""


def _toml(path: Path) -> dict[str, Any]:
    return tomldoc.read(path).unwrap() if path.is_file() else {}
