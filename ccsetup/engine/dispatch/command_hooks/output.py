"""Checks a command's `updatedToolOutput`.

Claude Code ignores one of the wrong shape and shows the original, which is not masked.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.api.event import Event
    from ccsetup.engine.dispatch.command_hooks.answers import Answer

_REQUIRED = {"Bash": ("stdout", "stderr", "interrupted")}
_FIXED_FIELDS = ("type", "mode")


def take_replacement(answer: Answer, event: Event) -> Any:
    """Remove it from `answer`. None if there is none; raises ValueError for the wrong shape."""
    for_mcp = answer.specific.pop("updatedMCPToolOutput", None)
    given = answer.specific.pop("updatedToolOutput", None)
    if event.name != "PostToolUse":
        return None
    if event.tool_name.startswith("mcp__"):
        return for_mcp if given is None else given
    if given is None:
        return None
    fitted = _fitted(given, event.payload.get("tool_response"))
    if any(name not in given for name in _REQUIRED.get(event.tool_name, ())):
        raise ValueError
    return fitted


def _fitted(given: Any, original: Any) -> Any:
    """`given` with the fields that `original` has, and so in a shape that is known to pass."""
    if original is not None and type(given) is not type(original):
        raise ValueError
    if not isinstance(original, dict):
        return given
    fitted = {}
    for name, value in original.items():
        if name in given and name not in _FIXED_FIELDS:
            fitted[name] = _fitted(given[name], value)
        elif not name.startswith("persistedOutput"):
            fitted[name] = value
    return fitted
