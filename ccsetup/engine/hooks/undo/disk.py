"""Reads what is at some paths of a work tree, without reading any file."""

from __future__ import annotations

import os
import stat
import time

from ccsetup.engine.hooks.undo.records import ABSENT, FILE, FOLDER, LINK, Entry, UndoError
from ccsetup.engine.system import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_SECOND = 10**9
_CLOCK_TICK = _SECOND // 50


def survey(root: str, paths: Iterable[str]) -> dict[str, Entry]:
    """What is at `paths`, each after the folders above it. Beyond a link, nothing is."""
    wanted = set()
    for path in paths:
        while path and path not in wanted:
            wanted.add(path)
            path = path.rpartition("/")[0]
    entries: dict[str, Entry] = {}
    for path in sorted(wanted):
        parent, _, name = path.rpartition("/")
        if name == ".." or path.startswith("/"):
            raise UndoError(f"{path} is outside {root}")
        is_reached = not parent or entries[parent].kind == FOLDER
        entries[path] = _entry(f"{root}/{path}") if is_reached else Entry(ABSENT)
    return entries


def _entry(path: str) -> Entry:
    """A pipe or a socket holds no work, and counts as absent."""
    try:
        status = os.lstat(path)
    except OSError:
        return Entry(ABSENT)
    mode = stat.S_IMODE(status.st_mode)
    if stat.S_ISREG(status.st_mode):
        return Entry(FILE, mode, copy=_name_for([(path, status)]), size=status.st_size)
    if stat.S_ISLNK(status.st_mode):
        return Entry(LINK, target=os.readlink(path))
    return Entry(FOLDER, mode) if stat.S_ISDIR(status.st_mode) else Entry(ABSENT)


def version_of(paths: Iterable[str]) -> str:
    """A name that stays the same only for as long as nothing at these paths changes."""
    return _name_for([(path, os.stat(path)) for path in paths if os.path.exists(path)])


def _name_for(statuses: list[tuple[str, os.stat_result]]) -> str:
    facts = []
    for path, status in statuses:
        changed = status.st_mtime_ns if os.name == "nt" else status.st_ctime_ns
        facts.append((path, status.st_ino, status.st_size, status.st_mtime_ns, changed))
        # A second write within one tick of the file system's clock would leave the same times.
        tick = _CLOCK_TICK if changed % _SECOND else 2 * _SECOND
        if time.time_ns() - changed < tick:
            return os.urandom(8).hex()
    return fast.checksum(ascii(facts))
