"""Compares a snapshot with what is there now, and keeps what a command overwrote or removed."""

from __future__ import annotations

import os

from ccsetup.engine.hooks.undo.disk import survey
from ccsetup.engine.hooks.undo.look import Look, is_checkout, look_at
from ccsetup.engine.hooks.undo.records import (
    ABSENT,
    BRANCHES,
    FILE,
    FOLDER,
    LINK,
    Checkout,
    Entry,
    Save,
    UndoError,
)
from ccsetup.engine.hooks.undo.repository import (
    SUBMODULE_MODE,
    Clock,
    in_repository,
    staged_by_path,
)
from ccsetup.engine.hooks.undo.snapshot import Snapshot, read_refs, read_snapshot, snapshot_ids
from ccsetup.engine.hooks.undo.store import Store, has_same_bytes
from ccsetup.engine.losses import limits
from ccsetup.engine.losses.generated_files import BY_PRODUCTS
from ccsetup.engine.system import state
from ccsetup.engine.system.disk import entries_of, is_at_or_below

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

_SECONDS = 20
_LINK_MODE = "120000"


class Outcome:
    """What became of one snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.save: Save | None = None
        # The work that is now only in the save.
        self.files: list[str] = []
        self.size = 0
        self.commits = 0
        self.stashes = 0
        self.missing: list[str] = []  # What is gone too, or may be, and is not in the save.

    @property
    def is_large(self) -> bool:
        return len(self.files) > limits.ROUTINE_FILES or self.size > limits.ROUTINE_BYTES


def keep_changes(
    store: Store, snapshot: Snapshot, has_just_ended: bool, always: bool = False
) -> Outcome:
    """Write a save if anything was overwritten or removed. The snapshot stays."""
    outcome = Outcome(snapshot)
    clock = Clock(_SECONDS)
    comparisons = [_Comparison(look, outcome, store, clock) for look in snapshot.looks]
    checkouts = [each.compare(has_just_ended) for each in comparisons]
    if always or any(each.has_lost for each in comparisons):
        save = outcome.save = Save(snapshot.id, snapshot.time, snapshot.project, snapshot.command)
        save.identity = snapshot.identity
        save.checkouts = list(filter(_differs, checkouts))
        save.files = sorted({path for each in comparisons for path in each.overwritten})
        holds_history = bool(outcome.commits or outcome.stashes)
        store.add_save(save, snapshot.is_important or outcome.is_large or holds_history)
        store.prune_saves()
    _prune_copies(store, snapshot, [each.after for each in comparisons], has_just_ended)
    return outcome


def close(store: Store, id: str, has_just_ended: bool) -> Outcome | None:
    """For a command that is known to have ended. None if another call has closed it."""
    snapshot = read_snapshot(store, id)
    outcome = keep_changes(store, snapshot, has_just_ended) if snapshot else None
    state.remove(os.path.join(store.snapshots, id))
    return outcome


def _prune_copies(store: Store, snapshot: Snapshot, now: list[Look], is_closing: bool) -> None:
    """What is current stays, so that the next snapshot need not copy it again."""
    if not is_closing:
        return
    current = _names_in(now)
    for before, after in zip(snapshot.looks, now):
        current.update(before.answers, [before.pack] if after.staged or after.stashes else [])
    stale = set(os.listdir(store.copies)) - current
    for id in snapshot_ids(store) if stale else []:
        if id != snapshot.id and (other := read_snapshot(store, id)):
            stale -= _names_in(other.looks)
    for name in stale:
        os.remove(store.copy_path(name))


def _names_in(looks: list[Look]) -> set[str]:
    names = {entry.copy for look in looks for entry in look.entries.values()}
    return names.union(*([look.index, look.pack, *look.answers] for look in looks))


def _differs(checkout: Checkout) -> bool:
    in_git = checkout.staged or checkout.refs or checkout.markers or checkout.touched_stashes
    return bool(checkout.entries or checkout.moves_head or in_git)


class _Comparison:
    def __init__(self, before: Look, outcome: Outcome, store: Store, clock: Clock) -> None:
        self._before = before
        self._outcome = outcome
        self._store = store
        self._clock = clock
        own_folder = before.git_folder if os.path.isdir(before.git_folder) else before.repository
        self._git = in_repository(own_folder, clock)
        self._has_repository = os.path.exists(os.path.join(before.repository or os.devnull, "HEAD"))
        self._checkout = Checkout(before.root)
        self.after = Look(before.root)
        self.overwritten: list[str] = []
        self.has_lost = False

    def compare(self, has_just_ended: bool) -> Checkout:
        before, checkout = self._before, self._checkout
        if not before.repository or (self._has_repository and is_checkout(before.root)):
            self.after = self._look_again()
        checkout.repository, checkout.git_folder = before.repository, before.git_folder
        checkout.head, checkout.head_commit = before.head, before.head_commit
        committed = {}
        if self._has_repository:
            committed = self._compare_index()
            self._compare_refs(has_just_ended)
            self._compare_markers()
        self._compare_files(committed)
        self._note_missing()
        return checkout

    def _look_again(self) -> Look:
        """A command may leave the checkout such that git refuses it. The held files still count."""
        try:
            return look_at(self._before.root, self._clock)
        except UndoError:
            self._has_repository = False
            return Look(self._before.root)

    def _compare_index(self) -> dict[str, list[str]]:
        """Returns the mode and blob, in the old index, of each file that may have changed."""
        before, after = self._before, self.after
        if before.index == after.index:
            return after.edited
        old = self._git.with_index(self._store.copy_path(before.index or "none")).index_lines()
        new = set()
        if after.git_folder:
            new = self._git.with_index(os.path.join(after.git_folder, "index")).index_lines()
        paths = {line.partition("\t")[2] for line in old ^ new}
        paths |= set(before.intents) ^ set(after.intents)
        lines = staged_by_path(old, paths | after.entries.keys(), before.intents)
        self._checkout.staged = {path: lines[path] for path in paths}
        lost = [path for path in paths if path in before.staged or len(lines[path]) > 1]
        if lost:
            self._lose(lost)
            self._checkout.packs = [before.pack] if before.pack else []
        return {
            path: each[0][:2] if each and each[0][3] not in "Ss" else []
            for path, each in lines.items()
            if not each or each[0][0] != SUBMODULE_MODE
        }

    def _compare_files(self, committed: dict[str, list[str]]) -> None:
        before, after = self._before, self.after
        paths = before.entries.keys() | after.entries.keys() | committed.keys()
        inner = tuple(f"{path}/" for path in before.nested if is_checkout(f"{before.root}/{path}"))
        paths = {path for path in paths - set(before.uncovered) if not f"{path}/".startswith(inner)}
        found = {**survey(before.root, paths - after.entries.keys()), **after.entries}
        unheld = set(before.unheld).union(self._older_folders())
        changed = {}
        for path in paths:
            wanted = before.entries.get(path) or _from_git(committed.get(path))
            is_known = (
                wanted.kind != ABSENT or path in before.entries or not is_at_or_below(path, unheld)
            )
            # A worktree that is made again starts with files that had been deleted from it.
            is_in_doubt = self._has_repository and not after.git_folder
            if is_known and (is_in_doubt or not self._is_same(path, wanted, found[path])):
                changed[path] = wanted
        self._checkout.entries = self._with_folders(changed)

        optional = set(before.optional)
        held = [path for path, each in changed.items() if each.copy or each.target]
        self._lose(
            [path for path in held if not self._is_same(path, changed[path], found[path])], optional
        )
        # A committed file that git itself has replaced, as on a switch, is no loss.
        dirty = after.entries if after.git_folder else changed
        self._lose([path for path, each in changed.items() if each.blob and path in dirty], dirty)

    def _older_folders(self) -> list[str]:
        """Git does not list an empty folder, so one that the snapshot lacks may still be old."""
        since = self._outcome.snapshot.time
        folders = [path for path, entry in self.after.entries.items() if entry.kind == FOLDER]
        unknown = {
            path: f"{self._before.root}/{path}"
            for path in folders
            if path not in self._before.entries
        }
        return [
            path
            for path, full in unknown.items()
            if not entries_of(full) and os.lstat(full).st_mtime < since
        ]

    def _is_same(self, path: str, wanted: Entry, found: Entry) -> bool:
        if wanted.blob or wanted.kind != found.kind or wanted.target != found.target:
            return False
        if wanted.kind != FILE or wanted.copy == found.copy:
            return True
        if (wanted.mode, wanted.size) != (found.mode, found.size):
            return False
        full = os.path.join(self._before.root, path)
        return os.access(full, os.R_OK) and has_same_bytes(full, self._store.copy_path(wanted.copy))

    def _with_folders(self, changed: dict[str, Entry]) -> dict[str, Entry]:
        """Whatever was there had folders above it, even if only git knew of them."""
        entries = dict(changed)
        for path in [path for path, entry in changed.items() if entry.kind != ABSENT]:
            while path := path.rpartition("/")[0]:
                known = self._before.entries.get(path)
                entries[path] = known if known and known.kind == FOLDER else Entry(FOLDER)
        return entries

    def _lose(self, paths: list[str], not_work: Container[str] = ()) -> None:
        outcome, before = self._outcome, self._before
        for path in paths:
            name = outcome.snapshot.shown(before, path)
            self.has_lost = True
            self.overwritten.append(name)
            if path not in not_work:
                outcome.files.append(name)
                outcome.size += before.entries.get(path, Entry(ABSENT)).size

    def _compare_refs(self, has_just_ended: bool) -> None:
        before, after, checkout = self._before, self.after, self._checkout
        checkout.moves_head, checkout.head_after = before.head != after.head, after.head
        tips = (
            [before.head_commit]
            if checkout.moves_head and before.head == before.head_commit
            else []
        )
        now: dict[str, str] = {}
        if before.refs is not None:
            after.repository = before.repository
            read_refs(after, self._store, self._clock)
            now = after.refs or {}
            names = {name for name, _ in before.refs.items() ^ now.items()}
            names -= set(self._outcome.snapshot.foreign_refs)
            checkout.refs = {name: before.refs.get(name, "") for name in names}
            self.has_lost |= not names <= now.keys()
            tips += filter(None, checkout.refs.values())
            sections = {f"branch.{name.removeprefix(BRANCHES)}" for name in names}
            checkout.settings = [
                each for each in before.settings if each[0].rpartition(".")[0] in sections
            ]
        if has_just_ended:
            checkout.refs_after = {name: now.get(name, "") for name in checkout.refs}
            checkout.refs_after["HEAD"] = after.head_commit
        self._hold_history(tips)

    def _hold_history(self, tips: list[str]) -> None:
        """Pack the commits and stashes that nothing in the repository holds any more."""
        before, after, checkout = self._before, self.after, self._checkout
        old, new = ({commit for commit, _ in look.stashes} for look in (before, after))
        if old != new:
            checkout.stashes, checkout.touched_stashes = before.stashes, sorted(old ^ new)
        holders = ["--branches", "--tags", "--remotes", *filter(None, [after.head_commit])]
        listed = self._git.ask("rev-list", *tips, "--not", *holders, "--") if tips else ""
        if listed == "" and old <= new:
            return
        self.has_lost = True
        self._outcome.stashes += len(old - new)
        checkout.packs = [before.pack] if before.pack else []
        if listed is None:  # Git has pruned them already.
            self._outcome.missing += [] if before.pack else ["commits that git has pruned"]
        elif commits := listed.split():
            self._outcome.commits += len(commits)
            checkout.packs.append(f"pack-{os.urandom(8).hex()}")
            revisions = self._git.alone(commits)
            self._store.add_copy(checkout.packs[-1], lambda file: self._git.pack(revisions, file))

    def _compare_markers(self) -> None:
        before, after = self._before, self.after
        if before.markers != after.markers:
            names = {*before.markers, *after.markers}
            self._checkout.markers = {name: before.markers.get(name) for name in names}
            # A commit ends a merge too, and loses nothing.
            self.has_lost |= not after.markers and before.head_commit == after.head_commit

    def _note_missing(self) -> None:
        before, snapshot = self._before, self._outcome.snapshot
        checkouts = {look.root for look in snapshot.looks}
        paths = set(before.uncovered) - {""}
        for path in set(before.unheld) - before.entries.keys() - self._checkout.entries.keys():
            full = os.path.normpath(os.path.join(before.root, path))
            is_by_product = path.endswith((*BY_PRODUCTS, "__pycache__"))
            if not (os.path.lexists(full) or is_by_product or full in checkouts):
                paths.add(path)
        names = [snapshot.shown(before, path) for path in paths]
        if before.repository and not self._has_repository and not self._is_history_held():
            names.append(snapshot.shown(before, before.repository))
        self._outcome.missing += sorted(names)

    def _is_history_held(self) -> bool:
        """As plain files, by a checkout around this one."""
        head = os.path.join(self._before.repository, "HEAD")
        return any(
            os.path.relpath(head, look.root).replace(os.sep, "/") in look.entries
            for look in self._outcome.snapshot.looks
        )


def _from_git(in_index: list[str] | None) -> Entry:
    if not in_index:
        return Entry(ABSENT)
    mode, blob = in_index
    return (
        Entry(LINK, blob=blob) if mode == _LINK_MODE else Entry(FILE, int(mode[-3:], 8), blob=blob)
    )
