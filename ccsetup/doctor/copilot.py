"""Finds what Claude Code takes, and for which Copilot CLI ignores a whole settings file."""

import os
from collections.abc import Iterator
from pathlib import Path

from ccsetup.doctor.findings import Edit, Finding, SettingsFile
from ccsetup.engine.config.wiring import Handler, handlers

_NEED_A_MATCHER_OR_NONE = (
    *("PreToolUse", "PostToolUse", "PermissionRequest"),
    *("Notification", "SubagentStart", "PreCompact"),
)
# It passes over any other event, whatever that holds.
_EVENTS = (
    *_NEED_A_MATCHER_OR_NONE,
    *("PostToolUseFailure", "UserPromptSubmit", "Stop", "SubagentStop"),
    *("SessionStart", "SessionEnd"),
)
_UNKNOWN_TYPES = ("prompt", "agent", "mcp_tool")
_IGNORES_THE_FILE = "Copilot CLI ignores the whole file"


def is_in_use(root: Path) -> bool:
    """On this machine, or by the repository's team."""
    own_folder = Path(os.environ.get("COPILOT_HOME") or Path.home() / ".copilot")
    return own_folder.is_dir() or (root / ".github/hooks").is_dir()


def check(file: SettingsFile) -> Iterator[Finding]:
    if file.scope == "user":
        return  # Copilot does not load that one.
    for handler in handlers(file.value):
        if handler.place[-1] == 0 and _has_an_empty_matcher(file, handler):
            place = (*handler.group_place, "matcher")
            message = f"{_IGNORES_THE_FILE}, since this matcher is empty."
            fix = 'Write "*", which means the same.'
            edit = Edit(place, lambda _: "*")
            yield file.finding("copilot-ignores-file", "warning", place, message, fix, edit=edit)
        if _is_of_an_unknown_type(handler):
            kind = handler.fields["type"]
            message = f"{_IGNORES_THE_FILE}, since it has no `{kind}` hooks on {handler.event}."
            fix = "Make it a command, or move it to a plugin or to your user settings."
            yield file.finding("copilot-ignores-file", "warning", handler.place, message, fix)


def _has_an_empty_matcher(file: SettingsFile, handler: Handler) -> bool:
    written = file.document.get(*handler.group_place, "matcher")
    return written == "" and handler.event in _NEED_A_MATCHER_OR_NONE


def _is_of_an_unknown_type(handler: Handler) -> bool:
    kind = handler.fields.get("type")
    if (handler.event, kind) == ("SessionStart", "prompt"):
        return False
    return kind in _UNKNOWN_TYPES and handler.event in _EVENTS
