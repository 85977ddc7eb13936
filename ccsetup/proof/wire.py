"""Starts a handler as Claude Code does, and reads its answer as Claude Code would."""

import json
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ccsetup.proof.scratch import Scratch
from ccsetup.repo.settings import Handler
from runtime import output, process

_MOST_SECONDS = 60
_PLAIN_OUTPUT_IS_SEEN = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion")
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


def call(handler: Handler, payload: dict[str, Any], scratch: Scratch, cwd: Path) -> Answer:
    sent = scratch.home / "payload.json"
    sent.write_text(json.dumps(payload))
    timeout = handler.fields.get("timeout")
    seconds = min(timeout, _MOST_SECONDS) if isinstance(timeout, int | float) else _MOST_SECONDS
    started = time.perf_counter()
    try:
        done = process.run(
            _command(handler, scratch), str(cwd), seconds, str(sent), scratch.environment
        )
    except OSError as error:
        return Answer({}, f"it cannot start: {error.strerror}: {error.filename}", None, 0)
    milliseconds = round((time.perf_counter() - started) * 1000)
    last_words = done.stderr.strip().rpartition("\n")[2][:200]
    results: dict[str, str] = {}
    fault = None
    if done.status is None:
        fault = f"it did not finish in {seconds} s"
    elif done.status == 2 and "No such file" not in last_words and "cannot open" not in last_words:
        results = {"deny": done.stderr}
    elif done.status:
        fault = f"it exits with {done.status}: {last_words}"
    elif done.stdout:
        results, fault = _read(done.stdout, payload)
    return Answer(results, fault, done.status, milliseconds)


def _command(handler: Handler, scratch: Scratch) -> list[str]:
    fields = handler.fields
    if isinstance(fields.get("args"), list):
        words = [fields["command"], *map(str, fields["args"])]
        return [word.replace("${CLAUDE_PROJECT_DIR}", str(scratch.project)) for word in words]
    if fields.get("shell") == "powershell":
        shell = shutil.which("pwsh") or "powershell"
        return [shell, "-NoProfile", "-NonInteractive", "-Command", fields["command"]]
    return ["sh", "-c", fields["command"]]


def _read(stdout: str, payload: dict[str, Any]) -> tuple[dict[str, str], str | None]:
    event = payload["hook_event_name"]
    try:
        reply = dict(json.loads(stdout))
        specific = dict(reply.get("hookSpecificOutput", {"hookEventName": event}))
    except (ValueError, TypeError):
        return {"add_context" if event in _PLAIN_OUTPUT_IS_SEEN else "unseen": stdout}, None
    if specific.get("hookEventName") != event:
        return {}, f"its hookEventName is not {event}, so the answer is ignored"
    if "additionalContext" in reply:
        return {}, "its additionalContext is at the top level, where the model never sees it"
    results = {
        "add_context": specific.get("additionalContext"),
        "tell_person": reply.get("systemMessage"),
    }
    if specific.get("permissionDecision") in ("deny", "ask"):
        results[specific["permissionDecision"]] = specific.get("permissionDecisionReason", "")
    if reply.get("decision") == "block":
        results["deny"] = reply.get("reason", "")
    if (replacement := specific.get("updatedToolOutput")) is not None:
        original = payload.get("tool_response")
        if isinstance(original, dict) and not (
            isinstance(replacement, dict) and {*original} <= {*replacement}
        ):
            return {}, "its updatedToolOutput lacks fields of tool_response, so it is ignored"
        results["replace_output"] = output.text_of(replacement)
    return {kind: str(text) for kind, text in results.items() if text is not None}, None
