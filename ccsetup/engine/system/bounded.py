"""Keeps the work on one output bounded: past MOST_BYTES, only its two ends are read."""

from __future__ import annotations

import os

from ccsetup.engine.system.fast import open_regular

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO

MOST_BYTES = 16_000_000
UNREAD_MARK = "[ccsetup read only the two ends of this output"
_ROOM_FOR_MARK = 2000
_HALF = (MOST_BYTES - _ROOM_FOR_MARK) // 2


def read_file(path: str) -> str:
    """Raises OSError for anything but a regular file."""
    with open_regular(path) as file:
        return read_text(file)


def read_text(file: IO[bytes]) -> str:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    if size <= MOST_BYTES:
        return file.read().decode(errors="replace")
    return _read_ends(file, size).decode(errors="replace")


def two_ends(text: str) -> str:
    if len(text) <= MOST_BYTES:
        return text
    start = text[:_HALF].encode(errors="replace")
    end = text[-_HALF:].encode(errors="replace")
    return _joined(start, end, len(text)).decode()


def _read_ends(file: IO[bytes], size: int) -> bytes:
    """Joined as bytes, since one emoji makes every copy of a text four times as large."""
    start = file.read(_HALF)
    file.seek(-_HALF, os.SEEK_END)
    return _joined(start, file.read(), size)


def _joined(start: bytes, end: bytes, size: int) -> bytes:
    # Cut at line ends where there are some: half a secret would not be recognised.
    start = start.rpartition(b"\n")[0] or start
    end = end.partition(b"\n")[2] or end
    mark = f"{UNREAD_MARK}, which has {size:,} bytes]"
    return b"\n".join([start, mark.encode(), end])
