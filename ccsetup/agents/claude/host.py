"""What Claude Code does with settings. Tests hold these to the pinned binary."""

import re
from dataclasses import dataclass
from typing import Any

from ccsetup.engine.config import matcher
from ccsetup.engine.dispatch.command_hooks import events

EVENTS = tuple(events.EVENTS)
# With the names that earlier versions had, which shared settings still list.
TOOLS = (
    "Agent",
    "Artifact",
    "AskUserQuestion",
    "Bash",
    "BashOutput",
    "CronCreate",
    "CronDelete",
    "CronList",
    "Edit",
    "EnterPlanMode",
    "EnterWorktree",
    "ExitPlanMode",
    "ExitWorktree",
    "Glob",
    "Grep",
    "KillBash",
    "KillShell",
    "LS",
    "LSP",
    "ListAgents",
    "ListMcpResourcesTool",
    "Monitor",
    "MultiEdit",
    "NotebookEdit",
    "NotebookRead",
    "PowerShell",
    "PushNotification",
    "Read",
    "ReadMcpResourceTool",
    "RemoteTrigger",
    "ReportFindings",
    "ScheduleWakeup",
    "SendMessage",
    "Skill",
    "SlashCommand",
    "StructuredOutput",
    "Task",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskStop",
    "TaskUpdate",
    "TeamCreate",
    "TeamDelete",
    "TodoRead",
    "TodoWrite",
    "ToolSearch",
    "WebFetch",
    "WebSearch",
    "Workflow",
    "Write",
)
TOOL_EVENTS = tuple(name for name, rules in events.EVENTS.items() if rules.is_about_a_tool)

# A fault in one of these would let a tool through unchecked, so it voids the whole file.
GATING_EVENTS = ("PreToolUse", "PermissionRequest")
EVENTS_WITHOUT_MATCHER = ("Stop", "UserPromptSubmit")
MATCHED_VALUES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(TOOL_EVENTS, TOOLS),
    "SessionStart": ("startup", "resume", "clear", "compact", "fork"),
    "PreCompact": ("manual", "auto"),
    "PostCompact": ("manual", "auto"),
    "Setup": ("init", "maintenance"),
}


@dataclass(frozen=True)
class HandlerKeys:
    required: tuple[str, ...]
    types: dict[str, type]  # Of every key that the handler takes.


_COMMON: dict[str, type] = {
    "type": str,
    "if": str,
    "timeout": float,
    "statusMessage": str,
    "once": bool,
}
HANDLER_KEYS = {
    "command": HandlerKeys(
        required=("command",),
        types={
            **_COMMON,
            "command": str,
            "args": list,
            "shell": str,
            "onFailure": str,
            "async": bool,
            "asyncRewake": bool,
        },
    ),
    "prompt": HandlerKeys(
        required=("prompt",),
        types={**_COMMON, "prompt": str, "model": str, "continueOnBlock": bool},
    ),
    "agent": HandlerKeys(
        required=("prompt",),
        types={**_COMMON, "prompt": str, "model": str},
    ),
    "http": HandlerKeys(
        required=("url",),
        types={**_COMMON, "url": str, "onFailure": str, "headers": dict, "allowedEnvVars": list},
    ),
    "mcp_tool": HandlerKeys(
        required=("server", "tool"),
        types={**_COMMON, "server": str, "tool": str, "input": dict, "onFailure": str},
    ),
}
HANDLER_CHOICES = {"shell": ("bash", "powershell"), "onFailure": ("continue", "block")}
LISTS_OF_TEXT = ("args", "allowedEnvVars")

# Names that published hooks read, and that Claude Code does not set.
NEVER_SET = re.compile(
    r"CLAUDE_(?:TOOL_\w+|FILE_PATHS?|FILES?|USER_PROMPT|PROMPT|COMMAND|SESSION_ID|TRANSCRIPT_PATH"
    r"|HOOK_(?:INPUT|EVENT\w*|TYPE|DATA)|EVENT_\w+|NOTIFICATION|WORKING_DIR|CWD|PLUGIN_ROOT"
    r"|PROJECT(?:_ROOT|_PATH|_DIRECTORY)?)|TOOL_(?:INPUT|OUTPUT|NAME|RESULT|RESPONSE)\w*"
)
# The same for an inline command, where nothing else is likely to set them.
NEVER_SET_INLINE = re.compile(
    r"(?i)file(?:_?paths?)?|command|(?:user_)?prompt|project_(?:dir|root)"
)
# Payload fields that do not exist, and the ones that are meant.
WRONG_FIELDS = {
    "tool_output": "tool_response",
    "tool_result": "tool_response",
    "toolResponse": "tool_response",
    "toolOutput": "tool_response",
    "toolInput": "tool_input",
    "tool_args": "tool_input",
    "toolName": "tool_name",
    "user_prompt": "prompt",
    "userPrompt": "prompt",
    "user_message": "prompt",
    "userMessage": "prompt",
}


def matches(event: str, given: Any, value: str) -> bool:
    if event in EVENTS_WITHOUT_MATCHER:
        return True
    return isinstance(given, str) and matcher.matches(given, value)
