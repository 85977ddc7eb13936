"""Where a project's saves are kept, with the script that restores them."""

from __future__ import annotations

import io
import os
import zipfile
from pathlib import Path, PurePosixPath

from ccsetup.engine.hooks.undo.saves import storage
from ccsetup.engine.system import folders, state

SCRIPT = "restore.pyz"
_NAME = "undo"
_SCRIPT_START = b"# Made by ccsetup: puts back what its undo hook saved. Run it with Python.\n"
_PACKAGE = "ccsetup.engine.hooks.undo.saves"
_GIT = "ccsetup/engine/system/git.py"
_SCRIPT_MAIN = f"from {_PACKAGE}.script import main\n\nraise SystemExit(main())\n"


def of_project(project: str) -> str:
    return os.path.join(state.root(), _NAME, state.file_name(os.path.realpath(project)))


def of_every_project() -> list[str]:
    of_format_2 = Path(state.state_folder()).glob(f"projects/*/{_NAME}")
    return [str(path) for path in (*Path(state.root()).glob(f"{_NAME}/*"), *of_format_2)]


def prepare(folder: str) -> None:
    state.make_folder(folder)
    state.write(os.path.join(folder, SCRIPT), _script())


def prune_all() -> None:
    """Other projects' saves too, since no hook may ever run there again."""
    for folder in Path(state.root()).glob(f"{_NAME}/*"):
        storage.prune(str(folder))


def _script() -> bytes:
    """The package `saves`, as a zip file that Python can run."""
    folders.mend_engine()  # No import would show that a source is damaged.
    is_archive = os.path.isfile(folders.ENGINE)
    sources = zipfile.Path(folders.ENGINE) if is_archive else Path(folders.ENGINE)
    content = io.BytesIO()
    content.write(_SCRIPT_START)
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("__main__.py", _SCRIPT_MAIN)
        package = PurePosixPath(*_PACKAGE.split("."))
        for parent in list(package.parents)[:-1]:
            archive.writestr(f"{parent}/__init__.py", "")
        archive.writestr("ccsetup/engine/system/__init__.py", "")
        archive.writestr(_GIT, (sources / _GIT).read_bytes())
        for module in (sources / str(package)).iterdir():
            if module.name.endswith(".py"):
                archive.writestr(f"{package}/{module.name}", module.read_bytes())
    return content.getvalue()
