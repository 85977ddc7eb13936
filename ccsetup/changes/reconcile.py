"""Decides, file by file, between what was installed, what is on disk and what is wanted."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ccsetup.base import files
from ccsetup.base.files import File
from ccsetup.changes import merging, patches
from ccsetup.changes.plan import Plan

MINE = "mine"
THEIRS = "theirs"
DISCARD = "discard"  # What --force means: take theirs, and keep no patch.


@dataclass(frozen=True)
class Reconciler:
    """Plans the move from the files `old` to `new`. `choice` says how to settle conflicts."""

    plan: Plan
    place: Callable[[str], Path]
    old: Mapping[str, File]
    new: Mapping[str, File]
    choice: str | None

    def reconcile(self) -> None:
        for name in {**self.new, **self.old}:
            self._reconcile_file(name)

    def set_edit_aside(self, name: str) -> None:
        """Take the new version's file, or its absence, and keep the edit as a patch."""
        path = self.place(name)
        if self.choice != DISCARD:
            base, mine = _content(self.old.get(name)), files.plain(files.read(path) or b"")
            patch = self.place(patches.patch_name(name))
            patches.keep_edit(self.plan, patch, path, base or b"", mine)
        self.plan.put(path, self.new.get(name))
        if path in self.plan.kept:
            self.plan.kept.remove(path)

    def _reconcile_file(self, name: str) -> None:
        plan, path = self.plan, self.place(name)
        old, new = self.old.get(name), self.new.get(name)
        found = files.read(path)
        if found is None:
            plan.put(path, new)
            return
        mine, base, wanted = files.plain(found), _content(old), _content(new)
        if mine == wanted:
            plan.put(path, File(found, executable=_became_executable(old, new)))
        elif mine == base:
            plan.put(path, new)
        elif base == wanted:
            plan.kept.append(path)
        elif mine and base and wanted and all(map(merging.can_merge, (mine, base, wanted))):
            self._put_merged(path, merging.merge(mine, base, wanted), wanted)
        else:
            self._settle_whole_file(name, mine)

    def _put_merged(self, path: Path, merged: bytes, wanted: bytes) -> None:
        if self.choice in (MINE, THEIRS, DISCARD):
            merged = merging.settled(merged, MINE if self.choice == MINE else THEIRS)
        elif merging.has_markers(merged):
            self.plan.conflicts[path] = merging.describe_clashes(merged)
        self.plan.put(path, File(merged))
        if merged != wanted:
            self.plan.kept.append(path)

    def _settle_whole_file(self, name: str, mine: bytes) -> None:
        path = self.place(name)
        # Left in place, a dropped file would be dead, and another engine would fit no script.
        cannot_stay = name not in self.new or name.endswith("/engine.zip")
        if self.choice in (THEIRS, DISCARD) or (self.choice and cannot_stay):
            self.set_edit_aside(name)
        elif self.choice == MINE:
            self.plan.kept.append(path)
        elif cannot_stay:
            change = "replaces" if name in self.new else "has no such file, so it removes"
            patch = self.plan.name(self.place(patches.patch_name(name)))
            self.plan.conflicts[path] = (
                f"It was edited here. The new version {change} it.\n"
                f"Any --conflict choice keeps your edit as {patch}."
            )
        elif merging.has_markers(mine):
            self.plan.conflicts[path] = "It still has conflict markers from an earlier update."
        else:
            self.plan.conflicts[path] = (
                "This file cannot be merged, because it is not the template's or is not UTF-8."
            )


def _became_executable(old: File | None, new: File | None) -> bool:
    return bool(old and new and new.executable and not old.executable)


def _content(file: File | None) -> bytes | None:
    return None if file is None else files.plain(file.data)
