"""Fills a sample out to the payload that Claude Code would send."""

from typing import Any

from ccsetup.agents.claude.host import TOOL_EVENTS

Payload = dict[str, Any]  # Claude Code's JSON, whose fields differ by event and by tool.

PROJECT = "{project}"  # Stands for the project's path.
SAMPLE_FILE = "sample.txt"
SAMPLE_TEXT = "hello\n"
_FILE = f"{PROJECT}/{SAMPLE_FILE}"
_TOOL_INPUTS: dict[str, Payload] = {
    "Bash": {"command": "echo hello", "description": "Print a greeting"},
    "Read": {"file_path": _FILE},
    "Write": {"file_path": _FILE, "content": SAMPLE_TEXT},
    "Edit": {"file_path": _FILE, "old_string": "hi", "new_string": "hello"},
    "Grep": {"pattern": "hello"},
}
_TOOL_RESPONSES: dict[str, Payload] = {
    "Bash": {"stdout": "hello", "stderr": "", "interrupted": False, "isImage": False},
    "Read": {"type": "text", "file": {"filePath": _FILE, "content": SAMPLE_TEXT, "numLines": 1}},
    "Write": {"type": "create", "filePath": _FILE, "content": SAMPLE_TEXT},
    "Edit": {"filePath": _FILE, "oldString": "hi", "newString": "hello"},
    "Grep": {"mode": "content", "numFiles": 1, "filenames": [], "content": "hello"},
}
_AGENT = {"agent_id": "a1", "agent_type": "general-purpose"}
_FIELDS: dict[str, Payload] = {
    "UserPromptSubmit": {"prompt": "Go on."},
    "SessionStart": {"source": "startup"},
    "SessionEnd": {"reason": "other"},
    "Stop": {"last_assistant_message": "Done.", "background_tasks": []},
    "SubagentStart": _AGENT,
    "SubagentStop": {**_AGENT, "last_assistant_message": "Done."},
    "PreCompact": {"trigger": "manual", "custom_instructions": None},
    "Notification": {"notification_type": "idle_prompt", "message": "Claude is waiting"},
    "PostToolBatch": {"tool_calls": [{"tool_name": "Bash", "tool_response": "hello"}]},
    "PostToolUseFailure": {"error": "Exit code 1", "is_interrupt": False},
}
USUAL_TOOLS = tuple(_TOOL_INPUTS)


def complete(event: str, given: Payload) -> Payload:
    payload = {
        "permission_mode": "default",
        **_FIELDS.get(event, {}),
        **given,
        "hook_event_name": event,
    }
    if event not in TOOL_EVENTS:
        payload.pop("tool_name", None)
        return payload
    tool = str(payload.setdefault("tool_name", "Bash"))
    _fill_out(payload, "tool_input", _TOOL_INPUTS.get(tool, {}))
    if event == "PostToolUse":
        _fill_out(payload, "tool_response", _TOOL_RESPONSES.get(tool, {}))
    return {"tool_use_id": "toolu_sample", **payload}


def _fill_out(payload: Payload, name: str, usual: Payload) -> None:
    given = payload.get(name, {})
    if isinstance(given, dict):
        payload[name] = {**usual, **given}
