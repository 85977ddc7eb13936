"""What a hook is given."""

from __future__ import annotations

import os

from ccsetup.engine.api import output
from ccsetup.engine.system import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.secrets.known_values import KnownValues
    from ccsetup.engine.shell.program import Program

# The hooks module's event. What it masks is the tool's own result, not what a hook has to say.
_ROW_EVENT = "session.append"
_TOOLS_ON_FILES = ("Read", "Grep", "Write")
_SHELL_TOOLS = ("Bash", "PowerShell")


class Event:
    """One hook event. `payload` is what Claude Code sent, with earlier hooks' changes to output."""

    def __init__(self, payload: dict[str, Any], redaction: dict[str, Any] | None = None) -> None:
        self.payload = payload
        self.name: str = payload["hook_event_name"]
        self.session_id = self._text("session_id") or "unknown"
        self.tool_name = self._text("tool_name")
        tool_input = payload.get("tool_input")
        self.tool_input: dict[str, Any] = tool_input if isinstance(tool_input, dict) else {}
        self.cwd = self._text("cwd") or os.getcwd()
        self.project_dir = os.environ.get("CLAUDE_PROJECT_DIR") or self.cwd
        self.transcript_path = self._text("transcript_path")
        self.stop_hook_active = self.name.endswith("Stop") and bool(payload.get("stop_hook_active"))
        self.failed_command = bool(payload.get("failed_command"))  # See dispatch/failed_command.
        # `ccsetup replay` sets this. The event is then long past, and may be another machine's:
        # a hook must start no program, and neither read nor change the project.
        self.is_replay = False
        self.is_trial = False  # `ccsetup explain` sets this. The call will never run.
        self.deadline = 0.0  # When the hook's time is up, by `time.monotonic`. Not public API.
        self.is_denied = False  # Whether an earlier hook has stopped this call for good.
        self.options: dict[str, Any] = {}
        # Those of the options that someone chose or a standard locks. Not public API.
        self.fixed_options: set[str] = set()
        self.redaction = redaction or {"patterns": [], "allow": []}
        self.log_fields: dict[str, Any] = {}
        self.replaced: dict[str, str] = {}  # What `mask` has put for what. Not public API.
        self._commands: list[Program] | None = None
        self._known_values: KnownValues | None = None
        self._last_masked: object = None  # A later hook often masks what redact just has.

    def _text(self, field: str) -> str:
        value = self.payload.get(field)
        return value if isinstance(value, str) else ""

    @property
    def prompt(self) -> str:
        return self._text("prompt")

    @property
    def command(self) -> str:
        return str(self.tool_input.get("command") or "")

    @property
    def commands(self) -> list[Program]:
        """The commands that the shell would run for this call, in order."""
        if self.tool_name not in _SHELL_TOOLS:
            return []
        if self._commands is None:
            from ccsetup.engine.shell.walk import programs

            in_powershell = self.tool_name == "PowerShell"
            self._commands = programs(
                self.command, self.cwd, through_runners=True, in_powershell=in_powershell
            )
        return self._commands

    @property
    def file_path(self) -> str:
        return str(self.tool_input.get("file_path") or "")

    @property
    def output(self) -> str:
        return output.text_of(self.payload.get("tool_response"))

    @property
    def session_store(self) -> state.Store:
        return state.session_store(self.session_id)

    @property
    def project_store(self) -> state.Store:
        return state.project_store(self.project_dir)

    def mask(self, text: str) -> str:
        """`text` without its secrets. Call it before text is cut or stored."""
        if self.name == _ROW_EVENT and self.may_skip_paths:
            return self.mask_by_path(text)
        if text and (text, self.redaction) != self._last_masked:
            text = self._mask(text, guesses=True)
            self._last_masked = (text, self.redaction)
        return text

    @property
    def may_skip_paths(self) -> bool:
        """Whether `redact.skip-paths` bears on this call. Not public API."""
        has_paths = bool(self.redaction.get("skip-paths"))
        return has_paths and self.tool_name in _TOOLS_ON_FILES and not self.is_replay

    def mask_by_path(self, text: str) -> str:
        """For the result of a Read or a Grep, or a file that a Write replaces. Not public API."""
        if not self.may_skip_paths:
            return self.mask(text)
        from ccsetup.engine.secrets.skip_paths import SkippedFiles

        path = self.file_path or str(self.tool_input.get("path") or "")
        skipped = SkippedFiles(self.redaction, self.project_dir, self.cwd)
        return skipped.mask(text, self.tool_name, path, self._mask)

    def _mask(self, text: str, guesses: bool) -> str:
        from ccsetup.engine.secrets.masking import mask

        patterns, allow = self.redaction["patterns"], self.redaction["allow"]
        if self.is_replay:
            return mask(text, patterns, allow, guesses=guesses)
        known = self.known_values().spans
        return mask(
            text, patterns, allow, tagged=True, known=known, guesses=guesses, replaced=self.replaced
        )

    def known_values(self) -> KnownValues:
        """The secrets that this machine holds. Reading them also notes them. Not public API."""
        if self._known_values is None:
            from ccsetup.engine.secrets.known_values import KnownValues

            names_env_file = ".env" in self.command + self.file_path
            self._known_values = KnownValues(self.project_dir, self.cwd, names_env_file)
        return self._known_values

    def log(self, message: str, **counts: int) -> None:
        """Say in the log what this hook did. `ccsetup report` adds up the counts."""
        self.log_fields.update(counts, message=message)
