"""Where a project's saves are kept, with the script that restores them."""

from __future__ import annotations

import os
from pathlib import Path

from runtime import owned, state
from undoing import restore

SCRIPT = "restore.py"
_NAME = "undo"
_SCRIPT_START = b'"""Made by ccsetup'


def of_project(project: str) -> str:
    return os.path.abspath(os.path.join(state.project_store(project).folder, _NAME))


def of_every_project() -> list[str]:
    return [str(path) for path in Path(state.root()).glob(f"projects/*/{_NAME}")]


def prepare(folder: str) -> None:
    store = Path(folder).parent
    for each in (store.parent.parent, store.parent, store, folder):
        os.makedirs(each, mode=owned.PRIVATE_FOLDER, exist_ok=True)
    script = Path(restore.__file__).read_bytes()
    owned.replace(os.path.join(folder, SCRIPT), script, _is_our_script)
    owned.hide_from_git(folder, _is_our_script)


def prune_all() -> None:
    """Other projects' saves too, since no hook may ever run there again."""
    for folder in of_every_project():
        restore.prune(folder)


def _is_our_script(path: str) -> bool:
    return restore.starts_with(path, _SCRIPT_START)
