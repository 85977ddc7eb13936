"""GitHub Copilot CLI: its payloads as our events, and the hooks' outcome as its reply."""

from __future__ import annotations

from ccsetup.engine.api import copilot_transcript, output
from ccsetup.engine.dispatch.agents.copilot_tools import ToolResult, calls_of, own_arguments
from ccsetup.engine.dispatch.agents.outcome import Outcome, joined, permission_reply
from ccsetup.engine.system import fast, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ccsetup.engine.dispatch.agents.calls import Call

    Dispatch = Callable[[dict[str, Any]], dict[str, Any] | str]

_OWN_FIELDS = ("timestamp", "tool_result", "initial_prompt", "stop_reason")
_STOPS = ("Stop", "SubagentStop")
_WITH_WINDOW = ("UserPromptSubmit", "PostToolBatch")
_CONTINUATION = "continuation"
_CONTINUATION_CHARACTERS = 200


class Copilot:
    def __init__(self, payload: dict[str, Any], dispatch: Dispatch) -> None:
        self.outcome = Outcome()
        self._dispatch = dispatch
        self._received = payload
        self._name: str = payload["hook_event_name"]
        self._tool = str(payload.get("tool_name") or "")
        self._session = str(payload.get("session_id") or payload.get("sessionId") or "unknown")
        self._replacement: str | None = None
        self.common = {name: value for name, value in payload.items() if name not in _OWN_FIELDS}
        self.common["session_id"] = self._session  # A Notification has it under the other name.
        self.common.setdefault("transcript_path", copilot_transcript.path_for(self._session))
        if payload.get("source") == "new":
            self.common["source"] = "startup"

    def run(self) -> None:
        if not self._tool:
            if not self._is_continuation():
                self._fire(self._name, {})
            return
        cwd = str(self._received.get("cwd") or "")
        calls = calls_of(self._tool, self._received.get("tool_input"), cwd)
        if self._name == "PostToolUse":
            self._after_tool(calls)
            return
        for call in calls:
            self._fire(self._name, call.fields())

    def _fire(self, name: str, fields: dict[str, Any]) -> None:
        payload = {**self.common, "hook_event_name": name, **fields}
        if name in _WITH_WINDOW:
            size = copilot_transcript.window_of(payload["transcript_path"])
            payload["context_window"] = {"context_window_size": size}
        self.outcome.add(self._dispatch(payload))

    def _after_tool(self, calls: list[Call]) -> None:
        given = self._received.get("tool_result")
        text = str(given.get("text_result_for_llm") or "") if isinstance(given, dict) else ""
        batch = []
        for call in calls:
            seen = self._after_call(call, ToolResult(call, text))
            batch.append({**call.fields(), "tool_response": seen})
        for field in ("tool_name", "tool_input"):
            self.common.pop(field, None)
        self._fire("PostToolBatch", {"tool_calls": batch})  # Copilot has no such event.

    def _after_call(self, call: Call, result: ToolResult) -> str:
        """Returns the output as the hooks have left it."""
        fields = {**call.fields(), "tool_response": result.response()}
        if result.failure:
            fields["failed_command"] = True
        if result.is_still_running:
            fields["is_still_running"] = True
        self.outcome.escapes_hooks = result.is_still_running
        self.outcome.output = None
        self._fire("PostToolUse", fields)
        text = result.text
        if self.outcome.output is not None:
            text = output.text_of(self.outcome.output)
            self._replacement = result.replaced_by(self.outcome.output)
        if result.failure:
            error = f"Exit code {result.failure}\n{text}"
            self._fire("PostToolUseFailure", {**call.fields(), "error": error})
        return text

    def _is_continuation(self) -> bool:
        """Copilot submits a Stop hook's reason as a prompt, which the person never typed."""
        if self._name != "UserPromptSubmit":
            return False
        store = state.session_store(self._session)
        reason = store.get(_CONTINUATION)
        if not reason:
            return False
        store.set(_CONTINUATION, None)
        return str(reason) in str(self._received.get("prompt"))

    def reply(self) -> str:
        """Copilot shows the person no `systemMessage`, but it does show a line of progress."""
        lines = [{"type": "progress", "message": text} for text in self.outcome.for_person]
        return "\n".join(map(fast.dumps, filter(None, [*lines, self._message()])))

    def _message(self) -> dict[str, Any]:
        outcome = self.outcome
        if outcome.stop_reason is not None and self._name in _STOPS:
            return {}
        if self._name in _STOPS:
            return self._go_on(joined(outcome.blocks + outcome.context))
        if self._name == "UserPromptSubmit" and outcome.blocks:
            return {"decision": "block", "reason": joined(outcome.blocks)}
        message = {**outcome.request_decision, **self._about_the_call()}
        if context := joined(outcome.blocks + outcome.context):
            message["additionalContext"] = context
        if self._replacement is not None:
            replaced = {"resultType": "success", "textResultForLlm": self._replacement}
            message["modifiedResult"] = replaced
        return message

    def _about_the_call(self) -> dict[str, Any]:
        outcome = self.outcome
        message = {}
        if outcome.permission:
            message = permission_reply(outcome.permission, outcome.permission_reason)
        is_patch = isinstance(self._received.get("tool_input"), str)
        if outcome.tool_input is not None and not is_patch:
            message["modifiedArgs"] = own_arguments(self._tool, outcome.tool_input)
        return message

    def _go_on(self, reason: str) -> dict[str, Any]:
        """A block is the only way to the model when it stops."""
        if not reason:
            return {}
        start = reason.strip()[:_CONTINUATION_CHARACTERS]
        state.session_store(self._session).set(_CONTINUATION, start)
        return {"decision": "block", "reason": reason}
