"""Copilot CLI's names for the tools and arguments that scripted steps use."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field

from ccsetup.agents.claude.model import Use


@dataclass(frozen=True)
class Tool:
    name: str
    renamed: Mapping[str, str] = field(default_factory=dict)  # Arguments, by Claude Code's name.
    required: Mapping[str, str] = field(default_factory=dict)  # Where Claude Code needs none.
    permission: str = ""  # The kind that `--deny-tool` takes.


_SHELL = "powershell" if os.name == "nt" else "bash"
_PATH = {"file_path": "path"}
TOOLS = {
    "Bash": Tool(_SHELL, required={"description": "A scripted step"}, permission="shell"),
    "Read": Tool("view", _PATH),
    "Write": Tool("create", {**_PATH, "content": "file_text"}, permission="write"),
    "Edit": Tool(
        "edit", {**_PATH, "old_string": "old_str", "new_string": "new_str"}, permission="write"
    ),
    "Grep": Tool("grep", {"path": "paths"}),
    "Glob": Tool("glob", {"path": "paths"}),
}


def translated(step: Use) -> Use:
    """A tool that is not in the table is taken for one of Copilot's own."""
    tool = TOOLS.get(step.tool, Tool(step.tool))
    arguments = {tool.renamed.get(name, name): value for name, value in step.input.items()}
    return Use(tool.name, {**tool.required, **arguments}, step.tokens)


def denied_permissions(allowed_tools: list[str]) -> list[str]:
    granted = {TOOLS[name].permission for name in allowed_tools if name in TOOLS}
    every = {tool.permission for tool in TOOLS.values() if tool.permission}
    return sorted(every - granted)
