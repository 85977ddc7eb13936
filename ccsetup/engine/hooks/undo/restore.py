"""Puts back what a save holds. What that overwrites is saved first, as for any other command."""

from __future__ import annotations

import json
import math
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ccsetup.engine.hooks.undo.comparison import keep_changes
from ccsetup.engine.hooks.undo.look import is_checkout
from ccsetup.engine.hooks.undo.records import ABSENT, BRANCHES, Checkout, Save, UndoError
from ccsetup.engine.hooks.undo.repository import Clock, Git, in_repository
from ccsetup.engine.hooks.undo.restore_files import Files
from ccsetup.engine.hooks.undo.restore_git import GitState, has_history
from ccsetup.engine.hooks.undo.snapshot import Room, Snapshot, SnapshotTaker, read_snapshot
from ccsetup.engine.hooks.undo.store import identity_of, project_of, store_of
from ccsetup.engine.losses.loss import REMOVAL, Loss
from ccsetup.engine.system import state
from ccsetup.engine.system.repository import first_line, worktrees_of

_SECONDS = 3600
_JOURNAL = "restoring"  # In the store while a restore is under way, and after one is killed.


def unfinished_id(saves: list[Save]) -> str | None:
    """The save whose restore was cut short."""
    for identity in {identity_of(project_of(save.project)) for save in saves}:
        if journal := first_line(os.path.join(store_of(identity).folder, _JOURNAL)):
            id: str = json.loads(journal)["save"]
            return id if any(save.id == id for save in saves) else None
    return None


@contextmanager
def restoring(save: Save, dry_run: bool) -> Iterator[Restore]:
    with tempfile.TemporaryDirectory() as scratch:
        copies = save.path
        if os.path.isfile(save.path):
            copies = os.path.join(scratch, "copies")
            try:
                zipfile.ZipFile(save.path).extractall(copies)
            except zipfile.BadZipFile:
                raise UndoError(f"{save.path} is damaged") from None
        yield Restore(save, copies, scratch, dry_run)


