"""Has Claude save its state before the context fills. It never clears, and never blocks."""

from __future__ import annotations

import os

from ccsetup.engine.api import transcript
from ccsetup.engine.system import fast
from ccsetup.engine.system.folders import user_claude_dir
from runtime import Event, Result, add_context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_KEY = "context-watch"
_WINDOW_KEY = "context-window"
_USUAL_WINDOW = 200_000
_LARGE_WINDOW = 1_000_000
_SMALLEST_SET_WINDOW = 100_000  # Claude Code ignores a smaller `autoCompactWindow`.
_WINDOW_SHARE = 0.45  # The threshold, unless one is set.
_CHARACTERS_PER_TOKEN = 4
# It speaks again once the context has grown by this share of the threshold.
_GROWTH = 0.25
_USAGE_FIELDS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_COMPACTION = b'"compact_boundary"'


class _Reminder:
    """When Claude was last reminded. Its attributes are the stored fields."""

    def __init__(self, tokens: int, size: int) -> None:
        self.tokens = tokens
        self.size = size  # Of the transcript, in bytes.


def user_prompt_submit(event: Event) -> Result | None:
    return _look(event, context_tokens(event.transcript_path))


def post_tool_batch(event: Event) -> Result | None:
    """One long turn can fill the context, with no prompt to look at it on."""
    if event.payload.get("agent_id"):
        return None  # A subagent has a context of its own, and the parent's transcript.
    _note_window(event)
    return _look(event, context_tokens(event.transcript_path) + _uncounted_tokens(event))


def stop(event: Event) -> None:
    _note_window(event)


def _look(event: Event, tokens: int) -> Result | None:
    threshold = event.options["threshold"] or int(_room(event, tokens) * _WINDOW_SHARE)
    last = _last_reminder(event)
    if tokens <= threshold:
        # During a turn the transcript lags, so a smaller count there shows nothing.
        if last and event.name == "UserPromptSubmit":
            event.session_store.set(_KEY, None)
        return None
    if last and tokens < last.tokens + threshold * _GROWTH and not _is_compacted(last, event):
        return None
    from ccsetup.engine.hooks.context_watch.memory import memory_folder
    from ccsetup.engine.hooks.context_watch.reminder import reminder

    reminded = _Reminder(tokens, transcript.size_of(event.transcript_path))
    event.session_store.set(_KEY, vars(reminded))
    event.log(f"reminded at {tokens:,} tokens")
    folder = memory_folder(event, _settings(event.project_dir))
    return add_context(reminder(event, tokens, threshold, folder))


def _note_window(event: Event) -> None:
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


def _room(event: Event, tokens: int) -> int:
    """The window, or the part of it after which the user has Claude Code compact."""
    room = _window(event, tokens)
    chosen = _settings(event.project_dir).get("autoCompactWindow")
    if by_variable := _number_in("CLAUDE_CODE_AUTO_COMPACT_WINDOW"):
        room = min(room, by_variable)
    elif isinstance(chosen, int) and chosen >= _SMALLEST_SET_WINDOW:
        room = min(room, chosen)
    percent = _number_in("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE") or 100
    return min(room, room * percent // 100)


def _number_in(variable: str) -> int:
    text = os.environ.get(variable, "")
    return int(text) if text.isdecimal() else 0


def _settings(project_dir: str) -> dict[str, Any]:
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


def _uncounted_tokens(event: Event) -> int:
    """This batch's results are in no usage yet. An estimate, so in whole thousands."""
    calls = event.payload.get("tool_calls")
    if not isinstance(calls, list):
        return 0
    responses = [call.get("tool_response") for call in calls if isinstance(call, dict)]
    tokens = len(transcript.text_of(responses)) // _CHARACTERS_PER_TOKEN
    return tokens - tokens % 1000


def _last_reminder(event: Event) -> _Reminder | None:
    stored = event.session_store.get(_KEY)
    try:
        return _Reminder(stored["tokens"], stored["size"])
    except (TypeError, KeyError):
        return None


def _is_compacted(last: _Reminder, event: Event) -> bool:
    later = transcript.records_backwards(event.transcript_path, (_COMPACTION,), since=last.size)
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
