"""Adds up what transcripts hold, a line at a time."""

import heapq
import json
import re
import sqlite3
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from runtime import transcript
from runtime.programs import programs
from squeeze import is_exempt

LIMITS = (2000, 4000, 8000, 16000)
_LARGEST = 5
_LONGEST_LINE = 64_000_000
_MOST_PENDING = 1000
_MOST_COMMANDS = 5000
_PREPARATION = {"", "cd", "pushd", "export", "source", ".", "set", "for", "echo", "sleep"}
_WITH_SUBCOMMANDS = {
    "git", "npm", "pnpm", "yarn", "npx", "cargo", "go", "docker", "kubectl", "gh", "uv", "pip",
    "make", "just", "poetry", "bun", "dotnet", "terraform",
}  # fmt: skip


class Usage:
    """All sizes are in characters."""

    def __init__(
        self, mask: Callable[[str], str], budget: int, skip: list[str], limits: list[int]
    ) -> None:
        self.by_kind: Counter[str] = Counter()
        self.by_tool: Counter[str] = Counter()
        self.by_command: Counter[str] = Counter()
        self.calls: Counter[str] = Counter()  # Of tools and of commands.
        self.largest: list[tuple[int, str, str]] = []
        self.saved = dict.fromkeys(limits, 0)
        self.shortened = dict.fromkeys(limits, 0)
        self.unreadable_lines = 0
        self._mask, self._budget, self._skip = mask, budget, skip
        self._pending: dict[str, tuple[str, str]] = {}
        # A resumed session repeats messages. Their ids go to disk, so that memory stays flat.
        self._seen = sqlite3.connect("")
        self._seen.execute("create table seen (id text primary key) without rowid")

    def read(self, path: Path, advance: Callable[[int], None]) -> None:
        with path.open("rb") as file:
            while line := file.readline(_LONGEST_LINE):
                advance(len(line))
                try:
                    record = json.loads(line) if line.strip() else None
                except (ValueError, RecursionError):
                    self.unreadable_lines += 1
                    continue
                if isinstance(record, dict):
                    for at, block in enumerate(transcript.blocks_of(record)):
                        self._add(record, at, block)

    def _is_new(self, *identity: object) -> bool:
        added = self._seen.execute("insert or ignore into seen values (?)", [ascii(identity)])
        return added.rowcount > 0

    def _add(self, record: dict[str, Any], at: int, block: dict[str, Any]) -> None:
        kind, size = block.get("type"), len(transcript.text_of(block))
        call = block.get("id") or block.get("tool_use_id")
        if kind == "tool_use":
            given = block["input"] if isinstance(block.get("input"), dict) else {}
            subject = next((value for value in given.values() if isinstance(value, str)), "")
            self._pending[str(call)] = str(block.get("name")), str(given.get("command", subject))
            if len(self._pending) > _MOST_PENDING:
                del self._pending[next(iter(self._pending))]
            size = len(json.dumps(given, ensure_ascii=False))
        origin = call or record.get("uuid")
        if origin and not self._is_new(kind, origin, 0 if call else at):
            return
        if kind == "tool_result":
            self._add_output(*self._pending.pop(str(call), ("unknown", "")), size)
        elif kind == "tool_use":
            self.by_kind["tool calls"] += size
        else:
            self.by_kind["replies" if record["type"] == "assistant" else "prompts"] += size

    def _add_output(self, tool: str, subject: str, size: int) -> None:
        self.by_kind["tool output"] += size
        self.by_tool[tool] += size
        self.calls[tool] += 1
        if len(self.largest) < _LARGEST or size > self.largest[0][0]:
            heapq.heappush(self.largest, (size, tool, " ".join(self._mask(subject).split())[:200]))
            if len(self.largest) > _LARGEST:
                heapq.heappop(self.largest)
        if tool not in ("Bash", "PowerShell"):
            return
        name = self._mask(_command_name(subject))
        name = name if name in self.by_command or len(self.by_command) < _MOST_COMMANDS else "other"
        self.by_command[name] += size
        self.calls[f"$ {name}"] += 1
        if size > min(self.saved) and not is_exempt(subject, "/", self._skip):
            for limit in (limit for limit in self.saved if size > limit):
                self.saved[limit] += size - min(self._budget, limit)
                self.shortened[limit] += 1


def _command_name(command: str) -> str:
    """The program that does the work, with its subcommand: `git diff`, `pytest`."""
    found = programs(command[:5000], "/")
    with suppress(IndexError):
        program = next((each for each in found if each.name not in _PREPARATION), found[-1])
        words = [word for word in program.arguments if re.fullmatch(r"[a-z][a-z:._-]{0,19}", word)]
        runs_a_module = program.name.startswith("python") and "-m" in program.arguments
        count = 2 if words[:1] == ["run"] else 1
        subcommand = words[:count] if program.name in _WITH_SUBCOMMANDS or runs_a_module else []
        return " ".join([program.text.partition(" ")[0], *subcommand]) or "other"
    return "other"
