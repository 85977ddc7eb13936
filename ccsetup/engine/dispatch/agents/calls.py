"""A tool call in Claude Code's terms."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Other agents' terminals run PowerShell on Windows, whatever their tool is named.
SHELL_TOOL = "PowerShell" if os.name == "nt" else "Bash"


class Call:
    def __init__(self, tool: str, arguments: dict[str, Any]) -> None:
        self.tool = tool
        self.arguments = arguments
        self.replacements: list[tuple[str, str]] = []  # A patch's old and new text, hunk by hunk.

    def fields(self) -> dict[str, Any]:
        return {"tool_name": self.tool, "tool_input": self.arguments}


def renamed(arguments: Any, names: dict[str, str]) -> dict[str, Any]:
    if not isinstance(arguments, dict):
        return {}
    return {names.get(name) or name: value for name, value in arguments.items()}
