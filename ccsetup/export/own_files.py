"""A repository's hooks as they are on disk, without what belongs to one person or one project."""

import os
import re
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from ccsetup.base import files
from ccsetup.base.files import File
from ccsetup.changes.merging import has_markers
from ccsetup.changes.staging import Installed
from ccsetup.engine.config.install import hook_name
from ccsetup.engine.dispatch.command_hooks.definition import Definition
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.jsondoc import Document
from ccsetup.repo.target import CUSTOM, ENGINE, MODULE, OUR_FOLDERS, SCRIPTS, TUNING, Target

_PERSONAL_FILES = ("*.pyc", "*.local.json", ".env", ".env.*", ".DS_Store", "*.swp", "*~")
_PATH_IN_PROJECT = re.compile(r"""CLAUDE_PROJECT_DIR[^\s/\\]*[/\\]""")
_WORD = re.compile(r"""[^\s"'`;&|<>()=]+""")


def read(installed: Installed, left_out: list[str]) -> dict[str, File]:
    target = installed.target
    found = _shared_files(target, SCRIPTS) | _shared_files(target, MODULE)
    for name, released in installed.pristine.files.items():
        if name.startswith(OUR_FOLDERS):
            found[name] = _script(name, found.get(name), released)
    for name, file in _shared_files(target, CUSTOM).items():
        if _hook_of(name) not in left_out:
            found[name] = files.runnable(name, file)
    if target.path(TUNING).exists():
        found[TUNING] = _tuning(target.path(TUNING), left_out)
    return found


def bound_to_project(target: Target) -> list[str]:
    """The command hooks that would fail in other projects, or run whatever those hold."""
    return [hook.name for hook in target.command_hooks() if _names_own_file(hook, target.root)]


def _names_own_file(hook: Definition, root: Path) -> bool:
    line = " ".join(hook.words)
    if _PATH_IN_PROJECT.search(line) or f"{root.as_posix()}/" in line:
        return True
    # A bare word, such as `test`, is more likely a program's argument than a file.
    paths = [word for word in _WORD.findall(line) if "/" in word or "." in word]
    return any(not os.path.isabs(path) and os.path.isfile(root / path) for path in paths)


def _shared_files(target: Target, folder: str) -> dict[str, File]:
    found = files.read_folder(target.path(folder), folder)
    return {name: file for name, file in found.items() if not _is_personal(name)}


def _is_personal(name: str) -> bool:
    return any(fnmatch(PurePosixPath(name).name, pattern) for pattern in _PERSONAL_FILES)


def _script(name: str, found: File | None, released: File) -> File:
    """The same bytes and mode from every checkout, whatever it did to line ends."""
    if found is None:
        raise UserError(f"{name} is missing here. Run `ccsetup restore` first.")
    if files.plain(found.data) == files.plain(released.data):
        return released
    if name == ENGINE:
        raise UserError(f"{name} is not the template's. Run `ccsetup restore` first.")
    if has_markers(found.data):
        raise UserError(f"{name} has conflict markers. Resolve them first.")
    return File(files.plain(found.data), released.executable)


def _hook_of(name: str) -> str:
    """A hook's script, description and samples share the start of their names."""
    return hook_name(name.removeprefix(CUSTOM).partition(".")[0])


def _tuning(path: Path, left_out: list[str]) -> File:
    document = Document(files.read(path), path)
    for hook in left_out:
        if document.source(hook) is not None:
            document.remove(hook)
    return File(files.plain(document.data))
