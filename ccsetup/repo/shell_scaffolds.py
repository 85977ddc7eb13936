"""The small working command hook that `ccsetup create --language sh` writes for each event."""

import json
from typing import Any, NamedTuple

from ccsetup.agents.claude import host
from ccsetup.engine.dispatch.command_hooks.definition import FOLDER_VARIABLE
from ccsetup.repo import python_scaffolds

_SECONDS = 30
_WATCHED_FILE = ".env"
_MAKES_WORKTREES = "WorktreeCreate"


class _Cue(NamedTuple):
    """The script speaks when this field of the payload has this text in it."""

    field: str
    text: str


# For the payloads of the Python starters.
_CUES = {
    "PreToolUse": _Cue("command", "echo forbidden"),
    "PreSkillShellCommand": _Cue("command", "echo forbidden"),
    "PostToolUse": _Cue("stdout", "DeprecationWarning"),
    "PostToolUseFailure": _Cue("error", "command not found"),
    "PostToolBatch": _Cue("command", "make docs"),
    "UserPromptSubmit": _Cue("prompt", "release"),
    "SessionStart": _Cue("source", "startup"),
    "SubagentStart": _Cue("agent_type", "Explore"),
    "Stop": _Cue("last_assistant_message", "TODO"),
    "SubagentStop": _Cue("last_assistant_message", "TODO"),
    "PreCompact": _Cue("trigger", "auto"),
    "Notification": _Cue("notification_type", "idle_prompt"),
    "SessionEnd": _Cue("reason", "clear"),
}
# For the other events, whose payloads have little else in common.
_UNCHECKED = _Cue("permission_mode", "bypassPermissions")

_HEAD = r"""#!/bin/sh
# A hook of this repository's own. NAME.hook.json says when it runs,
# and `ccsetup test` runs it on NAME.samples.json.
set -eu
payload=$(cat)

# Prints a text field of the payload, at any depth, with its JSON escapes left in.
field() {
  printf '%s\n' "$payload" | sed -nE 's/.*"'"$1"'": *"(([^"\\]|\\.)*)".*/\1/p'
}

"""
_SPEAKS_ON_A_CUE = """\
case $(field {cue.field}) in
*"{cue.text}"*)
  cat <<'JSON'
{reply}
JSON
  ;;
esac
"""
_MAKES_A_WORKTREE = """\
# On this event the hook makes the worktree in Claude Code's place, and prints its path.
folder="$CLAUDE_PROJECT_DIR/.claude/worktrees/$(field name)"
if [ ! -d "$folder" ]; then
  git worktree add --quiet --detach "$folder"
fi
printf '%s\\n' "$folder"
"""


def description(name: str, event: str) -> dict[str, Any]:
    fields: dict[str, Any] = {"event": event}
    if event in host.TOOL_EVENTS:
        fields["matcher"] = "Bash"
    if event == "FileChanged":
        fields["matcher"] = _WATCHED_FILE
    # Not `sh SCRIPT`: with the script missing, that would exit 2 and block Claude.
    return {**fields, "command": f'"${FOLDER_VARIABLE}/{name}.sh"', "timeout": _SECONDS}


def script(name: str, event: str) -> str:
    head = _HEAD.replace("NAME", name)
    if event == _MAKES_WORKTREES:
        return head + _MAKES_A_WORKTREE
    reply = json.dumps(_reply(event, _starter(event)), indent=2)
    return head + _SPEAKS_ON_A_CUE.format(cue=_CUES.get(event, _UNCHECKED), reply=reply)


def samples(event: str) -> dict[str, Any]:
    if event != _MAKES_WORKTREES:
        return python_scaffolds.samples(event, _starter(event))
    sample = {
        "name": "makes a worktree",
        "event": event,
        "committed": {"first.txt": "A worktree needs a commit.\n"},
        "payload": {"name": "topic"},
        "expect": {"output": "{project}/.claude/worktrees/topic\n"},
    }
    return {"samples": [sample]}


def _starter(event: str) -> python_scaffolds.Example:
    if event in _CUES:
        return python_scaffolds.EXAMPLES[event]
    text = f"{event} happened with permission checks off."
    speaks = {_UNCHECKED.field: _UNCHECKED.text}
    return python_scaffolds.Example("tell_person", "", text, speaks, {})


def _reply(event: str, starter: python_scaffolds.Example) -> dict[str, Any]:
    if starter.result == "tell_person":
        return {"systemMessage": starter.text}
    fields = {"additionalContext": starter.text}
    if starter.result == "deny":
        fields = {"permissionDecision": "deny", "permissionDecisionReason": starter.text}
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}
