"""Runs an event's command hooks, and masks and logs what they say."""

from __future__ import annotations

import time

from ccsetup.engine.api import failures, output
from ccsetup.engine.api.failures import OutOfTime, out_of_time
from ccsetup.engine.api.results import Result, replace_response
from ccsetup.engine.dispatch.command_hooks import launcher
from ccsetup.engine.dispatch.command_hooks.answers import Answer, answer_of
from ccsetup.engine.dispatch.command_hooks.output import take_replacement
from ccsetup.engine.system import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from ccsetup.engine.api.event import Event
    from ccsetup.engine.dispatch.command_hooks.definition import Definition

MOST_RESTARTS = 50  # Of one turn, by adopted Stop hooks. Other hooks get one.
_SHARE_FOR_MASKING = 0.1
_MOST_RESERVED_SECONDS = 2.0
_LEAST_MASKING_SECONDS = 0.1
_WITHHELD = "(withheld, as redaction failed)"
# Claude Code acts on these, and a placeholder would change what it does.
_VERBATIM = (
    *("decision", "permissionDecision", "behavior", "action", "content"),
    *("updatedInput", "updatedPermissions", "watchPaths", "worktreePath"),
)
# Tool output that `redact` has not been through.
_OTHER_OUTPUT = {"PostToolUseFailure": "error", "PostToolBatch": "tool_calls"}
# The log's word for an answer that has each field, the weightiest first.
_OUTCOMES = {
    "reason": "block",
    "stopReason": "block",
    "additionalContext": "add_context",
    "systemMessage": "tell_person",
}


class Batch:
    def __init__(self, event: Event, seconds: float, add_result: Callable[[Result], None]) -> None:
        self._event = event
        self._add_result = add_result
        self._end = time.monotonic() + seconds
        self._seconds = seconds - min(_MOST_RESERVED_SECONDS, seconds * _SHARE_FOR_MASKING)

    def run(self, definitions: list[Definition]) -> Iterator[Answer]:
        restarts = self._count_restarts(definitions)
        runs = launcher.run_all(definitions, self._payload(), self._event, self._seconds)
        for run in runs:
            answer = answer_of(run)
            if restarts >= (MOST_RESTARTS if run.definition.is_adopted else 1):
                answer = _without_restart(answer)
            self._mask_and_log(answer)
            yield answer

    def _count_restarts(self, definitions: list[Definition]) -> int:
        event = self._event
        if not event.name.endswith("Stop") or not any(each.is_adopted for each in definitions):
            return int(event.stop_hook_active)
        key = f"restarts {event.payload.get('agent_id', '')} {definitions[0].folder}"
        restarts: int = event.session_store.get(key, 0) + 1 if event.stop_hook_active else 0
        event.session_store.set(key, restarts)
        return restarts

    def _payload(self) -> dict[str, Any]:
        payload = dict(self._event.payload)
        field = _OTHER_OUTPUT.get(self._event.name, "")
        if field in payload:
            payload[field] = self._masked(payload[field])
        return payload

    def _mask_and_log(self, answer: Answer) -> None:
        has_replaced = self._replace_output(answer)
        answer.fields = self._masked_fields(answer.fields)
        answer.specific = self._masked_fields(answer.specific)
        if self._event.name != "WorktreeCreate":  # There it is a path.
            answer.plain = self._masked(answer.plain)
        self._log(answer, has_replaced)
        if answer.error:
            self._report_error(answer)
        self._event.is_denied |= answer.blocks

    def _replace_output(self, answer: Answer) -> bool:
        try:
            response = take_replacement(answer, self._event)
        except ValueError:
            answer.error = "Its updatedToolOutput lacks the shape of tool_response, and is ignored"
            return False
        if response is not None:
            self._add_result(replace_response(self._masked(response)))
        return response is not None

    def _masked_fields(self, fields: dict[str, Any]) -> dict[str, Any]:
        masked = dict(fields)
        for name, value in fields.items():
            if name == "decision" and isinstance(value, dict):
                masked[name] = self._masked_fields(value)
            elif name not in _VERBATIM:
                masked[name] = self._masked(value)
        return masked

    def _masked(self, value: Any) -> Any:
        if not value or not self._event.redaction["enabled"]:
            return value
        fast.set_alarm(max(self._end - time.monotonic(), _LEAST_MASKING_SECONDS), out_of_time)
        try:
            return output.map_text(value, self._event.mask)
        except (Exception, OutOfTime):  # A decision stands without its words.
            return output.map_text(value, lambda _: _WITHHELD)
        finally:
            fast.set_alarm(0, out_of_time)

    def _log(self, answer: Answer, has_replaced: bool) -> None:
        outcome, message = _outcome(answer, has_replaced)
        if outcome:
            fields = {"message": failures.safe(message, self._event)}
            failures.log(self._event, answer.definition.name, outcome, fields)

    def _report_error(self, answer: Answer) -> None:
        """Every time, as Claude Code does."""
        name = answer.definition.name
        cause = failures.safe(answer.error, self._event)
        failures.log(self._event, name, "failed", {"message": cause})
        said = answer.fields.get("systemMessage", "")
        answer.fields["systemMessage"] = f"{said}\nccsetup: the {name} hook failed. {cause}".strip()


def _without_restart(answer: Answer) -> Answer:
    if answer.blocks and answer.definition.is_adopted:
        answer.error = f"It has restarted this turn {MOST_RESTARTS} times, so the turn ends"
    answer.fields.pop("decision", None)
    answer.fields.pop("reason", None)
    answer.specific = {}  # Context restarts a turn too.
    return answer


def _outcome(answer: Answer, has_replaced: bool) -> tuple[str, str]:
    """The log's word for what a hook did, and its message. No word for one that was silent."""
    said = {**answer.fields, **answer.specific}
    if "permissionDecision" in said:
        return said["permissionDecision"], said.get("permissionDecisionReason", "")
    if isinstance(said.get("decision"), dict):
        return said["decision"]["behavior"], str(said["decision"].get("message", ""))
    if has_replaced:
        return "replace_output", ""
    for field, outcome in _OUTCOMES.items():
        if field in said:
            return outcome, str(said[field])
    if said or answer.plain:
        return "note", answer.plain or ", ".join(said)
    return "", ""
