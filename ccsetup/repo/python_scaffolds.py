"""The small working hook, with samples, that `ccsetup create` writes for each event."""

from typing import Any, NamedTuple


class Example(NamedTuple):
    result: str  # The function of the runtime that it answers with.
    condition: str
    text: str
    speaks: dict[str, Any]  # A payload that meets the condition, and one that does not.
    silent: dict[str, Any]


def _bash(command: str, **fields: Any) -> dict[str, Any]:
    return {"tool_name": "Bash", "tool_input": {"command": command}, **fields}


_TURN_END = Example(
    "add_context",
    '"TODO" in event.payload.get("last_assistant_message", "")',
    "The last reply leaves a TODO open.",
    {"last_assistant_message": "Done, but for one TODO."},
    {"last_assistant_message": "Done."},
)
_BEFORE_A_COMMAND = Example(
    "deny",
    'any(command.text.startswith("echo forbidden") for command in event.commands)',
    "This repository does not allow that command.",
    _bash("cd . && echo forbidden"),
    _bash("echo hello"),
)
EXAMPLES = {
    "PreToolUse": _BEFORE_A_COMMAND,
    "PreSkillShellCommand": _BEFORE_A_COMMAND,
    "PostToolUse": Example(
        "add_context",
        'event.tool_name == "Bash" and "DeprecationWarning" in event.output',
        "This repository fixes deprecation warnings as they appear.",
        _bash("make", tool_response={"stdout": "DeprecationWarning: old()"}),
        _bash("make", tool_response={"stdout": "ok"}),
    ),
    "PostToolUseFailure": Example(
        "add_context",
        '"command not found" in event.payload.get("error", "")',
        "The README says how this repository's tools are installed.",
        _bash("just", error="Exit code 127\njust: command not found"),
        _bash("false", error="Exit code 1"),
    ),
    "PostToolBatch": Example(
        "add_context",
        'len(event.payload["tool_calls"]) > 1',
        "In this repository, two builds at once share one output folder.",
        {"tool_calls": [_bash("make app"), _bash("make docs")]},
        {"tool_calls": [_bash("make app")]},
    ),
    "UserPromptSubmit": Example(
        "add_context",
        '"release" in event.prompt.lower()',
        "In this repository, a release starts with the changelog.",
        {"prompt": "Prepare a release"},
        {"prompt": "Fix the tests"},
    ),
    "SessionStart": Example(
        "add_context",
        'event.payload.get("source") == "startup"',
        "The README says how this repository is built and tested.",
        {"source": "startup"},
        {"source": "resume"},
    ),
    "SubagentStart": Example(
        "add_context",
        'event.payload.get("agent_type") == "Explore"',
        "The README says how this repository is laid out.",
        {"agent_type": "Explore"},
        {"agent_type": "Plan"},
    ),
    "Stop": _TURN_END,
    "SubagentStop": _TURN_END,
    "PreCompact": Example(
        "tell_person",
        'event.payload.get("trigger") == "auto"',
        "The context was full, and is being compacted.",
        {"trigger": "auto"},
        {"trigger": "manual"},
    ),
    "Notification": Example(
        "tell_person",
        'event.payload.get("notification_type") == "idle_prompt"',
        "Claude is waiting for you.",
        {"notification_type": "idle_prompt"},
        {"notification_type": "auth_success"},
    ),
    "SessionEnd": Example(
        "tell_person",
        'event.payload.get("reason") == "clear"',
        "The conversation was cleared.",
        {"reason": "clear"},
        {"reason": "other"},
    ),
}

_SCRIPT = '''\
"""A hook of this repository's own. `ccsetup test` runs it on {module}.samples.json."""

from __future__ import annotations

from runtime import Event, Result, {example.result}


def {function}(event: Event) -> Result | None:
    if {example.condition}:
        return {example.result}("{example.text}")
    return None
'''


def script(module: str, event: str, function: str) -> str:
    return _SCRIPT.format(module=module, function=function, example=EXAMPLES[event])


def samples(event: str, example: Example) -> dict[str, Any]:
    speaks = {
        "name": "speaks when it should",
        "event": event,
        "payload": example.speaks,
        "expect": {example.result: example.text},
    }
    silent = {
        "name": "is silent otherwise",
        "event": event,
        "payload": example.silent,
        "expect": {},
    }
    return {"samples": [speaks, silent]}
