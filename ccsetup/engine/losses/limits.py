"""How much is looked at, how much is saved, and how much goes without a word."""

from __future__ import annotations

import os

from ccsetup.engine.losses.loss import Loss

LOOK_SECONDS = 5  # For the prediction of a whole command line.
# The most that one snapshot holds.
MOST_FILES = 10_000
MOST_BYTES = 200_000_000
# A loss of up to this much is routine.
ROUTINE_FILES = 20
ROUTINE_BYTES = 10_000_000


def is_routine(loss: Loss) -> bool:
    """Whether a removal is too small to speak of. One whose targets are not known is."""
    if loss.is_past_limits or len(loss.files) > ROUTINE_FILES:
        return False
    paths = filter(os.path.lexists, (os.path.join(loss.root, path) for path in loss.files))
    return sum(os.lstat(path).st_size for path in paths) <= ROUTINE_BYTES