class Restore:
    """Works out what differs from a save. Until `apply`, it overwrites nothing."""

    def __init__(self, save: Save, copies: str, scratch: str, dry_run: bool) -> None:
        self.save = save
        self._clock = Clock(_SECONDS)
        for saved in save.checkouts:
            if os.path.realpath(saved.root) != saved.root:
                raise UndoError(f"{saved.root} now leads to another place, through a link")
        if not dry_run:
            for saved in save.checkouts:
                self._unpack(saved, copies)
            for saved in save.checkouts:  # One worktree's commits may be in another's pack.
                self._make_root(saved)
        states = {
            saved.root: GitState(saved, self._clock)
            for saved in save.checkouts
            if saved.repository and is_checkout(saved.root)
        }
        self._states = list(states.values())
        in_place = {root for root, each in states.items() if each.is_in_place}
        for root, each in states.items():
            others = [other for other in worktrees_of(root) if other not in in_place]
            each.compare(set(map(_branch_at, others)), is_unpacked=not dry_run)
        self.files: dict[str, Files] = {}
        for saved in save.checkouts:
            self.files[saved.root] = _files_of(saved, states.get(saved.root), copies, scratch)

        self.notes = [note for each in self._states for note in each.notes]
        self.later_commits = [commit for each in self._states for commit in each.later_commits]
        paths = {self.shown(root, path) for root, each in self.files.items() for path in each.paths}
        paths.update(
            self.shown(root, path) for root, each in states.items() for path in each.staged
        )
        self.parts = sorted(paths) + [part for each in self._states for part in each.parts]

    def shown(self, root: str, path: str) -> str:
        full = Path(root, path)
        is_inside = full.is_relative_to(self.save.project)
        return (full.relative_to(self.save.project) if is_inside else full).as_posix()

    def _unpack(self, saved: Checkout, copies: str) -> None:
        if not os.path.isdir(saved.repository):
            return
        git = in_repository(saved.repository, self._clock)
        for pack in saved.packs:
            with open(os.path.join(copies, pack), "rb") as file:
                git.run("unpack-objects", "-q", stdin=file)
        if not self.save.identity and saved.head_commit and not has_history(git, saved.head_commit):
            raise UndoError(f"the repository at {saved.root} is not the one that this was saved in")

    def _make_root(self, saved: Checkout) -> None:
        """Bring back a work tree that is gone."""
        os.makedirs(saved.root, exist_ok=True)
        if is_checkout(saved.root) or not os.path.isdir(saved.repository):
            return
        git = in_repository(saved.repository, self._clock)
        own_tree = git.ask("config", "--local", "core.worktree")
        is_submodule = own_tree and os.path.realpath(f"{saved.repository}/{own_tree}") == saved.root
        folder = saved.repository if is_submodule else saved.git_folder
        if os.path.isdir(folder):
            link = Path(os.path.relpath(folder, saved.root) if is_submodule else folder).as_posix()
            Path(saved.root, ".git").write_bytes(os.fsencode(f"gitdir: {link}\n"))
        elif not os.listdir(saved.root) and has_history(git, saved.head_commit):
            if not git.resolve(saved.head):
                git.run("update-ref", saved.head, saved.head_commit)
            start = saved.head.removeprefix(BRANCHES)
            Git(saved.repository, self._clock).run("worktree", "add", "--force", saved.root, start)

    def apply(self) -> str | None:
        """Returns the ID of the save that takes this back, if anything changed."""
        snapshot = Snapshot(project_of(self.save.project), f"ccsetup undo {self.save.id}")
        store = store_of(snapshot.identity)
        state.make_folder(store.folder)
        journal = os.path.join(store.folder, _JOURNAL)
        with store.lock():
            earlier = json.loads(first_line(journal) or "{}")
            is_resumed = earlier.get("save") == self.save.id
            first = read_snapshot(store, earlier["snapshot"]) if is_resumed else None
            if not self.parts:
                snapshots = [first] if first else []
            else:
                self._hold_what_changes(snapshot, SnapshotTaker(store, self._losses(), self._clock))
                snapshots = [snapshot, first] if first else [snapshot]
                snapshot.time = first.time - 1e-3 if first else snapshot.time  # That one is whole.
                record = {"save": self.save.id, "snapshot": snapshots[-1].id}
                state.write(journal, json.dumps(record).encode())
                self._put_back(snapshots[-1].id)
            for each in snapshots:
                keep_changes(store, each, has_just_ended=True, always=True)
            for path in [*(os.path.join(store.snapshots, each.id) for each in snapshots), journal]:
                state.remove(path)
        return snapshots[-1].id if snapshots else None

    def _losses(self) -> list[Loss]:
        losses = [Loss(REMOVAL, root) for root in self.files]
        for loss in losses:
            loss.files = self.files[loss.root].paths
        return losses

    def _hold_what_changes(self, snapshot: Snapshot, taker: SnapshotTaker) -> None:
        """However large. Raises UndoError if any of it cannot be read."""
        snapshot.is_important = True
        taker.named_room = Room(math.inf, math.inf)
        taker.take(snapshot)
        if not all(map(snapshot.holds, self._losses())):
            raise UndoError(
                "a file that this would overwrite cannot be read, so nothing was changed"
            )

    def _put_back(self, way_back: str) -> None:
        try:
            for files in self.files.values():
                files.apply()
            for each in self._states:
                each.apply()
        except (OSError, UndoError) as error:
            advice = f"Restore {self.save.id} again to finish, or {way_back} to go back"
            raise UndoError(f"restoring stopped part of the way: {error}. {advice}") from None


def _branch_at(root: str) -> str:
    return Git(root, Clock(_SECONDS)).ask("symbolic-ref", "--quiet", "HEAD") or ""


def _files_of(saved: Checkout, git_state: GitState | None, copies: str, scratch: str) -> Files:
    git = git_state.git if git_state and git_state.is_in_place else None
    files = Files(saved, copies, tempfile.mkdtemp(dir=scratch), git)
    if git_state and not git:  # What the command made may be committed on this branch.
        files.wanted = {path: each for path, each in files.wanted.items() if each.kind != ABSENT}
    files.compare()
    return files
