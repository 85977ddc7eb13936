"""A recorded tool call, and the payloads that Claude Code would have sent for it."""

import re
from dataclasses import dataclass

from ccsetup.engine.config.rule_format import SHELL_TOOLS
from ccsetup.report.transcripts import Json, subject_of

# Claude Code adds these for the model, after the hooks have run.
_EXIT_CODE = re.compile(r"\AExit code \d+\n")
_LINE_NUMBER = re.compile(r"^ *\d+[→\t]", re.MULTILINE)


@dataclass(frozen=True)
class Call:
    id: str
    tool: str
    input: Json
    cwd: str
    message: str  # The id of the message that made it.
    agent: str  # Empty in the main conversation.

    @property
    def subject(self) -> str:
        return subject_of(self.input)

    @property
    def identity(self) -> tuple[str, int]:
        """The same in every transcript that repeats this call."""
        return self.id, hash(self.subject)

    @property
    def is_shell(self) -> bool:
        return self.tool in SHELL_TOOLS

    def before(self) -> Json:
        return self._payload("PreToolUse")

    def after(self, text: str, failed: bool) -> Json:
        """Built from what the model was shown, so that it names no saved file to read."""
        payload = self._payload("PostToolUse")
        if failed:  # As the trap in runtime/failed_commands.py sends it.
            response = {"stdout": _EXIT_CODE.sub("", text)}
            return {**payload, "failed_command": True, "tool_response": response}
        return {**payload, "tool_response": self._response(text)}

    def in_batch(self, text: str) -> Json:
        return {**self._fields(), "tool_response": text}

    def _payload(self, event: str) -> Json:
        payload = {"hook_event_name": event, **self._fields()}
        if self.cwd:
            payload["cwd"] = self.cwd
        if self.agent:
            payload["agent_id"] = self.agent
        return payload

    def _fields(self) -> Json:
        return {"tool_name": self.tool, "tool_input": self.input, "tool_use_id": self.id}

    def _response(self, text: str) -> Json | list[Json]:
        if self.is_shell:
            return {"stdout": text, "stderr": "", "interrupted": False, "isImage": False}
        if self.tool == "Read":
            content = _LINE_NUMBER.sub("", text)
            return {"type": "text", "file": {"filePath": self.subject, "content": content}}
        if self.tool.startswith("mcp__"):
            return [{"type": "text", "text": text}]
        return {"content": text}
