"""How Claude Code treats a command handler on each of its events."""

from __future__ import annotations

# What exit status 2 does, and so which JSON says the same.
DENIES = "denies"
BLOCKS = "blocks"
DECLINES = "declines"
TELLS_PERSON = "tells the person"
NOTHING = "nothing"

# What becomes of output that is not JSON.
IS_CONTEXT = "context"
IS_THE_ANSWER = "the answer"
IS_DROPPED = "dropped"

_TOOL = "tool_name"


class Rules:
    def __init__(
        self,
        matched_field: str = "",
        exit_2: str = TELLS_PERSON,
        plain_output: str = IS_DROPPED,
        timeout: float = 600,
        has_env_file: bool = False,
        differs: str | None = None,
    ) -> None:
        self.matched_field = matched_field  # With none, a matcher is ignored.
        self.exit_2 = exit_2
        self.plain_output = plain_output
        self.timeout = timeout  # In seconds, for a handler that states none.
        self.has_env_file = has_env_file
        self.differs = differs  # Why a handler may act otherwise behind the dispatcher.

    @property
    def is_about_a_tool(self) -> bool:
        return self.matched_field == _TOOL


_FAILS_BY_STATUS = "only an exit status can fail {}, and ccsetup's handler always exits 0"

EVENTS = {
    "PreToolUse": Rules(_TOOL, DENIES),
    "PreSkillShellCommand": Rules(_TOOL, DENIES),
    "PermissionRequest": Rules(_TOOL, NOTHING),
    "PermissionDenied": Rules(_TOOL, NOTHING),
    "PostToolUse": Rules(_TOOL, BLOCKS),
    "PostToolUseFailure": Rules(_TOOL, BLOCKS),
    "PostToolBatch": Rules(exit_2=BLOCKS),
    "Notification": Rules("notification_type"),
    "UserPromptSubmit": Rules(exit_2=BLOCKS, plain_output=IS_CONTEXT, timeout=30),
    "UserPromptExpansion": Rules("command_name", BLOCKS, IS_CONTEXT),
    "Setup": Rules("trigger", has_env_file=True),
    "SessionStart": Rules("source", plain_output=IS_CONTEXT, has_env_file=True),
    "SessionEnd": Rules("reason", timeout=1.5),
    "Stop": Rules(exit_2=BLOCKS),
    "StopFailure": Rules("error", NOTHING),
    "Interrupt": Rules(),
    "SubagentStart": Rules("agent_type"),
    "SubagentStop": Rules("agent_type", BLOCKS),
    "PreCompact": Rules("trigger", BLOCKS, IS_THE_ANSWER),
    "PostCompact": Rules("trigger"),
    "PreModelSwitch": Rules("to_model", BLOCKS, timeout=30),
    "PostModelSwitch": Rules("to_model", plain_output=IS_CONTEXT, timeout=30),
    "TeammateIdle": Rules(exit_2=BLOCKS, differs=_FAILS_BY_STATUS.format("TeammateIdle")),
    "TaskCreated": Rules(exit_2=BLOCKS),
    "TaskCompleted": Rules(exit_2=BLOCKS),
    "Elicitation": Rules("mcp_server_name", DECLINES),
    "ElicitationResult": Rules("mcp_server_name", DECLINES),
    "ConfigChange": Rules("source", BLOCKS),
    "WorktreeCreate": Rules(
        plain_output=IS_THE_ANSWER, differs=_FAILS_BY_STATUS.format("WorktreeCreate")
    ),
    "WorktreeRemove": Rules(differs=_FAILS_BY_STATUS.format("WorktreeRemove")),
    "InstructionsLoaded": Rules("load_reason", NOTHING),
    "CwdChanged": Rules(has_env_file=True),
    "FileChanged": Rules(
        "file_path",
        has_env_file=True,
        differs="on FileChanged the matcher in settings.json is also the list of files to watch",
    ),
    "DirectoryAdded": Rules("source"),
    "MessageDisplay": Rules(exit_2=NOTHING, timeout=10),
}
