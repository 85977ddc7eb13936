"""Merges an edit with a new version of its file, and marks clashes as Copier does."""

import os
import re
import tempfile
from pathlib import Path

from ccsetup.base import files, git
from ccsetup.base.files import File

_LABELS = ("-L", "before updating", "-L", "last update", "-L", "after updating")
_CLASH = re.compile(
    rb"^<{7} before updating\n(?P<mine>.*?)^={7}\n(?P<theirs>.*?)^>{7} after updating\n",
    re.DOTALL | re.MULTILINE,
)
_MERGED_STATUSES = range(128)  # git merge-file exits with the number of clashes.
# With no repository and no configuration, nobody's conflict style takes part.
_ALONE = {"GIT_DIR": os.devnull, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def can_merge(data: bytes) -> bool:
    is_text = b"\0" not in data and data.decode(errors="ignore").encode() == data
    return is_text and not has_markers(data)


def merge(mine: bytes, base: bytes, theirs: bytes) -> bytes:
    sides = {"mine": File(mine), "base": File(base), "theirs": File(theirs)}
    command = ("merge-file", "--stdout", *_LABELS, *sides)
    with tempfile.TemporaryDirectory() as scratch:
        files.write_folder(Path(scratch), sides)
        return git.output(Path(scratch), *command, env=_ALONE, statuses=_MERGED_STATUSES)


def has_markers(data: bytes) -> bool:
    return _CLASH.search(files.plain(data)) is not None


def settled(merged: bytes, side: str) -> bytes:
    """With only `side`, mine or theirs, of each clash."""
    return _CLASH.sub(lambda clash: clash[side], merged)


def describe_clashes(merged: bytes) -> str:
    described = []
    for clash in _CLASH.finditer(merged):
        line = merged.count(b"\n", 0, clash.start()) + 1
        described.append(f"line {line}:\n{clash[0].decode().rstrip()}")
    return "\n".join(described)
