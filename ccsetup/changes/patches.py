"""Keeps an edit that an update cannot carry over, as a patch file in the repository."""

from pathlib import Path

from ccsetup.changes.plan import Plan, diff_bytes

FOLDER = ".claude/ccsetup-edits/"
_OUR_FOLDERS = ("template/", ".claude/", "hooks/ccsetup/")


def patch_name(name: str) -> str:
    """Where the edit of the file `name` is kept."""
    for folder in _OUR_FOLDERS:
        name = name.removeprefix(folder)
    return f"{FOLDER}{name}.patch"


def keep_edit(plan: Plan, patch: Path, path: Path, before: bytes, edited: bytes) -> None:
    """Plan the patch before the change to `path`, so that a kill between them loses nothing."""
    earlier = plan.content(patch) or b""
    edit = diff_bytes(plan.name(path), before, edited)
    if edit not in earlier:
        plan.put(patch, earlier + edit)
    plan.patches[path] = patch
