"""Carries the thread across /clear and compaction, in a short note made from the transcript."""

from __future__ import annotations

import os
import time

from runtime import Event, Result, add_context, transcript

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_PROMPTS = 30
_PROMPTS_BYTES = 3000
_LINE_BYTES = 600
_SHRINK_BYTES = 5
_MOST_FILES = 20
_PATH_BYTES = 150
_ELLIPSIS = "..."
_EDITORS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
# Claude Code records these as user messages, but nobody typed them.
_NOT_TYPED = (
    "<command-",
    "<local-command-",
    "<task-notification",
    "<system-reminder",
    "<bash-",
    "[Request interrupted",
    "Stop hook feedback",
)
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


class _News:
    """What the transcript has gained since the last note, latest first."""

    def __init__(self) -> None:
        self.prompts: list[str] = []
        self.files: list[str] = []
        self.reply = ""
        self.branch = ""


def stop(event: Event) -> None:
    _write_note(event)


def pre_compact(event: Event) -> None:
    _write_note(event)


def session_start(event: Event) -> Result | None:
    session = _session_to_resume(event)
    _claim_process(event)
    if session is None:
        return None
    note = _load(event, _key(session))
    if note is None or _is_stale(note, event):
        return None
    if not note.prompts and not note.files:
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
        return str(store.get(f"process {process}"))
    # With no process to go by, a note is given back only if it cannot be another session's.
    fresh = [note for note in _all_notes(event) if not _is_stale(note, event)]
    if len(fresh) == 1:
        return fresh[0].session
    return None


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


def _write_note(event: Event) -> None:
    """Add what the transcript has gained since the last note."""
    from runtime.process import git

    key = _key(event.session_id)
    end = transcript.end_of_last_line(event.transcript_path)
    note = _load(event, key)
    if note is None or 0 < end < note.read:  # A transcript that has shrunk is another one.
        note = _Note({"session": event.session_id})
    news = _read_news(event, since=note.read)
    _add_prompts(note, news.prompts[::-1])
    _add_files(note, news.files)
    if reply := event.payload.get("last_assistant_message") or news.reply:
        first_line = event.mask(str(reply)).strip().partition("\n")[0]
        note.reply = _line(first_line, event)
    note.read = max(end, note.read)
    note.open_line = end < transcript.size_of(event.transcript_path)
    note.branch = event.mask(git(event.cwd, "branch", "--show-current") or news.branch)
    event.project_store.set(key, vars(note))
    _claim_process(event)


def _add_prompts(note: _Note, prompts: list[str]) -> None:
    if note.open_line and prompts[:1] == note.prompts[-1:]:
        prompts = prompts[1:]  # It had no line end last time, and so was read twice.
    note.prompts = (note.prompts + prompts)[-_MOST_PROMPTS:]


def _add_files(note: _Note, files: list[str]) -> None:
    each_once = dict.fromkeys(path for path in files + note.files if path)
    note.files = list(each_once)[:_MOST_FILES]


def _read_news(event: Event, since: int) -> _News:
    news = _News()
    speakers = (b'"user"', b'"assistant"')
    for record in transcript.records_backwards(event.transcript_path, speakers, since):
        blocks = transcript.blocks_of(record)
        news.branch = news.branch or record.get("gitBranch") or ""
        if record.get("type") == "assistant":
            news.reply = news.reply or _reply_in(record, blocks)
            news.files += [_edited_file(block, event) for block in reversed(blocks)]
        elif typed := _prompt_in(record, blocks):
            news.prompts.append(_line(typed, event))
            if len(news.prompts) == _MOST_PROMPTS:
                break
    return news


def _texts(blocks: list[dict[str, Any]]) -> list[str]:
    return [str(block.get("text", "")) for block in blocks if block.get("type") == "text"]


def _reply_in(record: dict[str, Any], blocks: list[dict[str, Any]]) -> str:
    if transcript.is_synthetic(record):
        return ""
    return "\n".join(_texts(blocks)).strip()


def _prompt_in(record: dict[str, Any], blocks: list[dict[str, Any]]) -> str:
    if not _may_be_a_prompt(record, blocks):
        return ""
    typed = [text for text in _texts(blocks) if not text.lstrip().startswith(_NOT_TYPED)]
    return " ".join(typed).strip()


def _may_be_a_prompt(record: dict[str, Any], blocks: list[dict[str, Any]]) -> bool:
    is_result = any(block.get("type") == "tool_result" for block in blocks)
    return not (is_result or record.get("isMeta") or record.get("isCompactSummary"))


def _edited_file(block: dict[str, Any], event: Event) -> str:
    given = block.get("input")
    if block.get("name") not in _EDITORS or not isinstance(given, dict):
        return ""
    path = str(given.get("file_path") or given.get("notebook_path") or "")
    relative = path.removeprefix(event.project_dir + os.sep)
    return _cut(event.mask(relative), _PATH_BYTES)


def _line(text: str, event: Event) -> str:
    return _cut(" ".join(event.mask(text).split()), _LINE_BYTES)


def _cut(text: str, size: int) -> str:
    encoded = text.encode(errors="replace")
    if len(encoded) <= size:
        return text
    return encoded[: size - len(_ELLIPSIS)].decode(errors="ignore") + _ELLIPSIS


def _as_text(note: _Note) -> str:
    facts = {
        "Branch: ": note.branch,
        "Files edited: ": ", ".join(note.files),
        "The user's prompts, oldest first:": _as_list(note.prompts),
        "Claude's last reply began: ": note.reply,
    }
    lines = [label + value for label, value in facts.items() if value]
    return "\n".join([_HEADING, *lines])


def _as_list(prompts: list[str]) -> str:
    """Long prompts give way first, so that all of them fit."""
    for size in range(_LINE_BYTES, 0, -_SHRINK_BYTES):
        listed = "".join(f"\n- {_cut(prompt, size)}" for prompt in prompts)
        if len(listed.encode(errors="replace")) <= _PROMPTS_BYTES:
            break
    return listed
