"""Carries the thread across /clear and compaction, in a short note made from the transcript."""

from __future__ import annotations

import os
import time

from ccsetup.engine.api import transcript
from ccsetup.engine.hooks.handoff import requests
from runtime import Event, Result, add_context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_PROMPTS = 30
_PROMPTS_BYTES = 3000
_PROMPT_BYTES = 2400  # A plan is one long prompt.
_REPLY_BYTES = 600
_SUMMARY_BYTES = 900
_SHRINK_BYTES = 5
_MOST_FILES = 20
_PATH_BYTES = 150
_ELLIPSIS = "..."
_EDITORS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
_SPEAKERS = (b'"user"', b'"assistant"', b'"queued_command"')
_HEADING = "[HANDOFF] A record of this conversation, from before it was cleared or compacted."


class _Note:
    """What is kept of one session. Its attributes are the stored fields, in their order."""

    def __init__(self, stored: dict[str, Any]) -> None:
        self.session: str = stored["session"]
        self.read: int = stored.get("read", 0)  # How many bytes of the transcript it covers.
        self.prompts: list[str] = stored.get("prompts", [])  # Oldest first.
        self.files: list[str] = stored.get("files", [])  # Latest first.
        self.reply: str = stored.get("reply", "")
        self.open_line: bool = stored.get("open_line", False)  # The last line had no end yet.
        self.branch: str = stored.get("branch", "")
        self.earlier: list[str] = stored.get("earlier", [])  # Kept from before `prompts`.
        self.summary: str = stored.get("summary", "")  # The task, by the last compaction.


class _News:
    """What the transcript has gained since the last note, latest first."""

    def __init__(self) -> None:
        self.prompts: list[str] = []
        self.files: list[str] = []
        self.reply = ""
        self.branch = ""
        self.summary = ""


def stop(event: Event) -> None:
    _write_note(event, event.session_id, event.transcript_path)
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
    note = _load(event, _key(session))
    if note is None or _is_stale(note, event):
        return None
    if not (note.prompts or note.files or note.summary):
        return None
    event.log(f"gave back {len(note.prompts)} prompts")
    return add_context(_as_text(note))


def _key(session: str) -> str:
    return f"handoff {session}"


def _load(event: Event, key: str) -> _Note | None:
    stored = event.project_store.get(key)
    if isinstance(stored, dict) and "session" in stored:
        return _Note(stored)
    return None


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
    records = transcript.records_backwards(path, _SPEAKERS)
    # Not the file's own time, since /clear has just written to it.
    latest = next(filter(transcript.message_of, records), {})
    oldest_fresh = time.gmtime(max(0, time.time() - event.options["max-age"] * 60))
    if str(latest.get("timestamp", "")) >= time.strftime("%Y-%m-%dT%H:%M:%S", oldest_fresh):
        _write_note(event, session, path)


def _all_notes(event: Event) -> list[_Note]:
    folder = event.project_store.folder
    if not os.path.isdir(folder):
        return []
    notes = [_load(event, name) for name in os.listdir(folder) if name.startswith("handoff-")]
    return [note for note in notes if note]


def _is_stale(note: _Note, event: Event) -> bool:
    written = os.path.getmtime(event.project_store.path(_key(note.session)))
    most_seconds: float = event.options["max-age"] * 60
    return time.time() - written > most_seconds


def _write_note(event: Event, session: str, path: str) -> None:
    """Add what the transcript has gained since the last note."""
    from ccsetup.engine.system.process import git

    key = _key(session)
    end = transcript.end_of_last_line(path)
    note = _load(event, key)
    if note is None or 0 < end < note.read:  # A transcript that has shrunk is another one.
        note = _Note({"session": session})
    news = _read_news(event, path, since=note.read)
    if task := requests.task_in_summary(news.summary, is_only_source=not note.prompts):
        note.summary = _line(task, event, _SUMMARY_BYTES)
    _add_prompts(note, news.prompts[::-1])
    _add_files(note, news.files)
    if reply := event.payload.get("last_assistant_message") or news.reply:
        first_line = event.mask(str(reply)).strip().partition("\n")[0]
        note.reply = _line(first_line, event, _REPLY_BYTES)
    note.read = max(end, note.read)
    note.open_line = end < transcript.size_of(path)
    note.branch = event.mask(git(event.cwd, "branch", "--show-current") or news.branch)
    event.project_store.set(key, vars(note))


