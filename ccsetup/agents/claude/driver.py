"""Runs one turn of Claude Code with no account, and reports what the model was sent."""

import os
import shutil
import subprocess
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from ccsetup.agents.claude.model import Request, ScriptedModel, Step
from ccsetup.agents.claude.version import Version, parse
from ccsetup.engine.system.errors import UserError

USUAL_PROMPT = "Go on."
USUAL_TOOLS = "Bash,Read,Edit,Write,Grep"
_TURN_SECONDS = 120
_SHOWN_CHARACTERS = 300
# Where programs and temporary files are. Windows starts few programs without these.
_INHERITED_VARIABLES = (
    *("PATH", "PATHEXT", "COMSPEC", "TEMP", "TMP", "OS", "PROCESSOR_ARCHITECTURE"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "PROGRAMDATA", "PSMODULEPATH"),
    *("PROGRAMFILES", "PROGRAMFILES(X86)", "PROGRAMW6432", "CLAUDE_CODE_GIT_BASH_PATH"),
)


def text_of(content: Any) -> str:
    """All the text in a message's content, tool results included."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        return text_of(content.get("text") or content.get("content"))
    return content if isinstance(content, str) else ""


def tool_results(request: Request) -> list[dict[str, Any]]:
    results = []
    for message in request["messages"]:
        if isinstance(message["content"], list):
            results += [block for block in message["content"] if block["type"] == "tool_result"]
    return results


@dataclass(frozen=True)
class Turn:
    requests: list[Request]
    printed: str

    @property
    def seen(self) -> str:
        """What the agent had told the model by the last request."""
        messages = self.requests[-1]["messages"] if self.requests else []
        return text_of([each for each in messages if each["role"] != "assistant"])

    @property
    def results(self) -> list[str]:
        """The text of each tool result, as the model got it."""
        if not self.requests:
            return []
        return [text_of(block) for block in tool_results(self.requests[-1])]


@dataclass
class Agent(ABC):
    """A coding agent's binary, in a scratch home."""

    name: ClassVar[str]
    model_kind: ClassVar[type[ScriptedModel]] = ScriptedModel
    turn_kind: ClassVar[type[Turn]] = Turn
    binary: Path
    home: Path
    cwd: Path
    env: dict[str, str] = field(default_factory=dict)

    def run(
        self,
        *steps: Step,
        prompt: str = USUAL_PROMPT,
        allow: str = USUAL_TOOLS,
        flags: Sequence[str] = (),
    ) -> Turn:
        """Steps and `allow` name tools as Claude Code does."""
        model = self.model_kind(deque(steps))
        printed = self.converse(model, ["-p", prompt, *self.permissions(allow), *flags])
        return self.turn_kind(model.requests, printed)

    @abstractmethod
    def permissions(self, allow: str) -> list[str]:
        """The flags that let these tools run unasked, and no others."""

    @abstractmethod
    def own_variables(self, url: str) -> dict[str, str]:
        """What points this agent at the scripted model, and keeps it offline."""

    def environment(self, url: str) -> dict[str, str]:
        """Built from nothing, so that no real key, proxy or setting can take part."""
        return {
            **{name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ},
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "APPDATA": str(self.home / "AppData/Roaming"),
            "LOCALAPPDATA": str(self.home / "AppData/Local"),
            "SHELL": shutil.which("bash") or "/bin/sh",
            **self.own_variables(url),
            **self.env,
        }

    def converse(self, model: ScriptedModel, arguments: list[str]) -> str:
        """What the agent printed."""
        with model.serving() as url:
            done = self._start(arguments, url)
        printed = (done.stdout + done.stderr).strip()
        if done.returncode and not model.requests:
            last_words = printed[-_SHOWN_CHARACTERS:]
            raise UserError(f"{self.binary} exited with {done.returncode}: {last_words}")
        return printed

    def _start(self, arguments: list[str], url: str) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                [str(self.binary), *arguments],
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


class Claude(Agent):
    name = "claude"

    def permissions(self, allow: str) -> list[str]:
        return ["--permission-mode", "default", "--allowedTools", allow]

    def version(self) -> Version | None:
        """As the binary itself gives it."""
        with ScriptedModel(deque()).serving() as url:
            return parse(self._start(["--version"], url).stdout)

    def own_variables(self, url: str) -> dict[str, str]:
        return {
            "CLAUDE_CONFIG_DIR": str(self.home / ".claude"),
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "made-up-key",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
