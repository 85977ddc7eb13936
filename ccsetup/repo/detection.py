"""Looks at a repository, to give the wizard fitting defaults. It runs nothing."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ccsetup.base import files, tomldoc
from ccsetup.base.errors import UserError
from ccsetup.base.jsondoc import Document
from format_check_tools import FORMATTERS, read

_PACKAGE_MANAGERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun run"}
_PYTHON_RUNNERS = {"uv.lock": "uv run ", "poetry.lock": "poetry run ", ".venv/bin": ".venv/bin/"}
_WORKSPACES = ("*", "packages/*", "apps/*", "services/*")
_NOT_THE_PROJECTS = {"node_modules", "vendor", "third_party", "venv", "target", "build", "dist"}


@dataclass(frozen=True)
class Detected:
    formatters: list[str]
    check: str | None  # The command that runs the tests.
    unreadable: list[str]


def detect(root: Path) -> Detected:
    inner = [path for pattern in _WORKSPACES for path in root.glob(pattern) if path.is_dir()]
    own = (path for path in inner if path.name[0] != "." and path.name not in _NOT_THE_PROJECTS)
    folders = [str(path) for path in (root, *own)]
    formatters = [each.name for each in FORMATTERS if any(map(each.is_configured_in, folders))]
    checks, unreadable = [], []
    for suggest in (_node, _python, _rust, _go, _task_runner):
        try:
            checks.append(suggest(root))
        except UserError as error:
            unreadable.append(str(error))
    return Detected(formatters, next(filter(None, checks), None), unreadable)


def _node(root: Path) -> str | None:
    path = root / "package.json"
    script = Document(files.read(path), path).get("scripts", "test")
    if not isinstance(script, str) or "no test specified" in script:
        return None
    return f"{_by_file(root, _PACKAGE_MANAGERS) or 'npm'} test"


def _python(root: Path) -> str | None:
    project = _toml(root / "pyproject.toml")
    configured = any((root / name).exists() for name in ("pytest.ini", "conftest.py"))
    named = "pytest" in str([project.get(key) for key in ("project", "tool", "dependency-groups")])
    return f"{_by_file(root, _PYTHON_RUNNERS)}pytest -q" if configured or named else None


def _rust(root: Path) -> str | None:
    manifest = _toml(root / "Cargo.toml")
    return f"cargo test{' --workspace' * ('workspace' in manifest)}" if manifest else None


def _go(root: Path) -> str | None:
    return "go test ./..." if (root / "go.mod").exists() else None


def _task_runner(root: Path) -> str | None:
    runners = {"Makefile": "make test", "justfile": "just test", "Justfile": "just test"}
    found = (run for name, run in runners.items() if re.search(r"(?m)^test *:", read(root / name)))
    return next(found, None)


def _by_file(root: Path, choices: dict[str, str]) -> str:
    return next((choice for name, choice in choices.items() if (root / name).exists()), "")


def _toml(path: Path) -> dict[str, Any]:
    return tomldoc.read(path).unwrap() if path.is_file() else {}
