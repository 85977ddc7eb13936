"""Reads a session's transcript from its end, so that the cost does not grow with its size."""

from __future__ import annotations

import os

from runtime import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

MOST_BYTES = 16_000_000
_FIRST_BLOCK = 65_536


def size_of(path: str) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0


def records_backwards(
    path: str, words: tuple[bytes, ...], since: int = 0
) -> Iterator[dict[str, Any]]:
    """The main conversation's records after byte `since` that hold one of `words`, latest first."""
    for line in _lines_backwards(path, since):
        if any(word in line for word in words):
            try:
                record = fast.loads(line.decode(errors="replace"))
            except (ValueError, RecursionError):
                continue  # Half written.
            if isinstance(record, dict) and not record.get("isSidechain"):
                yield record


def _lines_backwards(path: str, since: int) -> Iterator[bytes]:
    end = size_of(path)
    if not end:
        return
    floor, block, partial = max(since, end - MOST_BYTES), _FIRST_BLOCK, b""
    with open(path, "rb") as file:
        while end > floor:
            start = file.seek(max(floor, end - block))
            partial, *lines = (file.read(end - start) + partial).split(b"\n")
            yield from reversed(lines)
            end, block = start, block * 2
    yield partial


def end_of_last_line(path: str) -> int:
    """Where a later read should resume, so that a half-written record is read again."""
    return size_of(path) - len(next(_lines_backwards(path, 0), b""))


def message_of(record: dict[str, Any]) -> dict[str, Any]:
    message = record.get("message")
    is_message = record.get("type") in ("user", "assistant") and isinstance(message, dict)
    return message if is_message and message else {}


def blocks_of(record: dict[str, Any]) -> list[dict[str, Any]]:
    content = message_of(record).get("content")
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    blocks = content if isinstance(content, list) else []
    return [block for block in blocks if isinstance(block, dict)]


def text_of(content: Any) -> str:
    """What a content block, or a list of them, says in words. Images say nothing."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        fields = ("text", "thinking", "content")
        return text_of(next((content[field] for field in fields if field in content), ""))
    return content if isinstance(content, str) else ""


def is_compaction(record: dict[str, Any]) -> bool:
    return record.get("type") == "system" and record.get("subtype") == "compact_boundary"
