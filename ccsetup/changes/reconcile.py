"""Decides, file by file, between what was installed, what is on disk and what is wanted."""

from collections.abc import Callable, Mapping
from pathlib import Path

from ccsetup.base import files
from ccsetup.base.files import File
from ccsetup.changes import merging
from ccsetup.changes.plan import Plan

MINE = "mine"
THEIRS = "theirs"


def reconcile(
    plan: Plan,
    place: Callable[[str], Path],
    old: Mapping[str, File],
    new: Mapping[str, File],
    choice: str | None,
) -> None:
    """Add the move from `old` to `new` to the plan. `choice` is mine, theirs or markers."""
    for name in {**new, **old}:
        _reconcile_file(plan, place(name), old.get(name), new.get(name), choice)


def _reconcile_file(
    plan: Plan, path: Path, old: File | None, new: File | None, choice: str | None
) -> None:
    found = files.read(path)
    if found is None:
        plan.put(path, new)
        return
    mine, base, wanted = files.plain(found), _content(old), _content(new)
    if mine == wanted:
        plan.put(path, File(found, executable=_became_executable(old, new)))
        return
    if mine == base:
        plan.put(path, new)
    elif base == wanted:
        plan.kept.append(path)
    elif mine and base and wanted and all(map(merging.can_merge, (mine, base, wanted))):
        _put_merged(plan, path, merging.merge(mine, base, wanted), wanted, choice)
    else:
        _whole_file_clash(plan, path, mine, new, choice)


def _became_executable(old: File | None, new: File | None) -> bool:
    return bool(old and new and new.executable and not old.executable)


def _content(file: File | None) -> bytes | None:
    return None if file is None else files.plain(file.data)


def _put_merged(plan: Plan, path: Path, merged: bytes, wanted: bytes, choice: str | None) -> None:
    if choice and choice in (MINE, THEIRS):
        merged = merging.settled(merged, choice)
    elif merging.has_markers(merged):
        plan.conflicts[path] = merging.describe_clashes(merged)
    plan.put(path, File(merged))
    if merged != wanted:
        plan.kept.append(path)


def _whole_file_clash(
    plan: Plan, path: Path, mine: bytes, wanted: File | None, choice: str | None
) -> None:
    if choice == THEIRS:
        plan.put(path, wanted)
    elif choice == MINE:
        plan.kept.append(path)
    elif wanted is None:
        plan.conflicts[path] = "It was edited here, and the new version has no such file."
    elif merging.has_markers(mine):
        plan.conflicts[path] = "It still has conflict markers from an earlier update."
    else:
        plan.conflicts[path] = "It is not the template's file, or not UTF-8, and cannot be merged."
