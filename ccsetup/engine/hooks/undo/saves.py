"""Finds a repository's saves, wherever it has moved to since."""

from __future__ import annotations

import json
import os
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from ccsetup.engine.hooks.undo.comparison import keep_changes
from ccsetup.engine.hooks.undo.records import Save, UndoError, save_from_json
from ccsetup.engine.hooks.undo.snapshot import Snapshot, read_snapshot, snapshot_ids
from ccsetup.engine.hooks.undo.store import (
    NO_REPOSITORY,
    RECORD,
    Store,
    all_stores,
    identity_of,
    project_of,
)
from ccsetup.engine.system import state
from ccsetup.engine.system.disk import is_within
from ccsetup.engine.system.repository import repository_root

_DAMAGED = (OSError, ValueError, LookupError, TypeError, zipfile.BadZipFile)


def saves_around(folder: str) -> list[Save]:
    """Those that bear on the checkout around `folder`, newest first."""
    folder = os.path.realpath(folder)
    places = {folder, project_of(folder), repository_root(folder)}
    saves = _saves_of_format_2()
    for store in all_stores():
        saves += saves_in(store, folder, lambda roots: not places.isdisjoint(roots))
    ours = [save for save in saves if not places.isdisjoint(_places_of(save))]
    return sorted(filter(_is_at_home, ours), key=lambda save: -save.time)


def saves_in(
    store: Store, folder: str, is_wanted: Callable[[list[str]], bool] = bool
) -> list[Save]:
    """With those of commands that have not been seen to end, if `is_wanted` takes their roots.

    If the repository is the one around `folder`, and has moved, their paths are the new ones.
    """
    here = project_of(folder)
    saves = []
    with store.lock():
        for snapshot in filter(None, (read_snapshot(store, id) for id in snapshot_ids(store))):
            _follow_move(snapshot, snapshot.looks, here)
            if _is_at_home(snapshot) and is_wanted([look.root for look in snapshot.looks]):
                keep_changes(store, snapshot, has_just_ended=False)
        for path in Path(store.saves).iterdir():
            with suppress(*_DAMAGED):
                fields = json.loads((path / RECORD).read_bytes())
                saves.append(save_from_json(fields, fields["id"], str(path)))
    for save in saves:
        _follow_move(save, save.checkouts, here)
    return sorted(saves, key=lambda save: -save.time)


def _saves_of_format_2() -> list[Save]:
    saves = []
    for path in Path(state.state_folder()).glob("projects/*/undo/*.zip"):
        with suppress(*_DAMAGED), zipfile.ZipFile(path) as archive:
            saves.append(save_from_json(json.loads(archive.read(RECORD)), path.stem, str(path)))
    return saves


def _follow_move(record: Save | Snapshot, parts: Iterable[object], here: str) -> None:
    old = record.project
    if identity_of(old) == record.identity or identity_of(here) != record.identity:
        return
    record.project = here
    for fields in map(vars, parts):
        for name in ("root", "repository", "git_folder"):
            if is_within(fields[name], old):
                fields[name] = here + fields[name][len(old) :]


def _places_of(save: Save) -> set[str]:
    mains = (os.path.dirname(each.repository) for each in save.checkouts)
    return {save.project, *mains, *(each.root for each in save.checkouts)}


def _is_at_home(record: Save | Snapshot) -> bool:
    """False if another repository has taken its place. Format 2 recorded no identity."""
    now = identity_of(record.project)
    is_known = record.identity and not record.identity.startswith(NO_REPOSITORY)
    return not is_known or now == record.identity or now.startswith(NO_REPOSITORY)


def choose(saves: list[Save], wanted: str | None) -> Save:
    if not saves:
        raise UndoError("nothing has been saved for this project")
    save = next((save for save in saves if wanted in (None, save.id)), None)
    if save is None:
        raise UndoError(f"no save has the ID {wanted}; --list shows them")
    if not _is_at_home(save):
        raise UndoError(
            f"another repository is at {save.project} now. Run this in the one that was there, "
            "or move the new one away"
        )
    return save
