"""Reads the records of a session's transcript."""

from __future__ import annotations

import os

from ccsetup.engine.system import jsonl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_TEXT_FIELDS = ("text", "thinking", "content")


def records_backwards(
    path: str, words: tuple[bytes, ...], since: int = 0
) -> Iterator[dict[str, Any]]:
    """The main conversation's records after byte `since` that hold one of `words`, latest first."""
    if os.path.basename(path) == "events.jsonl":  # Claude Code names one after its session.
        from ccsetup.engine.api import copilot_transcript

        return copilot_transcript.records_backwards(path, words, since)
    records = jsonl.objects_backwards(path, words, since)
    return (record for record in records if not record.get("isSidechain"))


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
