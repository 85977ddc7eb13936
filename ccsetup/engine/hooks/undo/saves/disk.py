"""Reads what is at some paths of a work tree."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable
from pathlib import PurePosixPath

from ccsetup.engine.hooks.undo.saves.records import ABSENT, FILE, FOLDER, LINK, Entry, UndoError


def _with_folders(paths: Iterable[str]) -> list[str]:
    """`paths` and the folders above them, each folder before what it holds."""
    found = set()
    for path in paths:
        while path and path not in found:
            found.add(path)
            path = path.rpartition("/")[0]
    return sorted(found)


def survey(root: str, paths: Iterable[str]) -> dict[str, Entry]:
    """What is at `paths` and above them. What lies beyond a link counts as absent."""
    entries: dict[str, Entry] = {}
    for path in _with_folders(paths):
        if os.path.isabs(path) or ".." in PurePosixPath(path).parts:
            raise UndoError(f"{path} is outside {root}")
        parent = path.rpartition("/")[0]
        if parent and entries[parent].kind != FOLDER:
            entries[path] = Entry(ABSENT)
        else:
            entries[path] = _entry(os.path.join(root, path))
    return entries


def _entry(path: str) -> Entry:
    try:
        status = os.lstat(path)
    except FileNotFoundError:
        return Entry(ABSENT)
    mode = stat.S_IMODE(status.st_mode)
    if stat.S_ISLNK(status.st_mode):
        return Entry(LINK, target=os.readlink(path))
    if stat.S_ISDIR(status.st_mode):
        return Entry(FOLDER, mode)
    if stat.S_ISREG(status.st_mode):
        return Entry(FILE, mode, size=status.st_size, modified=status.st_mtime_ns)
    raise UndoError(f"{path} is not a file, a link or a folder")
