"""Chooses what to save before a removal whose files are only known once it runs."""

from __future__ import annotations

import os

from ccsetup.engine.losses.checkout import Checkout, Clock
from ccsetup.engine.losses.generated_files import Work
from ccsetup.engine.losses.limits import ROUTINE_BYTES
from ccsetup.engine.losses.loss import CannotTell

MOST_FILES = 1000


def exposed_work(root: str) -> list[str]:
    """The checkout's changed, untracked and ignored files: the smallest, as many as are cheap."""
    checkout = Checkout(root, root, Clock())
    try:
        edited = [change.path for change in checkout.changes([]) if change.is_edited]
        paths = Work(checkout).under([*edited, *checkout.files("--others", "--directory")])
    except CannotTell:
        return []
    sizes = {path: os.lstat(checkout.path(path)).st_size for path in paths}
    chosen = []
    total = 0
    for path in sorted(paths, key=sizes.__getitem__)[:MOST_FILES]:
        total += sizes[path]
        if total <= ROUTINE_BYTES:
            chosen.append(path)
    return chosen
