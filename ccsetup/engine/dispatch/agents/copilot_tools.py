"""Copilot CLI's tool calls and their results, in Claude Code's shapes."""

from __future__ import annotations

import os

from ccsetup.engine.api import output
from ccsetup.engine.api.copilot_transcript import failure_in, split_status
from ccsetup.engine.dispatch.agents import patches
from ccsetup.engine.dispatch.agents.calls import SHELL_TOOL, Call, renamed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FILE_TOOLS = ("Read", "Write", "Edit")
_FILE_ARGUMENTS = {
    "path": "file_path",
    "file_text": "content",
    "old_str": "old_string",
    "new_str": "new_string",
}
_TOOLS = {"Bash": SHELL_TOOL, "read_bash": "BashOutput", "read_powershell": "BashOutput"}
_SHELL_TOOLS = tuple(_TOOLS.values())
_TOO_LARGE = "Output too large to read at once"
_SAVED_TO = "Saved to: "
_SAVED_NAME = "copilot-tool-output"


def calls_of(tool: str, arguments: Any, cwd: str) -> list[Call]:
    if tool in ("Edit", "apply_patch") and (patch := patches.patch_in(arguments)):
        return patches.calls_in(patch, cwd)
    if tool in _FILE_TOOLS:
        return [Call(tool, renamed(arguments, _FILE_ARGUMENTS))]
    if "-" in tool and not tool.startswith("mcp__"):  # An MCP tool is named server-tool.
        tool = "mcp__" + tool.replace("-", "__", 1)
    return [Call(_TOOLS.get(tool, tool), renamed(arguments, {}))]


def own_arguments(tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """Claude Code's arguments under Copilot's names."""
    if tool not in _FILE_TOOLS:
        return arguments
    return renamed(arguments, {ours: theirs for theirs, ours in _FILE_ARGUMENTS.items()})


class ToolResult:
    """The text that the model is about to get, apart from the line on how a command ended."""

    def __init__(self, call: Call, text: str) -> None:
        self._call = call
        self.text, self._status_line = (
            split_status(text) if call.tool in _SHELL_TOOLS else (text, "")
        )

    @property
    def failure(self) -> str:
        """The exit code of a command that failed, and otherwise empty."""
        return failure_in(self._status_line) if self._call.tool == SHELL_TOOL else ""

    @property
    def is_still_running(self) -> bool:
        last_line = self.text.rpartition("\n")[2]
        is_unfinished = last_line.startswith("<command ") and "shellId" in last_line
        return self._call.tool == SHELL_TOOL and is_unfinished

    def response(self) -> Any:
        tool = self._call.tool
        path = self._call.arguments.get("file_path", "")
        if tool in _SHELL_TOOLS:
            return {"stdout": self.text, "stderr": "", "interrupted": False, **self._saved()}
        if tool == "Read":
            return {"type": "text", "file": {"filePath": path, "content": self.text}}
        if tool == "Grep":
            return {"mode": self._call.arguments.get("output_mode", ""), "content": self.text}
        if tool == "Write":  # Copilot's tool makes only new files.
            return {"type": "create", "filePath": path, "result": self.text}
        if self._call.replacements:
            before = patches.text_before(self._call)
            return {"filePath": path, "originalFile": before, "result": self.text}
        if tool.startswith("mcp__"):
            return [{"type": "text", "text": self.text}]
        return {"result": self.text}

    def _saved(self) -> dict[str, str]:
        """Where the whole is, if the text is only a preview."""
        first_line = self.text.partition("\n")[0]
        path = first_line.partition(_SAVED_TO)[2]
        if first_line.startswith(_TOO_LARGE) and _SAVED_NAME in os.path.basename(path):
            return {"persistedOutputPath": path}
        return {}

    def replaced_by(self, response: Any) -> str:
        errors = response.get("stderr") if isinstance(response, dict) else ""
        return "\n".join(filter(None, [output.text_of(response), errors, self._status_line]))
