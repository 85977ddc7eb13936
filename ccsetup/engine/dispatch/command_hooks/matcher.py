"""Reads a handler's `matcher` as Claude Code does."""

from __future__ import annotations

import os

from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.api.event import Event
    from ccsetup.engine.dispatch.command_hooks.definition import Definition

_EVERYTHING = ("", "*")
_NAMES = Regex(r"[A-Za-z0-9_|, -]+")
# JavaScript reads these otherwise than Python does, or not at all.
_PYTHON_ONLY = Regex(r"\(\?[^:=!<]|\\[AZ]|\{,|[*+?}]\+")
_EDITS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
_FORMER_NAMES = {"Agent": ["Task"], "TaskStop": ["KillShell"], "TaskOutput": ["BashOutputTool"]}


def names_of(tool: str) -> list[str]:
    return [tool, *_FORMER_NAMES.get(tool, [])]


def is_matched(definition: Definition, event: Event) -> bool:
    matcher = definition.matcher
    field = definition.rules.matched_field
    value = event.payload.get(field)
    if matcher in _EVERYTHING or not value or not isinstance(value, str):
        return True
    if field == "file_path":
        value = os.path.basename(value)
    if _NAMES.fullmatch(matcher):
        listed = [name.strip() for name in matcher.replace(",", "|").split("|")]
        return any(name in listed for name in names_of(value))
    return _is_portable(matcher) and any(map(Regex(matcher).search, names_of(value)))


def sees_only_edits(definition: Definition) -> bool:
    return all(name.strip() in _EDITS for name in definition.matcher.split("|"))


def why_unmatched(definition: Definition) -> str | None:
    """Why the hook would run on other calls than in Claude Code, or on none."""
    from ccsetup.engine.dispatch.command_hooks.condition import why_unread

    matcher = definition.matcher
    if definition.rules.matched_field and matcher not in _EVERYTHING and not _is_portable(matcher):
        return "its matcher is not a regular expression that JavaScript and Python read alike"
    if not definition.condition:
        return None
    if not definition.rules.is_about_a_tool:
        return f'a handler with an "if" never runs on {definition.event}'
    return why_unread(definition.condition)


def _is_portable(matcher: str) -> bool:
    try:
        Regex(matcher).search("")
    except Exception:  # `re.error`, which takes long to import.
        return False
    return not _PYTHON_ONLY.search(matcher)
