"""The wire format: gathers every hook's results into the one reply that Claude Code reads."""

from __future__ import annotations

from runtime import output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from runtime.event import Event
    from runtime.results import Result

_CONTEXT_CHARACTERS = 10_000
_DEAF_EVENTS = ("PreCompact", "SessionEnd", "Notification")
_ONLY_ON = {
    "replace_output": ("PostToolUse",),
    "replace_response": ("PostToolUse",),
    "ask": ("PreToolUse",),
    "deny": ("PreToolUse", "UserPromptSubmit"),
}


class Reply:
    def __init__(self, event: Event) -> None:
        self._event = event
        self._texts: dict[str, list[str]] = {}
        self.output_replaced = False
        self.watches_failed_commands = False

    def add(self, result: Result) -> None:
        """Raises ValueError for a result that this event has no channel for."""
        kind, name, payload = result.kind, self._event.name, self._event.payload
        unheard = kind == "add_context" and name in _DEAF_EVENTS
        if unheard or name not in _ONLY_ON.get(kind, (name,)):
            raise ValueError(f"{kind}() has no effect on {name}")
        if kind == "replace_response":
            payload["tool_response"] = result.value
        elif kind == "replace_output":
            payload["tool_response"] = output.with_text(payload["tool_response"], result.value)
        elif kind == "watch_failed_commands":
            self.watches_failed_commands = True
        elif result.value or kind in ("deny", "ask"):
            self._texts.setdefault(kind, []).append(result.value)
        self.output_replaced |= kind.startswith("replace_")

    def message(self) -> dict[str, Any]:
        event = self._event
        if event.stop_hook_active:
            return {}  # Anything more would restart the turn again, without end.
        texts = {kind: "\n\n".join(parts) for kind, parts in self._texts.items()}
        message: dict[str, Any] = {}
        specific: dict[str, Any] = {}
        if "add_context" in texts:
            specific["additionalContext"] = texts["add_context"][:_CONTEXT_CHARACTERS]
        if self.output_replaced:
            specific["updatedToolOutput"] = event.payload["tool_response"]
        decision = next((kind for kind in ("deny", "ask") if kind in texts), None)
        if decision and event.name == "PreToolUse":
            specific.update(permissionDecision=decision, permissionDecisionReason=texts[decision])
        elif decision:
            message.update(decision="block", reason=texts[decision])
        if specific:
            message["hookSpecificOutput"] = {"hookEventName": event.name, **specific}
        if "tell_person" in texts:
            message["systemMessage"] = texts["tell_person"]
        return message
