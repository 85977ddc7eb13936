"""Keeps the work on one output bounded: past MOST_BYTES, only its two ends are read."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO

MOST_BYTES = 16_000_000
UNREAD_MARK = "[ccsetup read only the two ends of this output"
_ROOM_FOR_MARK = 2000
_HALF = (MOST_BYTES - _ROOM_FOR_MARK) // 2


def read_text(file: IO[bytes]) -> str:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    if size <= MOST_BYTES:
        return file.read().decode(errors="replace")
    start = file.read(_HALF).decode(errors="replace")
    file.seek(-_HALF, os.SEEK_END)
    end = file.read().decode(errors="replace")
    return _joined(start, end, size)


def two_ends(text: str) -> str:
    if len(text) <= MOST_BYTES:
        return text
    return _joined(text[:_HALF], text[-_HALF:], len(text))


def _joined(start: str, end: str, size: int) -> str:
    # Cut at line ends where there are some: half a secret would not be recognised.
    start = start.rpartition("\n")[0] or start
    end = end.partition("\n")[2] or end
    return f"{start}\n{UNREAD_MARK}, which has {size:,} bytes]\n{end}"
