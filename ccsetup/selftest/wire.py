"""Starts a handler as Claude Code does, and reads its answer as Claude Code would."""

import json
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ccsetup.agents.claude.payloads import Payload
from ccsetup.engine.api import output
from ccsetup.engine.config.wiring import Handler
from ccsetup.engine.dispatch.command_hooks import events
from ccsetup.engine.system import process, shells
from ccsetup.selftest.scratch import Scratch

_MOST_SECONDS = 60
_BLOCKING_STATUS = 2
# Python and sh also exit with that status when they cannot find their script.
_SIGNS_OF_NO_SCRIPT = ("No such file", "cannot open")
_SHOWN_CHARACTERS = 200
_KIND_OF_PLAIN_OUTPUT = {events.IS_CONTEXT: "add_context", events.IS_THE_ANSWER: "output"}
_PERMISSIONS = ("allow", "deny", "ask")
_SEEN_BY_THE_MODEL = {"add_context", "replace_output", "deny"}


@dataclass(frozen=True)
class Answer:
    results: dict[str, str]  # By the names that hooks use; "unseen" is output that goes nowhere.
    fault: str | None
    status: int | None
    milliseconds: int

    @property
    def model_sees(self) -> bool:
        return bool(_SEEN_BY_THE_MODEL & set(self.results))


class _Ignored(Exception):
    """Says why Claude Code would ignore an answer."""


def call(handler: Handler, payload: Payload, scratch: Scratch, cwd: Path) -> Answer:
    sent = json.dumps(payload).encode()
    command = _command(handler, scratch)
    seconds = _seconds(handler)
    started = time.perf_counter()
    try:
        done = process.run(command, str(cwd), seconds, sent, scratch.environment)
    except OSError as error:
        return Answer({}, f"it cannot start: {error.strerror}: {error.filename}", None, 0)
    milliseconds = milliseconds_since(started)
    if done.status is None:
        return Answer({}, f"it did not finish in {seconds} s", None, milliseconds)
    try:
        results = _results(done.status, done.stdout, done.stderr, payload)
    except _Ignored as fault:
        return Answer({}, str(fault), done.status, milliseconds)
    return Answer(results, None, done.status, milliseconds)


def milliseconds_since(started: float) -> int:
    return round((time.perf_counter() - started) * 1000)


def _seconds(handler: Handler) -> float:
    timeout = handler.fields.get("timeout")
    if isinstance(timeout, int | float):
        return min(timeout, _MOST_SECONDS)
    return _MOST_SECONDS


def _command(handler: Handler, scratch: Scratch) -> list[str]:
    fields = handler.fields
    if isinstance(fields.get("args"), list):
        words = [fields["command"], *map(str, fields["args"])]
        return [word.replace("${CLAUDE_PROJECT_DIR}", str(scratch.project)) for word in words]
    if fields.get("shell") == "powershell":
        return shells.in_powershell(fields["command"])
    return [shells.posix_shell() or "sh", "-c", fields["command"]]


def _results(status: int, stdout: str, stderr: str, payload: Payload) -> dict[str, str]:
    last_words = stderr.strip().rpartition("\n")[2][:_SHOWN_CHARACTERS]
    has_no_script = any(sign in last_words for sign in _SIGNS_OF_NO_SCRIPT)
    if status == _BLOCKING_STATUS and not has_no_script:
        return {"deny": stderr}
    if status:
        raise _Ignored(f"it exits with {status}: {last_words}")
    if not stdout:
        return {}
    return _read(stdout, payload)


def _read(stdout: str, payload: Payload) -> dict[str, str]:
    event = payload["hook_event_name"]
    try:
        reply = dict(json.loads(stdout))
        specific = dict(reply.get("hookSpecificOutput", {"hookEventName": event}))
    except (ValueError, TypeError):
        rules = events.EVENTS.get(event, events.Rules())
        return {_KIND_OF_PLAIN_OUTPUT.get(rules.plain_output, "unseen"): stdout}
    if specific.get("hookEventName") != event:
        raise _Ignored(f"its hookEventName is not {event}, so the answer is ignored")
    if "additionalContext" in reply:
        raise _Ignored("its additionalContext is at the top level, where the model never sees it")
    results = {
        "add_context": specific.get("additionalContext"),
        "tell_person": reply.get("systemMessage"),
        **_decisions(reply, specific),
    }
    results["replace_output"] = _replacement_text(specific.get("updatedToolOutput"), payload)
    return {kind: str(text) for kind, text in results.items() if text is not None}


def _decisions(reply: dict[str, Any], specific: dict[str, Any]) -> dict[str, Any]:
    decisions = {}
    if specific.get("permissionDecision") in _PERMISSIONS:
        decisions[specific["permissionDecision"]] = specific.get("permissionDecisionReason", "")
    on_request = specific.get("decision")
    if isinstance(on_request, dict) and on_request.get("behavior") in _PERMISSIONS:
        decisions[on_request["behavior"]] = on_request.get("message", "")
    if reply.get("decision") == "block":
        decisions["deny"] = reply.get("reason", "")
    if reply.get("continue") is False:
        decisions["stop"] = reply.get("stopReason", "")
    if "updatedInput" in specific:
        decisions["update_input"] = json.dumps(specific["updatedInput"], sort_keys=True)
    return decisions


def _replacement_text(replacement: Any, payload: Payload) -> str | None:
    if replacement is None:
        return None
    original = payload.get("tool_response")
    if isinstance(original, dict):
        keeps_shape = isinstance(replacement, dict) and original.keys() <= replacement.keys()
        if not keeps_shape:
            raise _Ignored("its updatedToolOutput lacks fields of tool_response, so it is ignored")
    return output.text_of(replacement)
