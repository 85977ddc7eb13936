"""The wire format: gathers every hook's results into the one reply that Claude Code reads."""

from __future__ import annotations

from ccsetup.engine.api import failures, output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.api.event import Event
    from ccsetup.engine.api.results import Result
    from ccsetup.engine.dispatch.command_hooks.answers import Answer

_CONTEXT_CHARACTERS = 10_000
_DECISIONS = ("deny", "ask")  # The stronger first.
_DEAF_EVENTS = ("PreCompact", "SessionEnd", "Notification")
_BEFORE_A_TOOL = ("PreToolUse", "PreSkillShellCommand")
_ONLY_ON = {
    "replace_output": ("PostToolUse",),
    "replace_response": ("PostToolUse",),
    "ask": _BEFORE_A_TOOL,
    "deny": (*_BEFORE_A_TOOL, "UserPromptSubmit"),
}


class Reply:
    def __init__(self, event: Event) -> None:
        self._event = event
        self._said: list[Result] = []
        self.answers: list[Answer] = []  # Of the command hooks.
        self.output_replaced = False
        self.watches_failed_commands = False

    def add(self, result: Result) -> None:
        """Raises ValueError for a result that this event has no channel for."""
        kind = result.kind
        payload = self._event.payload
        if not _has_effect(kind, self._event.name):
            raise ValueError(f"{kind}() has no effect on {self._event.name}")
        if kind == "replace_response":
            payload["tool_response"] = result.value
            self.output_replaced = True
        elif kind == "replace_output":
            payload["tool_response"] = output.with_text(payload["tool_response"], result.value)
            self.output_replaced = True
        elif kind == "watch_failed_commands":
            self.watches_failed_commands = True
        elif kind == "work_saved":
            self._lift_decisions()
        elif result.value or kind in _DECISIONS:
            self._said.append(result)
        if kind == "deny" and not result.unless_saved:
            self._event.is_denied = True

    def _lift_decisions(self) -> None:
        was_stopped = self._decision()
        self._said = [each for each in self._said if not each.unless_saved]
        if was_stopped and not self._decision():
            self._event.log_fields["lifted"] = 1  # `ccsetup report` takes it from those stopped.

    def message(self) -> dict[str, Any] | str:
        """JSON, or text for an event that takes a command's output as it is."""
        if not self.answers:
            return self._message_of_results()
        from ccsetup.engine.dispatch.command_hooks.merge import folded

        return folded(self._message_of_results(), self.answers, self._event.name)

    def stop(self) -> dict[str, Any] | None:
        """What was stopped, by which hooks and why. None if nothing was."""
        said = [
            (each.hook, each.kind, each.value) for each in self._said if each.kind in _DECISIONS
        ]
        for answer in self.answers:
            if (kind := answer.specific.get("permissionDecision")) in _DECISIONS:
                reason = answer.specific.get("permissionDecisionReason", "")
                said.append((answer.definition.name, kind, reason))
        if not said:
            return None
        event = self._event
        subject = event.command or event.file_path or event.tool_name or "a prompt"
        decision = min((kind for _, kind, _ in said), key=_DECISIONS.index)
        return {
            "tool": event.tool_name,
            "subject": failures.safe(subject, event),
            "cwd": event.cwd,
            "decision": decision,
            "reasons": [[hook, text] for hook, kind, text in said if kind == decision],
        }

    def notes(self) -> list[str]:
        """All else that the person or Claude is told."""
        return [each.value for each in self._said if each.kind not in _DECISIONS]

    def _message_of_results(self) -> dict[str, Any]:
        event = self._event
        if event.stop_hook_active:
            return {}  # Anything more would restart the turn again, without end.
        message: dict[str, Any] = {}
        specific = self._for_claude()
        decision = self._decision()
        if decision and event.name in _BEFORE_A_TOOL:
            specific["permissionDecision"] = decision
            specific["permissionDecisionReason"] = self._text(decision)
        elif decision:
            message["decision"] = "block"
            message["reason"] = self._text(decision)
        if specific:
            message["hookSpecificOutput"] = {"hookEventName": event.name, **specific}
        if self._has("tell_person"):
            message["systemMessage"] = self._text("tell_person")
        return message

    def _for_claude(self) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        if context := self._context():
            fields["additionalContext"] = context[:_CONTEXT_CHARACTERS]
        if self.output_replaced:
            fields["updatedToolOutput"] = self._event.payload["tool_response"]
        return fields

    def _context(self) -> str:
        context = self._text("add_context")
        if context or any(each.blocks for each in self.answers):
            return "\n\n".join(filter(None, (self._text("if_restarted"), context)))
        return ""

    def _decision(self) -> str | None:
        for kind in _DECISIONS:
            if self._has(kind):
                return kind
        return None

    def _has(self, kind: str) -> bool:
        return any(result.kind == kind for result in self._said)

    def _text(self, kind: str) -> str:
        return "\n\n".join(result.value for result in self._said if result.kind == kind)


def _has_effect(kind: str, event_name: str) -> bool:
    if kind == "add_context":
        return event_name not in _DEAF_EVENTS
    if kind in _ONLY_ON:
        return event_name in _ONLY_ON[kind]
    return True
