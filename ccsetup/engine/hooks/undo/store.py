"""One repository's private folder of snapshots and saves.

copies/        the bytes of each file of work, named after its size and times
snapshots/     one record for each command that has not been seen to end
saves/         one folder for each save, with its record and links to its copies
restore.pyz    restores them without ccsetup
"""

from __future__ import annotations

import os
import time

from ccsetup.engine.system import fast, state
from ccsetup.engine.system.disk import entries_of
from ccsetup.engine.system.lock import FolderLock
from ccsetup.engine.system.repository import main_checkout, repository_root, shared_git_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import IO, Any

    from ccsetup.engine.hooks.undo.records import Save

MOST_SAVES = 200  # Of each kind: important and routine.
MOST_BYTES_KEPT = 1_000_000_000
KEEP_DAYS = 14
RECORD = "save.json"
NO_REPOSITORY = "folder-"  # How the identity of a project outside git starts.

_ID_CHARACTERS = 12
_BLOCK_BYTES = 1 << 20


def project_of(folder: str) -> str:
    real = os.path.realpath(folder)
    root = repository_root(real)
    return main_checkout(root) if root else real


def identity_of(project: str) -> str:
    """Stays when a repository is renamed, and differs for a new one in its place.

    Git writes `description` once, as it makes the repository. So nothing need be written there.
    """
    if not os.path.exists(os.path.join(project, ".git")):
        return NO_REPOSITORY + fast.checksum(project)[-_ID_CHARACTERS:]
    folder = shared_git_folder(project)
    for path, field in ((f"{folder}/description", "st_mtime_ns"), (folder, "st_ino")):
        if os.path.exists(path):
            return f"{getattr(os.stat(path), field):x}"[-_ID_CHARACTERS:]
    return ""


def all_stores() -> list[Store]:
    return [Store(entry.path) for entry in entries_of(os.path.join(state.root(), "undo"))]


def store_of(identity: str) -> Store:
    return Store(os.path.join(state.root(), "undo", identity))


class Store:
    """Hold its lock for any change."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.copies = os.path.join(folder, "copies")
        self.snapshots = os.path.join(folder, "snapshots")
        self.saves = os.path.join(folder, "saves")

    def lock(self) -> FolderLock:
        for folder in (self.copies, self.snapshots, self.saves):
            state.make_private_folder(folder)
        return FolderLock(self.folder)

    def copy_path(self, name: str) -> str:
        return os.path.join(self.copies, name)

    def add_copy(self, name: str, fill: Callable[[IO[bytes]], object]) -> None:
        draft = self.copy_path("draft")
        with open(draft, "wb", opener=state.open_privately) as file:
            fill(file)
        os.replace(draft, self.copy_path(name))

    def cached(self, name: str, compute: Callable[[], Any]) -> Any:
        """An answer of git's. `name` must change whenever the answer may."""
        try:
            return fast.read_json(self.copy_path(name))
        except FileNotFoundError:
            value = compute()
        state.write(self.copy_path(name), fast.dumps(value).encode())
        return value

    def add_save(self, save: Save, is_important: bool) -> None:
        """Whole or not at all. It takes the place of an earlier save of the same snapshot."""
        names = {entry.copy for each in save.checkouts for entry in each.entries.values()}
        names.update(pack for each in save.checkouts for pack in each.packs)
        draft = os.path.join(self.folder, "draft")
        state.remove(draft)
        state.make_private_folder(draft)
        record = fast.dumps(save.as_json()).encode()
        state.write(os.path.join(draft, RECORD), record)
        size = len(record)
        for name in names - {""}:
            os.link(self.copy_path(name), os.path.join(draft, name))
            size += os.path.getsize(self.copy_path(name))
        self.remove_save(save.id)
        # Pruning reads nothing but these names.
        save.path = os.path.join(self.saves, f"{save.id}-{size}-{int(is_important)}")
        os.rename(draft, save.path)

    def remove_save(self, id: str) -> None:
        for entry in entries_of(self.saves):
            if entry.name.startswith(f"{id}-"):
                state.remove(entry.path)

    def prune_saves(self) -> None:
        """Important saves have the first claim on the room, and a count of their own."""
        oldest_kept = time.time() - KEEP_DAYS * 24 * 3600
        newest_first = sorted(entries_of(self.saves), key=lambda each: -each.stat().st_mtime)
        total = 0
        for kind in ("-1", "-0"):
            saves = [each for each in newest_first if each.name.endswith(kind)]
            for newer, save in enumerate(saves):
                total += int(save.name.split("-")[1])
                is_surplus = newer >= MOST_SAVES or (newer > 0 and total > MOST_BYTES_KEPT)
                if is_surplus or save.stat().st_mtime < oldest_kept:
                    state.remove(save.path)

    def is_abandoned(self) -> bool:
        """Every command renews the time of the snapshots' folder."""
        used = [each.stat().st_mtime for each in entries_of(self.folder)]
        return max(used, default=time.time()) < time.time() - KEEP_DAYS * 24 * 3600


def copy_bytes(path: str, destination: IO[bytes]) -> None:
    """As `shutil.copyfileobj`, which is slow to import."""
    with open(path, "rb") as source:
        while block := source.read(_BLOCK_BYTES):
            destination.write(block)


def has_same_bytes(one: str, other: str) -> bool:
    with open(one, "rb") as first, open(other, "rb") as second:
        while (block := first.read(_BLOCK_BYTES)) == second.read(_BLOCK_BYTES):
            if not block:
                return True
    return False
