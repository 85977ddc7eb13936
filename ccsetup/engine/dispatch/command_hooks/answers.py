"""Puts what one command did, its exit status included, as the JSON that says the same.

An answer that Claude Code would reject is rejected here, or it would void the whole reply.
"""

from __future__ import annotations

from ccsetup.engine.dispatch.command_hooks import events
from ccsetup.engine.system import fast
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.dispatch.command_hooks.definition import Definition
    from ccsetup.engine.dispatch.command_hooks.launcher import Run

SPECIFIC = "hookSpecificOutput"
PERMISSIONS = ("deny", "defer", "ask", "allow")  # The strongest first.
_BLOCKING_STATUS = 2
_TYPES = {
    **dict.fromkeys(("continue", "suppressOutput"), bool),
    **dict.fromkeys(("stopReason", "reason", "systemMessage", "terminalSequence"), str),
    SPECIFIC: dict,
}
_SPECIFIC_TYPES = {
    **dict.fromkeys(("additionalContext", "permissionDecisionReason", "classifierContext"), str),
    **dict.fromkeys(("sessionTitle", "initialUserMessage", "displayContent"), str),
    **dict.fromkeys(("retry", "reloadSkills", "suppressOriginalPrompt"), bool),
    "updatedInput": dict,
    "watchPaths": list,
}
_OLDER_PERMISSIONS = {"approve": "allow", "block": "deny"}
# What sh, Python, Perl and uv say as they exit 2 for want of the script.
_NO_SCRIPT = Regex(
    r"(?:.*: \d+: (?:\.: )?[Cc]an(?:not|'t) open |.*: can't open file '"
    r"|Can't open perl script |error: Failed to spawn: )"
)


class Answer:
    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.fields: dict[str, Any] = {}  # At the top of the JSON.
        self.specific: dict[str, Any] = {}  # Those of its `hookSpecificOutput`.
        self.plain = ""  # For an event that takes the output as it is.
        self.error = ""  # It blocks nothing.

    @property
    def blocks(self) -> bool:
        is_denied = self.specific.get("permissionDecision") == "deny"
        return is_denied or self.fields.get("decision") == "block"


def answer_of(run: Run) -> Answer:
    answer = Answer(run.definition)
    status = run.done.status
    if status is None:
        answer.error = f"It was ended after {run.seconds:.3g} s"
        return answer
    stderr = run.done.stderr.strip()
    is_json = _take_json(answer, run.done.stdout.strip())
    is_missing = not run.definition.is_adopted and _NO_SCRIPT.match(stderr)
    if status == _BLOCKING_STATUS and not is_missing:
        _take_exit_2(answer, stderr or "No stderr output")
    elif status and not is_json:
        answer.error = f"It exited with {status}: {stderr or 'no message'}"
    elif not is_json:
        _take_plain(answer, run.done.stdout.strip())
    return answer


def _take_json(answer: Answer, stdout: str) -> bool:
    """Whether `stdout` was meant as JSON."""
    if not (stdout.startswith("{") and stdout.endswith("}")):
        return False
    try:
        fields = fast.loads(stdout)
        _check(fields, answer.definition.event)
    except (ValueError, RecursionError) as error:
        answer.error = f"Its output is not a valid reply: {error}"
        return True
    if "async" not in fields:  # That would have Claude Code set the whole reply aside.
        answer.specific = fields.pop(SPECIFIC, {})
        answer.fields = fields
        _take_older_decision(answer)
    return True


def _check(fields: dict[str, Any], event: str) -> None:
    _check_types(fields, _TYPES)
    _check_choice(fields, "decision", tuple(_OLDER_PERMISSIONS))
    if SPECIFIC not in fields:
        return
    specific = fields[SPECIFIC]
    if specific.pop("hookEventName", None) != event:
        raise ValueError(f'hookEventName must be "{event}"')
    _check_types(specific, _SPECIFIC_TYPES)
    _check_choice(specific, "permissionDecision", PERMISSIONS)
    _check_choice(specific, "action", ("accept", "decline", "cancel"))
    if event == "PermissionRequest":
        decision = specific.get("decision")
        if not isinstance(decision, dict) or decision.get("behavior") not in ("allow", "deny"):
            raise ValueError("decision.behavior must be allow or deny")


def _check_types(fields: dict[str, Any], types: dict[str, type]) -> None:
    for name, value in fields.items():
        if not isinstance(value, types.get(name, object)):
            raise ValueError(f"{name} has the wrong type")


def _check_choice(fields: dict[str, Any], name: str, choices: tuple[str, ...]) -> None:
    if name in fields and fields[name] not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}")


def _take_older_decision(answer: Answer) -> None:
    """Before a tool, `decision` is the older spelling of `permissionDecision`."""
    if answer.definition.rules.exit_2 == events.DENIES:
        decision = answer.fields.pop("decision", None)
        reason = answer.fields.pop("reason", None)
        if decision:
            answer.specific.setdefault("permissionDecision", _OLDER_PERMISSIONS[decision])
        if reason:
            answer.specific.setdefault("permissionDecisionReason", reason)
    elif not answer.blocks:
        answer.fields.pop("decision", None)
        answer.fields.pop("reason", None)


def _take_exit_2(answer: Answer, stderr: str) -> None:
    definition = answer.definition
    if answer.blocks:
        return
    label = " ".join(definition.words) if definition.is_adopted else definition.name
    reason = f"[{label}]: {stderr}"
    effect = definition.rules.exit_2
    if effect == events.DENIES:
        answer.specific.update(permissionDecision="deny", permissionDecisionReason=reason)
    elif effect == events.BLOCKS:
        answer.fields.update(decision="block", reason=reason)
    elif effect == events.DECLINES:
        answer.specific = {"action": "decline"}
    elif effect == events.TELLS_PERSON:
        answer.fields["systemMessage"] = reason


def _take_plain(answer: Answer, stdout: str) -> None:
    use = answer.definition.rules.plain_output
    if stdout and use == events.IS_CONTEXT:
        answer.specific["additionalContext"] = stdout
    elif use == events.IS_THE_ANSWER:
        answer.plain = stdout
