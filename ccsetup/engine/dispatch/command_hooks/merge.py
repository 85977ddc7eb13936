"""Combines several answers into one reply, as Claude Code combines those of several handlers."""

from __future__ import annotations

from ccsetup.engine.dispatch.command_hooks.answers import PERMISSIONS, SPECIFIC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.dispatch.command_hooks.answers import Answer

_JOINED = ("additionalContext", "systemMessage", "reason", "stopReason", "permissionDecisionReason")
# Once any handler has given one of these values, it stands.
_FINAL = {"continue": False, "suppressOutput": True, "retry": True, "action": "decline"}


def folded(own: dict[str, Any], answers: list[Answer], event: str) -> dict[str, Any] | str:
    """`own` is the other hooks' reply. `answers` are in the order in which they came."""
    own_specific = own.pop(SPECIFIC, {})
    message = _merged([own, *(answer.fields for answer in answers)])
    parts = [own_specific, *(answer.specific for answer in answers)]
    if specific := _merged(_with_strongest_permission(parts)):
        message[SPECIFIC] = {"hookEventName": event, **specific}
    plain = "\n\n".join(answer.plain for answer in answers if answer.plain)
    if plain and "decision" not in message:
        return plain
    return message


def _with_strongest_permission(parts: list[dict[str, Any]]) -> list[dict[str, Any]]:
    given = [part["permissionDecision"] for part in parts if "permissionDecision" in part]
    strongest = min(given, key=PERMISSIONS.index, default="")
    kept = []
    for part in parts:
        is_outdone = part.get("permissionDecision") != strongest
        lost = ("permissionDecision", "permissionDecisionReason") if is_outdone else ()
        kept.append({name: value for name, value in part.items() if name not in lost})
    return kept


def _merged(parts: list[dict[str, Any]]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for part in parts:
        for name, value in part.items():
            merged[name] = _combined(name, merged[name], value) if name in merged else value
    return merged


def _combined(name: str, earlier: Any, later: Any) -> Any:
    if name in _JOINED:
        return "\n\n".join(filter(None, (earlier, later)))
    if name == "watchPaths":
        return [*earlier, *later]
    if name == "decision":
        return earlier  # The first to answer a PermissionRequest decides it.
    if name in _FINAL and earlier == _FINAL[name]:
        return earlier
    return later
