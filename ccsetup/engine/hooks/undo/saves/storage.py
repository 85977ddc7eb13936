"""The folder of saves.

A save is one zip file: a record of how some paths and refs stood, the files' bytes, and git packs.
"""

from __future__ import annotations

import json
import os
import stat
import time
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ccsetup.engine.hooks.undo.saves.records import Checkout, Entry, Save, Staged, Stash, UndoError

MOST_SAVES = 200
MOST_BYTES_KEPT = 1_000_000_000
KEEP_DAYS = 14

SIGNATURE = b"A save made by ccsetup undo, in format 1.\n"  # A zip file may start with anything.
RECORD = "save.json"
SUFFIX = ".zip"
DRAFT = ".draft"


def starts_with(path: str, start: bytes) -> bool:
    """False for a link too, which is never ours."""
    with suppress(OSError):
        if stat.S_ISREG(os.lstat(path).st_mode):
            with open(path, "rb") as file:
                return file.read(len(start)) == start
    return False


def _our_files(folder: str, *suffixes: str) -> list[str]:
    paths = [str(path) for suffix in suffixes for path in Path(folder).glob(f"*{suffix}")]
    return [path for path in paths if starts_with(path, SIGNATURE)]


def saves_in(*folders: str) -> list[Save]:
    """Newest first. One that is damaged is left out."""
    saves = []
    for folder in folders:
        for path in _our_files(folder, SUFFIX):
            with suppress(OSError, ValueError, LookupError, TypeError, zipfile.BadZipFile):
                saves.append(_read_save(path))
    return sorted(saves, key=lambda save: save.time, reverse=True)


def _read_save(path: str) -> Save:
    with zipfile.ZipFile(path) as archive:
        save = Save(**json.loads(archive.read(RECORD)))
    return save._replace(path=path, checkouts=[_read_checkout(each) for each in save.checkouts])


def _read_checkout(fields: Iterable[Any]) -> Checkout:
    """JSON holds each record as a list."""
    plain = Checkout(*fields)
    return plain._replace(
        entries={path: Entry(*entry) for path, entry in plain.entries.items()},
        staged={path: [Staged(*line) for line in lines] for path, lines in plain.staged.items()},
        stashes=[Stash(*stash) for stash in plain.stashes],
    )


def choose(saves: list[Save], wanted: str | None) -> Save:
    if not saves:
        raise UndoError("nothing has been saved for this project")
    for save in saves:
        if wanted in (None, save.id):
            return save
    raise UndoError(f"no save has the ID {wanted}; --list shows them")


def prune(folder: str) -> None:
    """Delete the oldest saves, until the rest are within the bounds."""
    with suppress(FileNotFoundError):  # Another call is pruning too.
        statuses = {path: os.stat(path) for path in _our_files(folder, SUFFIX, DRAFT)}
        oldest_kept = time.time() - KEEP_DAYS * 24 * 3600
        size = 0
        for newer, path in enumerate(sorted(statuses, key=lambda each: -statuses[each].st_mtime)):
            size += statuses[path].st_size
            is_surplus = newer >= MOST_SAVES or (newer > 0 and size > MOST_BYTES_KEPT)
            if is_surplus or statuses[path].st_mtime < oldest_kept:
                os.remove(path)
