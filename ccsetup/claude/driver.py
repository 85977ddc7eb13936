"""Runs one turn of Claude Code with no account, and reports what the model was sent."""

import os
import shutil
import subprocess
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ccsetup.base.errors import UserError
from ccsetup.claude.model import Request, ScriptedModel, Step

_TURN_SECONDS = 120


def text_of(content: Any) -> str:
    """All the text in a message's content, tool results included."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        return text_of(content.get("text") or content.get("content"))
    return content if isinstance(content, str) else ""


def tool_results(request: Request) -> list[dict[str, Any]]:
    contents = [
        each["content"] for each in request["messages"] if isinstance(each["content"], list)
    ]
    return [block for content in contents for block in content if block["type"] == "tool_result"]


@dataclass(frozen=True)
class Turn:
    requests: list[Request]
    printed: str

    @property
    def seen(self) -> str:
        """What Claude Code had told the model by the last request."""
        messages = self.requests[-1]["messages"] if self.requests else []
        return text_of([each for each in messages if each["role"] != "assistant"])

    @property
    def results(self) -> list[str]:
        """The text of each tool result, as the model got it."""
        return (
            [text_of(block) for block in tool_results(self.requests[-1])] if self.requests else []
        )


@dataclass
class Claude:
    binary: Path
    home: Path
    cwd: Path
    env: dict[str, str] = field(default_factory=dict)

    def run(
        self,
        *steps: Step,
        prompt: str = "Go on.",
        allow: str = "Bash,Read,Edit,Write,Grep",
        flags: Sequence[str] = (),
    ) -> Turn:
        model = ScriptedModel(deque(steps))
        command = [self.binary, "-p", prompt, "--permission-mode", "default"]
        with model.serving() as url:
            try:
                done = subprocess.run(
                    [*map(str, command), *flags, "--allowedTools", allow],
                    cwd=self.cwd,
                    env=self.environment(url),
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    encoding="utf-8",
                    errors="replace",
                    timeout=_TURN_SECONDS,
                )
            except subprocess.TimeoutExpired:
                raise UserError(f"{self.binary} did not finish in {_TURN_SECONDS} s.") from None
        printed = (done.stdout + done.stderr).strip()
        if done.returncode and not model.requests:
            raise UserError(f"{self.binary} exited with {done.returncode}: {printed[-300:]}")
        return Turn(model.requests, printed)

    def environment(self, url: str) -> dict[str, str]:
        """Built from nothing, so that no real key, proxy or setting can take part."""
        return {
            **{name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ},
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "CLAUDE_CONFIG_DIR": str(self.home / ".claude"),
            "SHELL": shutil.which("bash") or "/bin/sh",
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "made-up-key",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            **self.env,
        }
