"""Counts the tokens that a conversation holds, and those that it has room for."""

from __future__ import annotations

import os

from ccsetup.engine.api import Event, transcript
from ccsetup.engine.system import fast
from ccsetup.engine.system.folders import user_claude_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_WINDOW_KEY = "context-window"
_USUAL_WINDOW = 200_000
_LARGE_WINDOW = 1_000_000
_INTERACTIVE_WINDOW = 400_000  # In a terminal, Claude Code uses no more unless it is told to.
_SMALLEST_SET_WINDOW = 100_000  # Claude Code ignores a smaller `autoCompactWindow`.
_KEPT_FREE = 33_000  # Claude Code compacts when only this much of the window is left.
_CHARACTERS_PER_TOKEN = 4
_USAGE_FIELDS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_COMPACTION = b'"compact_boundary"'


def note_window(event: Event) -> None:
    """For the next prompt, whose payload lacks it."""
    window = _total(event.payload.get("context_window"), ("context_window_size",))
    if window and window != event.session_store.get(_WINDOW_KEY, _USUAL_WINDOW):
        event.session_store.set(_WINDOW_KEY, window)


def _window(event: Event, tokens: int) -> int:
    window = _total(event.payload.get("context_window"), ("context_window_size",))
    if not window:
        noted = event.session_store.get(_WINDOW_KEY)
        guessed = _USUAL_WINDOW if tokens <= _USUAL_WINDOW else _LARGE_WINDOW
        window = noted if isinstance(noted, int) else guessed
    return window


def room_of(event: Event, tokens: int) -> int:
    """The window, or the part of it after which Claude Code compacts."""
    room = _window(event, tokens)
    chosen = settings_of(event.project_dir).get("autoCompactWindow")
    if by_variable := _number_in("CLAUDE_CODE_AUTO_COMPACT_WINDOW"):
        room = min(room, by_variable)
    elif isinstance(chosen, int) and chosen >= _SMALLEST_SET_WINDOW:
        room = min(room, chosen)
    elif os.environ.get("CLAUDE_CODE_ENTRYPOINT") == "cli" and tokens <= _INTERACTIVE_WINDOW:
        room = min(room, _INTERACTIVE_WINDOW)
    percent = _number_in("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE") or 100
    return min(room, room * percent // 100)


def shortly_before_compaction(room: int) -> int:
    """A size that leaves Claude a tenth of the room in which to save its state."""
    return max(room - _KEPT_FREE - room // 10, room // 2)


def _number_in(variable: str) -> int:
    text = os.environ.get(variable, "")
    return int(text) if text.isdecimal() else 0


def settings_of(project_dir: str) -> dict[str, Any]:
    from_weakest = (
        os.path.join(user_claude_dir(), "settings.json"),
        os.path.join(project_dir, ".claude", "settings.json"),
        os.path.join(project_dir, ".claude", "settings.local.json"),
    )
    settings: dict[str, Any] = {}
    for path in from_weakest:
        try:
            settings.update(fast.read_json(path))
        except (OSError, ValueError, TypeError):
            continue
    return settings


def uncounted_tokens(event: Event) -> int:
    """This batch's results are in no usage yet. An estimate, so in whole thousands."""
    calls = event.payload.get("tool_calls")
    if not isinstance(calls, list):
        return 0
    responses = [call.get("tool_response") for call in calls if isinstance(call, dict)]
    tokens = len(transcript.text_of(responses)) // _CHARACTERS_PER_TOKEN
    return tokens - tokens % 1000


def is_compacted(path: str, since: int) -> bool:
    later = transcript.records_backwards(path, (_COMPACTION,), since)
    return any(map(transcript.is_compaction, later))


def context_tokens(path: str) -> int:
    for record in transcript.records_backwards(path, (b'"usage"', _COMPACTION)):
        if transcript.is_compaction(record):  # Any usage before this is stale.
            return _total(record.get("compactMetadata"), ("postTokens",)) or _estimate(path)
        if record.get("type") != "assistant" or transcript.is_synthetic(record):
            continue
        if tokens := _used_tokens(transcript.message_of(record).get("usage")):
            return tokens
    return _estimate(path)


def _used_tokens(usage: Any) -> int:
    """With an advisor, the usage is a sum over several requests. The model's last one counts."""
    iterations = usage.get("iterations") if isinstance(usage, dict) else None
    if isinstance(iterations, list):
        for iteration in reversed(iterations):
            if isinstance(iteration, dict) and iteration.get("type") == "message":
                return _total(iteration, _USAGE_FIELDS)
    return _total(usage, _USAGE_FIELDS)


def _total(counts: Any, fields: tuple[str, ...]) -> int:
    if not isinstance(counts, dict):
        return 0
    values = map(counts.get, fields)
    return sum(value for value in values if isinstance(value, int))


def _estimate(path: str) -> int:
    characters = 0
    for record in transcript.records_backwards(path, (b'"message"', _COMPACTION)):
        if transcript.is_compaction(record):
            break
        for block in transcript.blocks_of(record):
            characters += len(transcript.text_of(block))
            characters += len(str(block.get("input", "")))
    return characters // _CHARACTERS_PER_TOKEN
