"""What the hooks said about one call of another agent, which may be several events of ours."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The strongest first. One file's "allow" must not speak for the others, so silence outranks it.
_PERMISSIONS = ("deny", "ask", "", "allow")


class Outcome:
    def __init__(self) -> None:
        self.for_person: list[str] = []
        self.context: list[str] = []
        self.blocks: list[str] = []  # The reason for each.
        self.output: Any = None  # The replaced tool response.
        self.tool_input: dict[str, Any] | None = None  # The replaced arguments.
        self.request_decision: dict[str, Any] = {}  # On a PermissionRequest.
        self.stop_reason: str | None = None  # Set if a hook ends the turn.
        self.escapes_hooks = False  # The rest of this call's output may reach no hook.
        self._permissions: list[tuple[str, str]] = []

    def add(self, message: dict[str, Any] | str) -> None:
        """Take in a reply that was made for Claude Code."""
        if isinstance(message, str):
            return  # Only events that other agents lack take plain text.
        specific = message.get("hookSpecificOutput", {})
        if text := message.get("systemMessage"):
            self.for_person.append(text)
        if text := specific.get("additionalContext"):
            self.context.append(text)
        if message.get("decision") == "block":
            self.blocks.append(message.get("reason") or "A hook blocked this.")
        if message.get("continue") is False:
            self.stop_reason = message.get("stopReason", "")
        self.output = specific.get("updatedToolOutput", self.output)
        self.tool_input = specific.get("updatedInput", self.tool_input)
        self.request_decision = specific.get("decision", self.request_decision)
        decision = specific.get("permissionDecision", "")
        if decision in _PERMISSIONS:
            self._permissions.append((decision, specific.get("permissionDecisionReason", "")))

    @property
    def permission(self) -> str:
        given = (decision for decision, _ in self._permissions)
        return min(given, key=_PERMISSIONS.index, default="")

    @property
    def permission_reason(self) -> str:
        strongest = self.permission
        return joined([reason for decision, reason in self._permissions if decision == strongest])


def joined(texts: list[str]) -> str:
    return "\n\n".join(dict.fromkeys(filter(None, texts)))


def permission_reply(decision: str, reason: str) -> dict[str, Any]:
    """Claude Code's form, which the other agents take too."""
    fields = {"permissionDecision": decision, "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **fields}}
