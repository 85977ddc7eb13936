"""Reads a session's transcript from its end, so that the cost does not grow with its size."""

from __future__ import annotations

import os

from ccsetup.engine.system import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

COPILOTS_NAME = "events.jsonl"  # Claude Code names a transcript after its session.
MOST_BYTES = 16_000_000
_FIRST_BLOCK = 65_536
_TEXT_FIELDS = ("text", "thinking", "content")


def size_of(path: str) -> int:
    if not os.path.isfile(path):
        return 0
    return os.path.getsize(path)


def records_backwards(
    path: str, words: tuple[bytes, ...], since: int = 0
) -> Iterator[dict[str, Any]]:
    """The main conversation's records after byte `since` that hold one of `words`, latest first."""
    if os.path.basename(path) == COPILOTS_NAME:
        from ccsetup.engine.dispatch.agents import copilot_transcript

        return copilot_transcript.records_backwards(path, words, since)
    return objects_backwards(path, words, since)


def objects_backwards(path: str, words: tuple[bytes, ...], since: int) -> Iterator[dict[str, Any]]:
    """The same, as they stand in the file."""
    for line in _lines_backwards(path, since):
        if not any(word in line for word in words):
            continue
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


def message_of(record: dict[str, Any]) -> dict[str, Any]:
    message = record.get("message")
    if record.get("type") in ("user", "assistant") and isinstance(message, dict):
        return message
    return {}


def blocks_of(record: dict[str, Any]) -> list[dict[str, Any]]:
    content = message_of(record).get("content")
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    if isinstance(content, list):
        return [block for block in content if isinstance(block, dict)]
    return []


def text_of(content: Any) -> str:
    """What a content block, or a list of them, says in words. Images say nothing."""
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        for field in _TEXT_FIELDS:
            if field in content:
                return text_of(content[field])
    return ""


def is_synthetic(record: dict[str, Any]) -> bool:
    """Whether Claude Code wrote this message itself, in the model's name."""
    return message_of(record).get("model") == "<synthetic>"


def is_compaction(record: dict[str, Any]) -> bool:
    return record.get("type") == "system" and record.get("subtype") == "compact_boundary"
