"""What a rule's conditions are held against. Each fact is worked out when first asked for."""

from __future__ import annotations

import os

from ccsetup.engine.config.matcher import names_of
from ccsetup.engine.config.rule_format import EDIT, EDITING_TOOLS, SHELL_TOOLS
from ccsetup.engine.system import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ccsetup.engine.api import Event
    from ccsetup.engine.rules.files import File

_RULES_EVENTS = {"PreSkillShellCommand": "PreToolUse", "PostToolUseFailure": "PostToolUse"}


class Facts:
    """In a replay nothing is read from the disk, and the payload may give `branch`."""

    def __init__(self, event: Event) -> None:
        self.event = event
        self.event_name = _RULES_EVENTS.get(event.name, event.name)
        self.is_shell = event.tool_name in SHELL_TOOLS
        self.tools = names_of(event.tool_name) + (
            [EDIT] if event.tool_name in EDITING_TOOLS else []
        )
        self.path_lists: list[list[str]] = []  # Of all the rules, so that one search serves them.
        # Of the turn, on Stop.
        self.changed: list[File] = []
        self.has_run: Callable[[str], bool] = lambda pattern: False
        self._known: dict[str, Any] = {}

    def _once(self, name: str, work_out: Callable[[], Any]) -> Any:
        if name not in self._known:
            self._known[name] = work_out()
        return self._known[name]

    def commands(self) -> list[str]:
        return list(self._once("commands", lambda: [each.text for each in self.event.commands]))

    def field(self, name: str) -> list[str]:
        if name not in self.event.tool_input:
            return []
        value = self.event.tool_input[name]
        return [value if isinstance(value, str) else fast.dumps(value)]

    def output(self) -> str:
        response = self.event.payload.get("tool_response")
        if response is None:
            return str(self.event.payload.get("error", ""))
        return self.event.output or ("" if self.is_shell else fast.dumps(response))

    def files(self) -> list[File]:
        """The tool's file, or those that a command writes and that some rule names."""

        def work_out() -> list[File]:
            from ccsetup.engine.rules.files import files_of

            return files_of(self.event, self.path_lists)

        return list(self._once("files", work_out))

    def added(self) -> list[str]:
        if EDIT not in self.tools:
            return []
        from ccsetup.engine.rules.added_lines import added_lines

        return list(self._once("added", lambda: added_lines(self.event)))

    def branch(self, command: int = 0) -> str:
        """Where the file is, or where the command at this position runs. Empty outside git."""
        if self.event.is_replay:
            return str(self.event.payload.get("branch", ""))
        from ccsetup.engine.rules.branch import branch_at, branch_for

        event = self.event
        if event.commands:
            return str(self._once(f"branch {command}", lambda: branch_for(event.commands, command)))
        return str(
            self._once("branch", lambda: branch_at(os.path.join(event.cwd, event.file_path)))
        )