def _add_prompts(note: _Note, prompts: list[str]) -> None:
    if note.open_line and prompts[:1] == note.prompts[-1:]:
        prompts = prompts[1:]  # It had no line end last time, and so was read twice.
    prompts = note.prompts + prompts
    note.earlier = _likely_tasks(note.earlier + prompts[:-_MOST_PROMPTS])
    note.prompts = prompts[-_MOST_PROMPTS:]


def _likely_tasks(prompts: list[str]) -> list[str]:
    """The first, the last slash command and the longest of the others, in their order."""
    commands = [prompt for prompt in prompts if requests.is_command(prompt)]
    # One with arguments says more than a later /commit.
    commands.sort(key=lambda command: " " in command)
    chosen = prompts[:1] + commands[-1:]
    others = [prompt for prompt in prompts if prompt not in chosen]
    chosen += sorted(others, key=len)[-1:]
    return [prompt for prompt in dict.fromkeys(prompts) if prompt in chosen]


def _add_files(note: _Note, files: list[str]) -> None:
    each_once = dict.fromkeys(path for path in files + note.files if path)
    note.files = list(each_once)[:_MOST_FILES]


def _read_news(event: Event, path: str, since: int) -> _News:
    news = _News()
    for record in transcript.records_backwards(path, _SPEAKERS, since):
        blocks = transcript.blocks_of(record)
        news.branch = news.branch or record.get("gitBranch") or ""
        if record.get("type") == "assistant":
            news.reply = news.reply or _reply_in(record, blocks)
            news.files += [_edited_file(block, event) for block in reversed(blocks)]
        elif record.get("isCompactSummary"):
            news.summary = news.summary or "\n".join(requests.texts_of(blocks))
        elif typed := requests.typed_in(record):
            news.prompts.append(_line(typed, event, _PROMPT_BYTES))
    return news


def _reply_in(record: dict[str, Any], blocks: list[dict[str, Any]]) -> str:
    if transcript.is_synthetic(record):
        return ""
    return "\n".join(requests.texts_of(blocks)).strip()


def _edited_file(block: dict[str, Any], event: Event) -> str:
    given = block.get("input")
    if block.get("name") not in _EDITORS or not isinstance(given, dict):
        return ""
    path = str(given.get("file_path") or given.get("notebook_path") or "")
    relative = path.removeprefix(event.project_dir + os.sep)
    return _cut(event.mask(relative), _PATH_BYTES)


def _line(text: str, event: Event, size: int) -> str:
    return _cut(" ".join(event.mask(text).split()), size)


def _cut(text: str, size: int) -> str:
    encoded = text.encode(errors="replace")
    if len(encoded) <= size:
        return text
    return encoded[: size - len(_ELLIPSIS)].decode(errors="ignore") + _ELLIPSIS


def _as_text(note: _Note) -> str:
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


def _request_lines(note: _Note) -> list[str]:
    """Long prompts give way first, so that all of them fit."""
    for size in range(_PROMPT_BYTES, 0, -_SHRINK_BYTES):
        lines = _labelled("The task, from a compaction summary: ", note.summary)
        lines += [f"An earlier prompt: {_cut(prompt, size)}" for prompt in note.earlier]
        listed = "".join(f"\n- {_cut(prompt, size)}" for prompt in note.prompts)
        lines += _labelled("The user's prompts, oldest first:", listed)
        if len("\n".join(lines).encode(errors="replace")) <= _PROMPTS_BYTES:
            break
    return lines
