"""Has Claude save its state before the context fills. It never clears, and never blocks."""

from __future__ import annotations

import os

from runtime import Event, Result, add_context, fast, transcript
from runtime.levels import user_claude_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_KEY = "context-watch"
_CHARACTERS_PER_TOKEN = 4
# It speaks again once the context has grown by this share of the threshold.
_GROWTH = 0.25
_USAGE_FIELDS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_COMPACTION = b'"compact_boundary"'

_REMINDER = """\
[CONTEXT-WATCH] This conversation holds about {tokens:,} tokens, past the {threshold:,} at which \
this project saves its state. The project's practice is that, before answering, Claude saves in \
the auto-memory folder ({folder}), with a line for each file in MEMORY.md:
- work in flight: branch, files, PR and issue numbers
- decisions, and why they were made
- non-obvious bugs and their fixes
- blockers and open questions
- verification status: what has been tested, and what has not
- the user's feedback
Claude then answers, tells the user how many files were saved, and suggests that they run /clear."""


class _Reminder:
    """When Claude was last reminded. Its attributes are the stored fields."""

    def __init__(self, tokens: int, size: int) -> None:
        self.tokens = tokens
        self.size = size  # Of the transcript, in bytes.


def user_prompt_submit(event: Event) -> Result | None:
    threshold = event.options["threshold"]
    tokens = context_tokens(event.transcript_path)
    last = _last_reminder(event)
    if tokens <= threshold:
        if last:
            event.session_store.set(_KEY, None)
        return None
    if last and not _is_due_again(last, tokens, event):
        return None
    reminder = _Reminder(tokens, transcript.size_of(event.transcript_path))
    event.session_store.set(_KEY, vars(reminder))
    event.log(f"reminded at {tokens:,} tokens")
    folder = _memory_folder(event)
    return add_context(_REMINDER.format(tokens=tokens, threshold=threshold, folder=folder))


def _last_reminder(event: Event) -> _Reminder | None:
    stored = event.session_store.get(_KEY)
    try:
        return _Reminder(stored["tokens"], stored["size"])
    except (TypeError, KeyError):
        return None


def _is_due_again(last: _Reminder, tokens: int, event: Event) -> bool:
    if tokens >= last.tokens + event.options["threshold"] * _GROWTH:
        return True
    later = transcript.records_backwards(event.transcript_path, (_COMPACTION,), since=last.size)
    return any(map(transcript.is_compaction, later))


def context_tokens(path: str) -> int:
    for record in transcript.records_backwards(path, (b'"usage"', _COMPACTION)):
        if transcript.is_compaction(record):  # Any usage before this is stale.
            return _total(record.get("compactMetadata"), ("postTokens",)) or _estimate(path)
        if record.get("type") != "assistant" or transcript.is_synthetic(record):
            continue
        usage = transcript.message_of(record).get("usage")
        if tokens := _total(usage, _USAGE_FIELDS):
            return tokens
    return _estimate(path)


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


def _memory_folder(event: Event) -> str:
    project = os.path.join(event.project_dir, ".claude")
    for path in (
        os.path.join(project, "settings.local.json"),
        os.path.join(project, "settings.json"),
        os.path.join(user_claude_dir(), "settings.json"),
    ):
        try:
            return os.path.expanduser(str(fast.read_json(path)["autoMemoryDirectory"]))
        except (OSError, ValueError, LookupError, TypeError):
            continue
    return os.path.join(os.path.dirname(event.transcript_path), "memory")
