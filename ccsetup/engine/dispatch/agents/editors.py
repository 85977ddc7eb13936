"""Cursor and VS Code, by their docs: the hooks that act before a tool. Neither has been run."""

from __future__ import annotations

import os

from ccsetup.engine.dispatch.agents import patches
from ccsetup.engine.dispatch.agents.calls import SHELL_TOOL, Call, renamed
from ccsetup.engine.dispatch.agents.outcome import Outcome, joined, permission_reply
from ccsetup.engine.system import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.dispatch.agents.copilot import Dispatch

CURSOR_TOOLS = {"Shell": SHELL_TOOL, "StrReplace": "Edit", "Delete": "Edit"}
VS_CODE_TOOLS = {
    "run_in_terminal": SHELL_TOOL,
    "read_file": "Read",
    "create_file": "Write",
    "replace_string_in_file": "Edit",
    "multi_replace_string_in_file": "Edit",
    "insert_edit_into_file": "Edit",
    "edit_notebook_file": "Edit",
    "apply_patch": "Edit",
    # The examples in its docs have these names.
    "runTerminalCommand": SHELL_TOOL,
    "createFile": "Write",
    "editFiles": "Edit",
}
_ARGUMENTS = {
    "filePath": "file_path",
    "path": "file_path",
    "contents": "content",
    "oldString": "old_string",
    "newString": "new_string",
    "code": "new_string",
    "newCode": "new_string",
}
_FILE_TOOLS = ("Read", "Write", "Edit")


class VsCode:
    def __init__(self, payload: dict[str, Any], dispatch: Dispatch) -> None:
        self.outcome = Outcome()
        self._dispatch = dispatch
        self._received = payload
        name = str(payload.get("hook_event_name") or payload.get("hookEventName"))
        session = payload.get("session_id") or payload.get("conversation_id")
        self._name = name[:1].upper() + name[1:]
        self.common: dict[str, Any] = {
            "hook_event_name": self._name,
            "session_id": session or payload.get("sessionId"),
            "cwd": _folder_of(payload),
            "has_no_result": True,  # No hook of ours runs after the call.
        }

    def run(self) -> None:
        if self._name != "PreToolUse":
            return
        tool = str(self._received.get("tool_name"))
        for call in _calls_of(tool, self._received.get("tool_input"), self.common["cwd"]):
            self.outcome.add(self._dispatch({**self.common, **call.fields()}))

    def reply(self) -> str:
        message = self._message()
        return fast.dumps(message) if message else ""

    def _message(self) -> dict[str, Any]:
        outcome = self.outcome
        message = {}
        # An "allow" may rest on changed arguments, which are not passed on.
        if outcome.permission in ("deny", "ask"):
            message = permission_reply(outcome.permission, outcome.permission_reason)
        if outcome.for_person:
            message["systemMessage"] = joined(outcome.for_person)
        return message


class Cursor(VsCode):
    def _message(self) -> dict[str, Any]:
        message = super()._message()
        if self.outcome.permission in ("deny", "ask"):
            reason = self.outcome.permission_reason
            if self.outcome.permission == "ask":  # Cursor would run the call without asking.
                reason += " Ask the user to do this, if it is meant."
            message.update(permission_reply("deny", reason))
            message.update(permission="deny", user_message=reason, agent_message=reason)
        elif self.outcome.for_person:
            # Cursor shows the person a hook's words only with a refusal.
            told = joined(self.outcome.for_person)
            message.update(user_message=told, additional_context=f"Tell the user: {told}")
        return message


def _folder_of(payload: dict[str, Any]) -> str:
    roots = payload.get("workspace_roots") or [""]
    folder = str(payload.get("cwd") or roots[0])
    arguments = renamed(payload.get("tool_input"), {"working_directory": "cwd"})
    if own_folder := arguments.get("cwd"):
        return os.path.join(folder, str(own_folder))
    return folder


def _calls_of(tool: str, given: Any, cwd: str) -> list[Call]:
    tool = {**CURSOR_TOOLS, **VS_CODE_TOOLS}.get(tool, tool)
    if tool not in _FILE_TOOLS:
        return [Call(tool, renamed(given, {}))]
    if patch := patches.patch_in(given):
        return patches.calls_in(patch, cwd)
    arguments = renamed(given, _ARGUMENTS)
    if "files" in arguments:
        return [Call(tool, {"file_path": path}) for path in arguments["files"]]
    edits = arguments.get("replacements") or [arguments]
    return [Call(tool, renamed(edit, _ARGUMENTS)) for edit in edits]
