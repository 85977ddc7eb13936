"""Fills a sample out to the payload that Claude Code would send."""

from typing import Any

from ccsetup.claude.host import TOOL_EVENTS

_FILE = "{project}/sample.txt"
_TOOL_INPUTS: dict[str, dict[str, Any]] = {
    "Bash": {"command": "echo hello", "description": "Print a greeting"},
    "Read": {"file_path": _FILE},
    "Write": {"file_path": _FILE, "content": "hello\n"},
    "Edit": {"file_path": _FILE, "old_string": "hi", "new_string": "hello"},
    "Grep": {"pattern": "hello"},
}
_TOOL_RESPONSES: dict[str, dict[str, Any]] = {
    "Bash": {"stdout": "hello", "stderr": "", "interrupted": False, "isImage": False},
    "Read": {"type": "text", "file": {"filePath": _FILE, "content": "hello\n", "numLines": 1}},
    "Write": {"type": "create", "filePath": _FILE, "content": "hello\n"},
    "Edit": {"filePath": _FILE, "oldString": "hi", "newString": "hello"},
    "Grep": {"mode": "content", "numFiles": 1, "filenames": [], "content": "hello"},
}
_AGENT = {"agent_id": "a1", "agent_type": "general-purpose"}
_FIELDS: dict[str, dict[str, Any]] = {
    "UserPromptSubmit": {"prompt": "Go on."},
    "SessionStart": {"source": "startup"},
    "SessionEnd": {"reason": "other"},
    "Stop": {"last_assistant_message": "Done.", "background_tasks": []},
    "SubagentStart": _AGENT,
    "SubagentStop": {**_AGENT, "last_assistant_message": "Done."},
    "PreCompact": {"trigger": "manual", "custom_instructions": None},
    "Notification": {"notification_type": "idle_prompt", "message": "Claude is waiting"},
    "PostToolUseFailure": {"error": "Exit code 1", "is_interrupt": False},
}
USUAL_TOOLS = tuple(_TOOL_INPUTS)


def complete(event: str, given: dict[str, Any]) -> dict[str, Any]:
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
    usual = {
        "tool_input": _TOOL_INPUTS,
        **({"tool_response": _TOOL_RESPONSES} if event == "PostToolUse" else {}),
    }
    for name, by_tool in usual.items():
        if isinstance(payload.get(name, {}), dict):
            payload[name] = {**by_tool.get(tool, {}), **payload.get(name, {})}
    return {"tool_use_id": "toolu_sample", **payload}
