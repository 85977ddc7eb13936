"""Takes a snapshot: a look at each checkout, and a copy of the work that it lists."""

from __future__ import annotations

import os
import time

from ccsetup.engine.hooks.undo.disk import survey
from ccsetup.engine.hooks.undo.look import Look, Walker, look_at
from ccsetup.engine.hooks.undo.records import (
    FILE,
    Entry,
    UndoError,
    entries_as_json,
    entries_from_json,
)
from ccsetup.engine.hooks.undo.repository import Clock, Git, in_repository, refs_version
from ccsetup.engine.hooks.undo.store import Store, copy_bytes, identity_of
from ccsetup.engine.losses import limits
from ccsetup.engine.losses.loss import Loss
from ccsetup.engine.system import fast, state
from ccsetup.engine.system.disk import entries_of

SECONDS = 10
# The most that is held of what is not work, such as ignored files.
OPTIONAL_FILES = 1000
OPTIONAL_BYTES = 10_000_000


class Snapshot:
    def __init__(self, project: str, command: str) -> None:
        self.id = os.urandom(4).hex()
        self.project = project
        self.identity = identity_of(project)
        self.command = command  # Masked.
        self.time = time.time()
        self.is_from_start = False  # As against from before any permission prompt.
        self.is_important = False  # Whatever the size of the loss.
        self.roots: list[str] = []  # The checkouts to look at. Those nested in them are found.
        self.left_alone: list[str] = []  # Worktrees that someone else is working in,
        self.foreign_refs: list[str] = []  # and their branches.
        self.looks: list[Look] = []

    def write(self, store: Store) -> None:
        looks = [{**vars(each), "entries": entries_as_json(each.entries)} for each in self.looks]
        record = fast.dumps({**vars(self), "looks": looks})
        state.write(os.path.join(store.snapshots, self.id), record.encode())

    def holds(self, loss: Loss) -> bool:
        """Whether all that this would lose can be brought back."""
        look = next((each for each in self.looks if each.root == loss.root), None)
        if look is None or loss.is_past_limits or (loss.unknown and self.uncovered()):
            return False
        return all(path in look.entries for path in loss.files)

    def uncovered(self) -> list[str]:
        """The work that is past the limits."""
        return [self.shown(look, path) for look in self.looks for path in look.uncovered]

    def shown(self, look: Look, path: str) -> str:
        """A path as it is named to a person: from the project's root, where it is below that."""
        full = os.path.normpath(os.path.join(look.root, path))
        return full.removeprefix(os.path.join(self.project, "")).replace(os.sep, "/")


def read_snapshot(store: Store, id: str) -> Snapshot | None:
    try:
        fields = fast.read_json(os.path.join(store.snapshots, id))
    except (OSError, ValueError):
        return None
    snapshot = Snapshot(fields["project"], fields["command"])
    vars(snapshot).update(fields, looks=[Look("") for _ in fields["looks"]])
    for look, values in zip(snapshot.looks, fields["looks"]):
        vars(look).update(values, entries=entries_from_json(values["entries"]))
    return snapshot


def snapshot_ids(store: Store) -> list[str]:
    """Newest first."""
    whole = [entry for entry in entries_of(store.snapshots) if "." not in entry.name]
    return [entry.name for entry in sorted(whole, key=lambda entry: -entry.stat().st_mtime)]


def read_refs(look: Look, store: Store, clock: Clock) -> None:
    def from_git() -> list[object]:
        git = in_repository(look.repository, clock)
        return [git.refs(), git.stashes(), git.branch_settings()]

    look.answers.append(f"refs-{refs_version(look.repository)}")
    look.refs, look.stashes, look.settings = store.cached(look.answers[-1], from_git)


