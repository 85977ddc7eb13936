"""The lines that an edit adds to a file. One that only moves, or is indented anew, is not added."""

from __future__ import annotations

import os

from ccsetup.engine.system.bounded import read_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.api import Event


def added_lines(event: Event) -> list[str]:
    given, before = event.tool_input, _text_before(event)
    if "content" in given or "new_source" in given:
        return _new_in(str(given.get("content") or given.get("new_source") or ""), before)
    added = []
    for edit in given.get("edits") or [given]:
        old, new = str(edit.get("old_string", "")), str(edit.get("new_string", ""))
        if old and old in before:  # Whole lines, since an edit may change half of one.
            after = before.replace(old, new, -1 if edit.get("replace_all") else 1)
            old, new, before = before, after, after
        added += _new_in(new, old)
    return added


def _text_before(event: Event) -> str:
    """Empty where it is not known."""
    response = event.payload.get("tool_response")
    text = response.get("originalFile") if isinstance(response, dict) else None
    if event.name == "PreToolUse" and not event.is_replay:
        try:
            text = read_file(os.path.join(event.cwd, event.file_path))
        except (OSError, ValueError):
            pass
    return str(text or "").removeprefix("\ufeff").replace("\r\n", "\n")


def _new_in(new: str, old: str) -> list[str]:
    left: dict[str, int] = {}
    for line in old.splitlines():
        left[line.strip()] = left.get(line.strip(), 0) + 1
    added = []
    for line in new.splitlines():
        left[line.strip()] = left.get(line.strip(), 0) - 1
        if left[line.strip()] < 0:
            added.append(line)
    return added
