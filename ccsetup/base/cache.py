"""The per-user cache. All of it can be deleted, and processes may share it."""

import hashlib
import os
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from ccsetup.base.errors import UserError
from runtime.state import prune

_WAIT_SECONDS = 120
_MOST_RESULTS = 200
_T = TypeVar("_T")


def root() -> Path:
    return Path(os.environ.get("CCSETUP_CACHE_DIR") or user_cache_path("ccsetup")).absolute()


def place(kind: str, key: object) -> Path:
    (root() / kind).mkdir(parents=True, exist_ok=True)
    return root() / kind / hashlib.sha256(ascii(key).encode()).hexdigest()[:24]


@contextmanager
def lock(subject: Path) -> Iterator[None]:
    try:
        with FileLock(place("locks", os.path.realpath(subject)), timeout=_WAIT_SECONDS):
            yield
    except Timeout:
        raise UserError(f"Another ccsetup is busy with {subject}. Run this when it ends.") from None


def remembered(key: object, work: Callable[[], _T]) -> _T:
    """The result of `work`, which is done once for all processes."""
    path = place("results-1", key)
    with lock(path):
        try:
            result: _T = pickle.loads(path.read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            result = work()
            path.write_bytes(pickle.dumps(result))
            prune(str(path.parent), _MOST_RESULTS)
    return result
