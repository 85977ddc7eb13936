"""Keeps a session's note: what its transcript says of the task, masked and cut to size."""

from __future__ import annotations

import os

from ccsetup.engine.api import Event, transcript
from ccsetup.engine.hooks.handoff import requests
from ccsetup.engine.system import git, jsonl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PROMPT_BYTES = 2400  # A plan is one long prompt.
SPEAKERS = (b'"user"', b'"assistant"', b'"queued_command"')
_MOST_PROMPTS = 30
_REPLY_BYTES = 600
_SUMMARY_BYTES = 900
_MOST_FILES = 20
_PATH_BYTES = 150
_ELLIPSIS = "..."
_EDITORS = ("Edit", "Write", "MultiEdit", "NotebookEdit")


class Note:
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


def key_of(session: str) -> str:
    return f"handoff {session}"


def load(event: Event, key: str) -> Note | None:
    stored = event.project_store.get(key)
    if isinstance(stored, dict) and "session" in stored:
        return Note(stored)
    return None


def write_note(event: Event, session: str, path: str) -> None:
    """Add what the transcript has gained since the last note."""
    key = key_of(session)
    end = jsonl.end_of_last_line(path)
    note = load(event, key)
    if note is None or 0 < end < note.read:  # A transcript that has shrunk is another one.
        note = Note({"session": session})
    news = _read_news(event, path, since=note.read)
    if task := requests.task_in_summary(news.summary, is_only_source=not note.prompts):
        note.summary = _line(task, event, _SUMMARY_BYTES)
    _add_prompts(note, news.prompts[::-1])
    _add_files(note, news.files)
    if reply := event.payload.get("last_assistant_message") or news.reply:
        first_line = event.mask(str(reply)).strip().partition("\n")[0]
        note.reply = _line(first_line, event, _REPLY_BYTES)
    note.read = max(end, note.read)
    note.open_line = end < jsonl.size_of(path)
    note.branch = event.mask(git.ask(event.cwd, "branch", "--show-current") or news.branch)
    event.project_store.set(key, vars(note))


def _add_prompts(note: Note, prompts: list[str]) -> None:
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


def _add_files(note: Note, files: list[str]) -> None:
    each_once = dict.fromkeys(path for path in files + note.files if path)
    note.files = list(each_once)[:_MOST_FILES]


def _read_news(event: Event, path: str, since: int) -> _News:
    news = _News()
    for record in transcript.records_backwards(path, SPEAKERS, since):
        blocks = transcript.blocks_of(record)
        news.branch = news.branch or record.get("gitBranch") or ""
        if record.get("type") == "assistant":
            news.reply = news.reply or _reply_in(record, blocks)
            news.files += [_edited_file(block, event) for block in reversed(blocks)]
        elif record.get("isCompactSummary"):
            news.summary = news.summary or "\n".join(requests.texts_of(blocks))
        elif typed := requests.typed_in(record):
            news.prompts.append(_line(typed, event, PROMPT_BYTES))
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
    return cut(event.mask(relative), _PATH_BYTES)


def _line(text: str, event: Event, size: int) -> str:
    return cut(" ".join(event.mask(text).split()), size)


def cut(text: str, size: int) -> str:
    encoded = text.encode(errors="replace")
    if len(encoded) <= size:
        return text
    return encoded[: size - len(_ELLIPSIS)].decode(errors="ignore") + _ELLIPSIS
