"""Finds a tool call that would write a placeholder to a file, where a real secret belongs."""

from __future__ import annotations

import os

from runtime.fast import Regex
from runtime.masking import PLACEHOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from runtime.event import Event
    from runtime.programs import Program

# Programs that only look for their arguments, and programs that only print or pass on theirs.
_SEARCHERS = {"grep", "egrep", "fgrep", "rg", "ag", "ack", "find", "test", "[", "[[", "case"}
_PRINTERS = {"echo", "printf", "cat", "sed", "awk", "jq", "head", "tail", "sort", "wc", "cut", "tr"}
_ONLY_TALKS = Regex(r"git (?:-\S+ )*(?:grep|log|commit|tag|diff|show)\b|gh (?:pr|issue|search) ")
_IN_PLACE = Regex(r"-[a-zA-Z]*i|--in-place|inplace\Z")
_POWERSHELL_WRITE = Regex(r"(?i)>(?!\s*\$null|&)|-Content\b|Out-File|Tee-Object|New-Item|::\w+All")


def about_to_be_written(event: Event) -> str | None:
    """The first placeholder that this call would put in a file."""
    if event.tool_name == "Bash":
        return _from_shell(event) if PLACEHOLDER.search(event.command) else None
    if event.tool_name == "PowerShell":
        return _first(event.command) if _POWERSHELL_WRITE.search(event.command) else None
    edits = event.tool_input.get("edits") or [event.tool_input]
    fields = ("content", "new_string", "new_source")
    written = "\n".join(str(edit.get(field, "")) for edit in edits for field in fields)
    lines = [line for line in written.split("\n") if PLACEHOLDER.search(line)]
    # A line that the file already has, in a doc or a test, replaces nothing.
    on_disk = _read(os.path.join(event.cwd, event.file_path)) if lines else ""
    return _first("\n".join(line for line in lines if line.strip() not in on_disk))


def _from_shell(event: Event) -> str | None:
    from runtime.programs import SHELLS, programs

    found = programs(event.command, event.cwd)
    if not found:
        return _first(event.command) if ">" in event.command else None
    any_write = any(map(_writes_a_file, found))
    for program in found:
        placeholder = _first(" ".join([*program.arguments, program.stdin or ""]))
        searches = program.name in _SEARCHERS or _ONLY_TALKS.match(program.text)
        # What a nested shell runs is in `found` too.
        if not placeholder or searches or program.name in (*SHELLS, "eval"):
            continue
        if any_write or program.name not in _PRINTERS:
            return placeholder
    return None


def _writes_a_file(program: Program) -> bool:
    in_place = program.name in ("sed", "awk") and any(map(_IN_PLACE.match, program.arguments))
    redirected = any(not target.startswith("/dev/") for target in program.writes)
    return in_place or redirected or program.name in ("tee", "dd", "sponge")


def _first(text: str) -> str | None:
    match = PLACEHOLDER.search(text)
    return match[0] if match else None


def _read(path: str) -> str:
    from runtime.bounded import read_text

    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return read_text(file)
