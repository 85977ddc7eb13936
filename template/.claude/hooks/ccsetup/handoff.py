"""Carries the thread across /clear and compaction, in a short note made from the transcript."""

# Your formatter and linters leave this file alone, so that updates merge with your edits.
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: disable-error-code="import-not-found, import-untyped, no-any-return"
# fmt: off

from __future__ import annotations

import os
import time

from ccsetup.engine.api import transcript
from ccsetup.engine.hooks.handoff.note import (
    PROMPT_BYTES,
    SPEAKERS,
    Note,
    cut,
    key_of,
    load,
    write_note,
)
from runtime import Event, Result, add_context

_PROMPTS_BYTES = 3000
_SHRINK_BYTES = 5
_HEADING = "[HANDOFF] A record of this conversation, from before it was cleared or compacted."


def stop(event: Event) -> None:
    write_note(event, event.session_id, event.transcript_path)
    _claim_process(event)


def pre_compact(event: Event) -> None:
    stop(event)


def session_start(event: Event) -> Result | None:
    session = _session_to_resume(event)
    _claim_process(event)
    if session is None:
        return None
    if session != event.session_id:
        _catch_up(event, session)
    note = load(event, key_of(session))
    if note is None or _is_stale(note, event):
        return None
    if not (note.prompts or note.files or note.summary):
        return None
    event.log(f"gave back {len(note.prompts)} prompts")
    return add_context(_as_text(note))


def _session_to_resume(event: Event) -> str | None:
    source = event.payload.get("source")
    if source == "clear":
        return _cleared_session(event)
    if source == "compact":
        return event.session_id
    return None


def _claim_process(event: Event) -> None:
    """/clear changes the session's id, but not the Claude Code process that it runs in."""
    if process := os.environ.get("CLAUDE_PID"):
        event.project_store.set(f"process {process}", event.session_id)


def _cleared_session(event: Event) -> str | None:
    store = event.project_store
    if process := os.environ.get("CLAUDE_PID"):
        session = store.get(f"process {process}")
        return session if isinstance(session, str) else None
    # With no process to go by, a note is given back only if it cannot be another session's.
    fresh = [note for note in _all_notes(event) if not _is_stale(note, event)]
    if len(fresh) == 1:
        return fresh[0].session
    return None


def _catch_up(event: Event, session: str) -> None:
    """A turn that the user interrupts ends with no Stop, so the note may lack its prompt."""
    path = os.path.join(os.path.dirname(event.transcript_path), f"{session}.jsonl")
    records = transcript.records_backwards(path, SPEAKERS)
    # Not the file's own time, since /clear has just written to it.
    times = (str(each.get("timestamp", "")) for each in records if transcript.message_of(each))
    oldest_fresh = time.gmtime(max(0, time.time() - event.options["max-age"] * 60))
    if next(times, "") >= time.strftime("%Y-%m-%dT%H:%M:%S", oldest_fresh):
        write_note(event, session, path)


def _all_notes(event: Event) -> list[Note]:
    names = event.project_store.file_names()
    notes = [load(event, name) for name in names if name.startswith("handoff-")]
    return [note for note in notes if note]


def _is_stale(note: Note, event: Event) -> bool:
    written = event.project_store.written_at(key_of(note.session))
    most_seconds: float = event.options["max-age"] * 60
    return time.time() - written > most_seconds


def _as_text(note: Note) -> str:
    lines = [
        _HEADING,
        *_labelled("Branch: ", note.branch),
        *_labelled("Files edited: ", ", ".join(note.files)),
        *_request_lines(note),
        *_labelled("Claude's last reply began: ", note.reply),
    ]
    return "\n".join(lines)


def _labelled(label: str, value: str) -> list[str]:
    return [label + value] if value else []


def _request_lines(note: Note) -> list[str]:
    """Long prompts give way first, so that all of them fit."""
    for size in range(PROMPT_BYTES, 0, -_SHRINK_BYTES):
        lines = _labelled("The task, from a compaction summary: ", note.summary)
        lines += [f"An earlier prompt: {cut(prompt, size)}" for prompt in note.earlier]
        listed = "".join(f"\n- {cut(prompt, size)}" for prompt in note.prompts)
        lines += _labelled("The user's prompts, oldest first:", listed)
        if len("\n".join(lines).encode(errors="replace")) <= _PROMPTS_BYTES:
            break
    return lines
