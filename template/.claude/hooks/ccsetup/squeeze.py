"""Shortens long command output, keeps what explains a failure, and saves the whole of it."""

from __future__ import annotations

import os

from runtime import Event, Result, output
from runtime.results import replace_response, watch_failed_commands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NOTE_START = "[ccsetup: "
_MANY_UNTRACKED = 200
_VIEWERS = {"cat", "head", "tail", "nl", "bat", "less", "more", "get-content", "gc"}
_SILENT = {"cd", "pushd", "popd", "echo", "printf", "true", "wc", "for", "pwd"}


def post_tool_use(event: Event) -> Result | None:
    response = event.payload.get("tool_response")
    if not isinstance(response, dict) or response.get("isImage"):
        return None
    limit, text = event.options["limit"], _whole_output(response)
    is_status = "status" in event.command and text.count("\n") >= _MANY_UNTRACKED - 1
    if len(text) <= limit and not is_status:
        return None
    if is_exempt(event.command, event.cwd, event.options["skip"]):
        return None
    if text.rpartition("\n")[2].startswith(_NOTE_START) and len(text) < 30_000:
        return None  # A command that exits 1 and still counts as a success comes here twice.

    import squeeze_saved

    masked, path = event.mask(text), squeeze_saved.path_for(event, text)
    budget = min(event.options["budget"], limit)
    short = shortened(masked, event.command, path, budget, required=len(text) > limit)
    if short is None or len(short) >= len(text):
        return None
    if path in short and not squeeze_saved.save(path, masked):
        without_note = short.rpartition("\n")[0]
        short = f"{without_note}\n{_NOTE_START}shortened; rerun with a filter for more]"
    event.log(f"{len(text):,} characters to {len(short):,}", saved=_unseen(response, text, short))
    emptied = {"stderr": ""} if "stderr" in response else {}
    return replace_response({**output.with_text(response, short), **emptied})


def session_start(event: Event) -> Result | None:
    return watch_failed_commands() if event.options["failed-commands"] else None


def shortened(text: str, command: str, path: str, budget: int, required: bool = True) -> str | None:
    """`text` within `budget`, with a note that points to `path`."""
    import squeeze_git
    import squeeze_json
    from runtime.bounded import UNREAD_MARK
    from runtime.shorten import shorten

    saved = "only its two ends were read, and are" if UNREAD_MARK in text else "all of it is"
    note = f"\n{_NOTE_START}shortened from {len(text):,} characters; {saved} in {path}]"
    room = max(budget - len(note), 100)
    if "git" in command and "status" in command:
        summary = squeeze_git.status(text, note, required, _MANY_UNTRACKED)
        if summary or not required:
            return summary
    if not required:
        return None
    is_git_diff = "git" in command and "diff --git " in text
    short = squeeze_git.diff(text, room) if is_git_diff else squeeze_json.outline(text, room)
    return (short or shorten(text, room)) + note


def _whole_output(response: dict[str, Any]) -> str:
    text: str = response.get("stdout") or ""
    # Past 30,000 characters, `stdout` holds only the start.
    if path := response.get("persistedOutputPath"):
        from runtime.bounded import read_text

        try:
            with open(path, "rb") as file:
                text = read_text(file)
        except OSError:
            text += "\n[only the start of this output could be read]"
    return "\n".join(filter(None, [text, response.get("stderr")]))


def _unseen(response: dict[str, Any], text: str, short: str) -> int:
    """Characters kept out of the context, against what Claude Code would have shown."""
    shown = 2_000 if "persistedOutputPath" in response else len(text)
    return max(min(shown, 30_000) - len(short), 0)


def is_exempt(command: str, cwd: str, skip: list[str]) -> bool:
    """Whether `command` only views files, reads saved output, or is among `skip`."""
    from fnmatch import fnmatchcase

    from runtime.programs import programs

    found = programs(command, cwd)
    spellings = [command.strip(), *(program.text for program in found)]
    patterns = [form for pattern in skip for form in (pattern, f"{pattern} *")]
    if any(fnmatchcase(text, pattern) for text in spellings for pattern in patterns):
        return True
    sources = [each for each in found if each.name not in _SILENT]
    if any("/tool-results/" in word.replace(os.sep, "/") for p in sources for word in p.arguments):
        return True
    names_a_file = any(not each.piped_from and each.stdin is None for each in sources)
    return names_a_file and all(
        each.name.lower() in _VIEWERS or (each.name == "sed" and "-n" in each.text)
        for each in sources
    )