class SnapshotTaker:
    """Fills in a snapshot's looks. `losses` name what to hold beyond what git lists."""

    def __init__(self, store: Store, losses: list[Loss], clock: Clock | None = None) -> None:
        self._store = store
        self._losses = losses
        self._clock = clock or Clock(SECONDS)
        self._copies = set(os.listdir(store.copies))
        self._room = self.named_room = Room(limits.MOST_FILES, limits.MOST_BYTES)
        self._optional_room = Room(OPTIONAL_FILES, OPTIONAL_BYTES)

    def take(self, snapshot: Snapshot) -> None:
        """Raises UndoError or OSError, and then leaves an earlier record of `snapshot` as it is."""
        taken_at = time.time()
        looks: list[Look] = []
        roots = list(dict.fromkeys([*snapshot.roots, *(loss.root for loss in self._losses)]))
        for root in roots:
            look = self._look_at(root, is_needed=not looks)
            if look.repository and all(look.repository != each.repository for each in looks):
                read_refs(look, self._store, self._clock)
            self._hold(look)
            looks.append(look)
            inner = [os.path.normpath(os.path.join(root, path)) for path in look.nested]
            roots += [path for path in inner if path not in (*roots, *snapshot.left_alone)]
        snapshot.time, snapshot.looks = taken_at, looks
        snapshot.write(self._store)

    def _look_at(self, root: str, is_needed: bool) -> Look:
        """One checkout that git refuses, as for its owner, must not cost the others' snapshot."""
        try:
            return look_at(root, self._clock)
        except UndoError:
            self._clock.seconds_left()
            if is_needed:
                raise
        look = Look(root)
        look.unheld, look.uncovered = [""], [""]
        return look

    def _hold(self, look: Look) -> None:
        losses = [loss for loss in self._losses if loss.root == look.root]
        named = {path for loss in losses for path in loss.files}
        if look.repository:
            named.update(self._hold_git_data(look, losses))
        optional = set(look.optional) - named
        work = look.entries.keys() - optional | named
        walker = Walker(look, self._clock)
        for path in [path for loss in losses for path in loss.other_paths][:OPTIONAL_FILES]:
            walker.add_if_small(path, is_named=True)
        look.entries.update(survey(look.root, {*named, *look.optional} - look.entries.keys()))

        files = [(path, entry) for path, entry in look.entries.items() if entry.kind == FILE]
        for path, entry in sorted(files, key=lambda each: (each[0] not in named, each[1].size)):
            room = self._room if path in work else self._optional_room
            room = self.named_room if path in named else room
            if not (room.take(entry.size) and self._copy(f"{look.root}/{path}", entry)):
                del look.entries[path]
                look.unheld.append(path)
                look.uncovered += [path] if path in work else []
        look.optional = [path for path in look.optional if path not in work]

    def _hold_git_data(self, look: Look, losses: list[Loss]) -> list[str]:
        """Returns the files whose changes `git status` may not show."""
        git = Git(look.root, self._clock)
        if not self._copy(os.path.join(look.git_folder, "index"), Entry(FILE, copy=look.index)):
            look.index = ""  # A new repository has none.
        look.answers.append(f"unwatched-{look.index}")
        unwatched, submodules = self._store.cached(look.answers[-1], git.unwatched)
        look.nested += [path for path in submodules if os.path.exists(f"{look.root}/{path}/.git")]

        # A command may go on to have git prune what it has just let go of.
        commits = sorted({commit for loss in losses for commit in loss.commits})
        revisions = sorted(set(look.staged.values()))
        revisions += [name for commit, _ in look.stashes for name in (commit, f"^{commit}^")]
        if revisions or commits:
            look.pack = f"pack-{fast.checksum(str([revisions, commits]))}"
            if look.pack not in self._copies:
                revisions += git.alone(commits) if commits else []
                self._store.add_copy(look.pack, lambda file: git.pack(revisions, file))
        return list(unwatched)

    def _copy(self, path: str, entry: Entry) -> bool:
        """False for a file that has gone, or that may not be read."""
        if entry.copy not in self._copies:
            self._clock.seconds_left()
            if not os.access(path, os.R_OK):
                return False
            self._store.add_copy(entry.copy, lambda file: copy_bytes(path, file))
        return True


class Room:
    def __init__(self, files: float, size: float) -> None:
        self._files = files
        self._size = size

    def take(self, size: int) -> bool:
        if self._files < 1 or size > self._size:
            return False
        self._files -= 1
        self._size -= size
        return True
