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
_MOST_FILES = 20
_EDITORS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
# Claude Code records these as user messages, but nobody typed them.
_NOT_TYPED = ("<command-", "<local-command-", "<task-notification", "<system-reminder", "<bash-",
              "[Request interrupted", "Stop hook feedback")  # fmt: skip


def stop(event: Event) -> None:
    _write_note(event)


def pre_compact(event: Event) -> None:
    _write_note(event)


def session_start(event: Event) -> Result | None:
    source = event.payload.get("source")
    session = _cleared_session(event) if source == "clear" else event.session_id
    _claim_process(event)
    note = event.project_store.get(f"handoff {session}") if source in ("clear", "compact") else None
    if not note or _is_stale(note, event) or not (note["prompts"] or note["files"]):
        return None
    event.log(f"gave back {len(note['prompts'])} prompts")
    return add_context(_as_text(note))


def _claim_process(event: Event) -> None:
    """/clear changes the session's id, but not the Claude Code process that it runs in."""
    if process := os.environ.get("CLAUDE_PID"):
        event.project_store.set(f"process {process}", event.session_id)


def _cleared_session(event: Event) -> str | None:
    store = event.project_store
    if process := os.environ.get("CLAUDE_PID"):
        return str(store.get(f"process {process}"))
    # With no process to go by, a note is given back only if it cannot be another session's.
    names = os.listdir(store.folder) if os.path.isdir(store.folder) else []
    notes = [store.get(name) for name in names if name.startswith("handoff-")]
    fresh = [note["session"] for note in notes if note and not _is_stale(note, event)]
    return fresh[0] if len(fresh) == 1 else None


def _is_stale(note: dict[str, Any], event: Event) -> bool:
    written = os.path.getmtime(event.project_store.path(f"handoff {note['session']}"))
    return bool(time.time() - written > event.options["max-age"] * 60)


def _write_note(event: Event) -> None:
    """Add what the transcript has gained since the last note."""
    from runtime.process import git

    path, key = event.transcript_path, f"handoff {event.session_id}"
    note = event.project_store.get(key)
    end = transcript.end_of_last_line(path)
    if not note or 0 < end < note["read"]:
        note = {"session": event.session_id, "read": 0, "prompts": [], "files": [], "reply": ""}
    prompts: list[str] = []
    files: list[str] = []
    reply, branch = event.payload.get("last_assistant_message"), None
    for record in transcript.records_backwards(path, (b'"user"', b'"assistant"'), note["read"]):
        blocks, branch = transcript.blocks_of(record), branch or record.get("gitBranch")
        texts = [str(block.get("text", "")) for block in blocks if block.get("type") == "text"]
        if record.get("type") == "assistant":
            if transcript.message_of(record).get("model") != "<synthetic>":
                reply = reply or "\n".join(texts).strip()
            files += [_edited_file(block, event) for block in reversed(blocks)]
        elif _may_be_a_prompt(record, blocks):
            typed = " ".join(text for text in texts if not text.lstrip().startswith(_NOT_TYPED))
            prompts += [_line(typed, event)] if typed.strip() else []
            if len(prompts) == _MOST_PROMPTS:
                break
    if prompts[-1:] == note["prompts"][-1:] and note.get("open_line"):
        prompts = prompts[:-1]  # It had no line end last time, and so was read twice.
    if reply:
        note["reply"] = _line(event.mask(str(reply)).strip().partition("\n")[0], event)
    note.update(
        read=max(end, note["read"]),
        open_line=end < transcript.size_of(path),
        prompts=(note["prompts"] + prompts[::-1])[-_MOST_PROMPTS:],
        files=list(dict.fromkeys(filter(None, files + note["files"])))[:_MOST_FILES],
        branch=event.mask(git(event.cwd, "branch", "--show-current") or branch or ""),
    )
    event.project_store.set(key, note)
    _claim_process(event)


def _may_be_a_prompt(record: dict[str, Any], blocks: list[dict[str, Any]]) -> bool:
    is_result = any(block.get("type") == "tool_result" for block in blocks)
    return not (is_result or record.get("isMeta") or record.get("isCompactSummary"))


def _edited_file(block: dict[str, Any], event: Event) -> str:
    given = block.get("input")
    if block.get("name") not in _EDITORS or not isinstance(given, dict):
        return ""
    path = str(given.get("file_path") or given.get("notebook_path") or "")
    return _cut(event.mask(path.removeprefix(event.project_dir + os.sep)), 150)


def _line(text: str, event: Event) -> str:
    return _cut(" ".join(event.mask(text).split()), _LINE_BYTES)


def _cut(text: str, size: int) -> str:
    encoded = text.encode(errors="replace")
    return text if len(encoded) <= size else encoded[: size - 3].decode(errors="ignore") + "..."


def _as_text(note: dict[str, Any]) -> str:
    # Long prompts give way first, so that all of them fit.
    for size in range(_LINE_BYTES, 0, -5):
        prompts = "".join(f"\n- {_cut(prompt, size)}" for prompt in note["prompts"])
        if len(prompts.encode(errors="replace")) <= _PROMPTS_BYTES:
            break
    facts = {
        "Branch: ": note["branch"],
        "Files edited: ": ", ".join(note["files"]),
        "The user's prompts, oldest first:": prompts,
        "Claude's last reply began: ": note["reply"],
    }
    heading = "[HANDOFF] A record of this conversation, from before it was cleared or compacted."
    return "\n".join([heading, *(label + value for label, value in facts.items() if value)])
