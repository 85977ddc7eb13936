"""Decides, file by file, between what was installed, what is on disk and what is wanted."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from ccsetup.base import files
from ccsetup.base.files import File
from ccsetup.changes.plan import Plan

MARKER_LABELS = ("before updating", "last update", "after updating")  # Copier's own.
_CLASH = re.compile(
    rb"^<{7} before updating\n(?P<mine>.*?)^={7}\n(?P<theirs>.*?)^>{7} after updating\n",
    re.DOTALL | re.MULTILINE,
)
Merge = Callable[[dict[str, bytes]], dict[str, bytes]]


def has_markers(data: bytes) -> bool:
    return _CLASH.search(files.plain(data)) is not None


def reconcile(
    plan: Plan,
    place: Callable[[str], Path],
    old: Mapping[str, File],
    new: Mapping[str, File],
    merge: Merge,
    choice: str | None,
) -> None:
    """Add the move from `old` to `new` to the plan. `choice` is mine, theirs or markers."""
    both_changed: dict[str, bytes] = {}
    for name in {**new, **old}:
        found = files.read(place(name))
        base, wanted = (
            files.plain(side[name].data) if name in side else None for side in (old, new)
        )
        mine = None if found is None else files.plain(found)
        if mine == wanted:
            continue
        if mine in (None, base):
            plan.put(place(name), new.get(name))
        elif base == wanted:
            plan.kept.append(place(name))
        elif mine and base and wanted and _can_merge(mine, base, wanted):
            both_changed[name] = mine
        else:
            _whole_file_clash(plan, place(name), mine or b"", new.get(name), choice)
    for name, merged in merge(both_changed).items() if both_changed else ():
        if choice in ("mine", "theirs"):
            merged = _CLASH.sub(rb"\g<%s>" % str(choice).encode(), merged)
        elif has_markers(merged):
            plan.conflicts[place(name)] = _clashes(merged)
        plan.put(place(name), File(merged))
        if merged != files.plain(new[name].data):
            plan.kept.append(place(name))


def _can_merge(*sides: bytes) -> bool:
    """Copier drops whatever is not UTF-8 text from a merge."""
    is_text = all(b"\0" not in s and s.decode(errors="ignore").encode() == s for s in sides)
    return is_text and not any(map(has_markers, sides))


def _whole_file_clash(
    plan: Plan, path: Path, mine: bytes, wanted: File | None, choice: str | None
) -> None:
    if choice == "theirs":
        plan.put(path, wanted)
    elif choice == "mine":
        plan.kept.append(path)
    elif wanted is None:
        plan.conflicts[path] = "It was edited here, and the new version has no such file."
    elif has_markers(mine):
        plan.conflicts[path] = "It still has conflict markers from an earlier update."
    else:
        plan.conflicts[path] = "It is not the template's file, or not UTF-8, and cannot be merged."


def _clashes(merged: bytes) -> str:
    return "\n".join(
        "line {}:\n{}".format(merged.count(b"\n", 0, clash.start()) + 1, clash[0].decode().rstrip())
        for clash in _CLASH.finditer(merged)
    )
