"""Copilot CLI's record of a session, read as Claude Code's."""

from __future__ import annotations

import os

from ccsetup.engine.api import output
from ccsetup.engine.system import fast, jsonl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

_USAGE = "session.usage_record"
_CONVERSATION = "conversation-agent"  # Other requests make titles and summaries.
_STATUS_START = "<shellId: "
_EXIT_CODE = " completed with exit code "


def split_status(text: str) -> tuple[str, str]:
    """A command's output, and the line in which Copilot says how it ended."""
    before, start, rest = text.rpartition(_STATUS_START)
    if start and rest.endswith(">") and "\n" not in rest:
        return before.removesuffix("\n"), start + rest
    return text, ""


def failure_in(status_line: str) -> str:
    """The exit code of a command that failed, and otherwise empty."""
    code = status_line.partition(_EXIT_CODE)[2].removesuffix(">")
    return "" if code == "0" else code


def path_for(session_id: str) -> str:
    """Only Stop's payload names it."""
    home = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
    return os.path.join(home, "session-state", session_id, "events.jsonl")


def records_backwards(path: str, words: tuple[bytes, ...], since: int) -> Iterator[dict[str, Any]]:
    for kind, data in _entries_backwards(path, tuple(_TRANSLATIONS), since):
        record = _TRANSLATIONS[kind](data)
        line = fast.dumps(record).encode()
        if any(word in line for word in words):
            yield record


def window_of(path: str) -> int:
    """How many tokens a request may hold, or 0 before the first one."""
    for _, data in _entries_backwards(path, (_USAGE,), 0):
        if size := _conversation_usage(data).get("maxPromptTokens"):
            return int(size)
    return 0


def _entries_backwards(
    path: str, kinds: tuple[str, ...], since: int
) -> Iterator[tuple[str, dict[str, Any]]]:
    words = tuple(f'"{kind}"'.encode() for kind in kinds)
    for entry in jsonl.objects_backwards(path, words, since):
        is_subagents = bool(entry.get("agentId"))
        if entry.get("type") in kinds and isinstance(entry.get("data"), dict) and not is_subagents:
            yield entry["type"], entry["data"]


def _conversation_usage(data: dict[str, Any]) -> dict[str, Any]:
    usage: dict[str, Any] = data.get("usage") or {}
    return usage if usage.get("interactionType", _CONVERSATION) == _CONVERSATION else {}


def _usage(data: dict[str, Any]) -> dict[str, Any]:
    tokens = _conversation_usage(data).get("inputTokens", 0)  # It counts the cached ones too.
    return {"type": "assistant", "message": {"usage": {"input_tokens": tokens}}}


def _prompt(data: dict[str, Any]) -> dict[str, Any]:
    return {"type": "user", "message": {"content": data.get("content", "")}}


def _answer(data: dict[str, Any]) -> dict[str, Any]:
    blocks = [{"type": "text", "text": data.get("content", "")}]
    for request in data.get("toolRequests") or []:
        if request.get("name") in ("bash", "powershell"):
            use = {
                "id": request.get("toolCallId"),
                "name": "Bash",
                "input": request.get("arguments"),
            }
            blocks.append({"type": "tool_use", **use})
    return {"type": "assistant", "message": {"content": blocks}}


def _result(data: dict[str, Any]) -> dict[str, Any]:
    text, status_line = split_status(output.text_of(data.get("result")))
    block = {
        "type": "tool_result",
        "tool_use_id": data.get("toolCallId"),
        "content": text,
        "is_error": bool(failure_in(status_line)) or not data.get("success"),
    }
    return {"type": "user", "message": {"content": [block]}}


def _compaction(data: dict[str, Any]) -> dict[str, Any]:
    if not data.get("success"):
        return {}
    counts = {"postTokens": data.get("postCompactionTokens")}
    return {"type": "system", "subtype": "compact_boundary", "compactMetadata": counts}


_TRANSLATIONS: dict[str, Callable[[dict[str, Any]], dict[str, Any]]] = {
    _USAGE: _usage,
    "user.message": _prompt,
    "assistant.message": _answer,
    "tool.execution_complete": _result,
    "session.compaction_complete": _compaction,
}
