"""Reads a file of JSON lines from its end, so that the cost does not grow with its size."""

from __future__ import annotations

import os

from ccsetup.engine.system import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

MOST_BYTES = 16_000_000
_FIRST_BLOCK = 65_536


def size_of(path: str) -> int:
    if not os.path.isfile(path):
        return 0
    return os.path.getsize(path)


def objects_backwards(path: str, words: tuple[bytes, ...], since: int) -> Iterator[dict[str, Any]]:
    """Those after byte `since` that hold one of `words`, latest first."""
    for line in _lines_backwards(path, since):
        if not any(word in line for word in words):
            continue
        try:
            record = fast.loads(line.decode(errors="replace"))
        except (ValueError, RecursionError):
            continue  # Half written.
        if isinstance(record, dict):
            yield record


def _lines_backwards(path: str, since: int) -> Iterator[bytes]:
    end = size_of(path)
    if not end:
        return
    floor = max(since, end - MOST_BYTES)
    block_size = _FIRST_BLOCK
    partial = b""  # The end of a line that begins in an earlier block.
    with open(path, "rb") as file:
        while end > floor:
            start = file.seek(max(floor, end - block_size))
            block = file.read(end - start) + partial
            partial, *lines = block.split(b"\n")
            yield from reversed(lines)
            end = start
            block_size *= 2
    yield partial


def end_of_last_line(path: str) -> int:
    """Where a later read should resume, so that a half-written record is read again."""
    size = size_of(path)
    unfinished = next(_lines_backwards(path, 0), b"")
    return size - len(unfinished)
