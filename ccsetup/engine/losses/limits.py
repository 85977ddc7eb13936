"""How much is looked at, how much is saved, and how much goes without a word."""

from __future__ import annotations

import os

from ccsetup.engine.losses.loss import Loss

LOOK_SECONDS = 5  # For a whole command line.

# The most that one save holds.
MOST_FILES = 10_000
MOST_BYTES = 200_000_000

# A removal of up to this much is routine.
ROUTINE_FILES = 20
ROUTINE_BYTES = 10_000_000


def lost_bytes(loss: Loss) -> int:
    paths = (os.path.join(loss.root, path) for path in loss.lost_files)
    return sum(os.lstat(path).st_size for path in paths if os.path.lexists(path))


def is_routine(loss: Loss) -> bool:
    """Whether a removal is too small to speak of. One whose targets are not known is."""
    if loss.is_past_limits or len(loss.lost_files) > ROUTINE_FILES:
        return False
    return lost_bytes(loss) <= ROUTINE_BYTES
