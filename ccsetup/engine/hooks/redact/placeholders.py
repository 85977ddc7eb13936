"""Finds a tool call that would write a placeholder where a real secret belongs."""

from __future__ import annotations

import os

from ccsetup.engine.hooks.redact.dropped_secrets import text_on_disk
from ccsetup.engine.secrets.masking import PLACEHOLDER
from ccsetup.engine.shell.walk import SHELLS, programs
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ccsetup.engine.api.event import Event
    from ccsetup.engine.shell.program import Program

# Programs that only look for their arguments, and programs that only print or pass on theirs.
_SEARCHERS = {"grep", "egrep", "fgrep", "rg", "ag", "ack", "find", "test", "[", "[[", "case"}
_PRINTERS = {"echo", "printf", "cat", "sed", "awk", "jq", "head", "tail", "sort", "wc", "cut", "tr"}
_ONLY_TALKS = Regex(r"git (?:-\S+ )*(?:grep|log|commit|tag|diff|show)\b|gh (?:pr|issue|search) ")
_IN_PLACE = Regex(r"-[a-zA-Z]*i|--in-place|inplace\Z")
_POWERSHELL_WRITE = Regex(r"(?i)>(?!\s*\$null|&)|-Content\b|Out-File|Tee-Object|New-Item|::\w+All")

# Words in the names of MCP tools and their fields.
_WORD = Regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_READING_WORDS = {
    *("search", "find", "grep", "read", "get", "list", "query", "fetch", "lookup", "view", "show"),
    *("describe", "count"),
}
# A name with "and" or "or" in it does a second thing, as findAndModify does.
_WRITING_WORDS = {
    *("write", "create", "update", "edit", "replace", "set", "put", "add", "insert", "append"),
    *("save", "upsert", "patch", "push", "upload", "modify", "post", "send", "store", "and", "or"),
}
_SEARCH_FIELDS = {"query", "q", "pattern", "search", "filter", "regex", "sql"}
_CONTENT_WORDS = {"body", "data", "payload", "content", "document", "replacement", *_WRITING_WORDS}
_QUOTED = Regex(r"'[^']*'")
_WRITING_QUERY = Regex(
    r"(?is)\b(?:(?:insert|replace|merge|upsert)\b.{0,200}\b(?:into|values)|update\b.{1,500}\bset)\b"
    r"|\b(?:alter|create)\s+\w|(?:\A|;)\s*(?:mutation|call|exec|execute|copy|[hm]?set)\b"
    r"|\)\s+set\b|\.(?:update|insert|replace|findOneAnd|findAnd)\w*\("
)


def about_to_be_written(event: Event) -> str | None:
    """The first placeholder that this call would put in a file, or store through an MCP tool."""
    if event.tool_name == "Bash":
        return _from_shell(event) if PLACEHOLDER.search(event.command) else None
    if event.tool_name == "PowerShell":
        return _first(event.command) if _POWERSHELL_WRITE.search(event.command) else None
    if event.tool_name.startswith("mcp__"):
        return _from_mcp(event)
    edits = event.tool_input.get("edits") or [event.tool_input]
    fields = ("content", "new_string", "new_source")
    written = "\n".join(str(edit.get(field, "")) for edit in edits for field in fields)
    return _new_to_file(written, os.path.join(event.cwd, event.file_path))


def about_to_be_replaced(tool_input: dict[str, Any], cwd: str) -> str | None:
    """A placeholder in the text that an edit looks for, and that the file does not have."""
    edits = tool_input.get("edits") or [tool_input]
    sought = "\n".join(str(edit.get("old_string", "")) for edit in edits)
    return _new_to_file(sought, os.path.join(cwd, str(tool_input.get("file_path", ""))))


def _new_to_file(written: str, path: str) -> str | None:
    lines = [line for line in written.split("\n") if PLACEHOLDER.search(line)]
    # A line that the file already has, in a doc or a test, replaces nothing.
    on_disk = text_on_disk(path) if lines else ""
    return _first("\n".join(line for line in lines if line.strip() not in on_disk))


def _from_mcp(event: Event) -> str | None:
    """Only names tell what an MCP tool does. One that is not known to read is taken to write."""
    words = _words(event.tool_name.split("__", 2)[-1])
    method = str(event.tool_input.get("method") or "GET").upper()
    says_it_writes = bool(words & _WRITING_WORDS) or method in ("POST", "PUT", "PATCH")
    # A statement's parameters go where the statement puts them.
    statements = (_QUOTED.sub("''", text) for _, text in _texts(event.tool_input, ()))
    says_it_writes |= any(map(_WRITING_QUERY.search, statements))
    written = []
    for fields, text in _texts(event.tool_input, ()):
        looks_for_it = bool(words & _READING_WORDS or _SEARCH_FIELDS.intersection(fields))
        is_content = bool(_words(" ".join(fields)) & _CONTENT_WORDS - {"and", "or"})
        if says_it_writes or is_content or not looks_for_it:
            written.append(text)
    path = event.file_path or str(event.tool_input.get("path", ""))
    return _new_to_file("\n".join(written), os.path.join(event.cwd, path))


def _words(name: str) -> set[str]:
    return {word[0].lower() for word in _WORD.finditer(name)}


def _texts(value: object, fields: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each text in a tool's input, with the names of the fields that lead to it."""
    if isinstance(value, str):
        yield fields, value
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, fields)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _texts(item, (*fields, name))


def _from_shell(event: Event) -> str | None:
    found = programs(event.command, event.cwd)
    if not found:
        return _first(event.command) if ">" in event.command else None
    any_write = any(map(_writes_a_file, found))
    for program in found:
        placeholder = _first(" ".join([*program.arguments, program.stdin or ""]))
        if placeholder and _may_write_its_input(program, any_write):
            return placeholder
    return None


def _may_write_its_input(program: Program, any_write: bool) -> bool:
    if program.name in _SEARCHERS or _ONLY_TALKS.match(program.text):
        return False
    if program.name in (*SHELLS, "eval"):
        return False  # What a nested shell runs is judged by itself.
    return any_write or program.name not in _PRINTERS


def _writes_a_file(program: Program) -> bool:
    in_place = program.name in ("sed", "awk") and any(map(_IN_PLACE.match, program.arguments))
    redirected = any(not target.startswith("/dev/") for target in program.writes)
    return in_place or redirected or program.name in ("tee", "dd", "sponge")


def _first(text: str) -> str | None:
    match = PLACEHOLDER.search(text)
    return match[0] if match else None
