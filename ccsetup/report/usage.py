"""Adds up what transcripts hold, a line at a time."""

import heapq
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ccsetup.engine.api import transcript
from ccsetup.engine.config.rule_format import SHELL_TOOLS
from ccsetup.engine.hooks.squeeze.intent import is_exempt
from ccsetup.report.command_names import OTHER, command_name
from ccsetup.report.seen import Seen
from ccsetup.report.transcripts import Json, Reader, input_of, size_of, subject_of

LIMITS = (2000, 4000, 8000, 16000)
_LARGEST = 5
_MOST_PENDING = 1000
_MOST_COMMANDS = 5000
_LONGEST_SUBJECT = 200
TOOL_OUTPUT = "tool output"


@dataclass(frozen=True)
class ToolCall:
    tool: str
    subject: str  # Its command, or else the first text of its input.


@dataclass(frozen=True, order=True)
class Output:
    characters: int
    tool: str
    input: str


class Tally:
    """Calls and the size of their output, by name."""

    def __init__(self) -> None:
        self.characters: Counter[str] = Counter()
        self.calls: Counter[str] = Counter()

    def add(self, name: str, size: int) -> None:
        self.characters[name] += size
        self.calls[name] += 1


class Usage:
    """All sizes are in characters."""

    def __init__(
        self, mask: Callable[[str], str], budget: int, skip: list[str], limits: list[int]
    ) -> None:
        self.by_kind: Counter[str] = Counter()
        self.by_tool = Tally()
        self.by_command = Tally()
        self.largest: list[Output] = []  # A heap, the smallest first.
        self.saved = dict.fromkeys(limits, 0)
        self.shortened = dict.fromkeys(limits, 0)
        self.unreadable_lines = 0
        self._mask = mask
        self._budget = budget
        self._skip = skip
        self._pending: dict[str, ToolCall] = {}  # By id, until their result comes.
        self._seen = Seen()

    def read(self, path: Path, advance: Callable[[int], None]) -> None:
        reader = Reader(advance)
        for record in reader.records(path):
            for at, block in enumerate(transcript.blocks_of(record)):
                self._add(record, at, block)
        self.unreadable_lines += reader.unreadable_lines

    def _add(self, record: Json, at: int, block: Json) -> None:
        kind = block.get("type")
        call_id = block.get("id") or block.get("tool_use_id")
        if kind == "tool_use":
            self._await_result(str(call_id), block)
        if not self._seen.is_new_block(record, at, block):
            return
        size = size_of(block)
        if kind == "tool_result":
            self._add_output(self._pending.pop(str(call_id), ToolCall("unknown", "")), size)
        elif kind == "tool_use":
            self.by_kind["tool calls"] += size
        elif record["type"] == "assistant":
            self.by_kind["replies"] += size
        else:
            self.by_kind["prompts"] += size

    def _await_result(self, call_id: str, block: Json) -> None:
        subject = subject_of(input_of(block))
        self._pending[call_id] = ToolCall(str(block.get("name")), subject)
        if len(self._pending) > _MOST_PENDING:
            oldest = next(iter(self._pending))
            del self._pending[oldest]

    def _add_output(self, call: ToolCall, size: int) -> None:
        self.by_kind[TOOL_OUTPUT] += size
        self.by_tool.add(call.tool, size)
        self._keep_if_large(call, size)
        if call.tool in SHELL_TOOLS:
            self._add_command(call.subject, size)
            self._estimate_saving(call.subject, size)

    def _keep_if_large(self, call: ToolCall, size: int) -> None:
        if len(self.largest) == _LARGEST and size <= self.largest[0].characters:
            return
        one_line = " ".join(self._mask(call.subject).split())
        heapq.heappush(self.largest, Output(size, call.tool, one_line[:_LONGEST_SUBJECT]))
        if len(self.largest) > _LARGEST:
            heapq.heappop(self.largest)

    def _add_command(self, command: str, size: int) -> None:
        name = self._mask(command_name(command))
        known = self.by_command.calls
        if name not in known and len(known) >= _MOST_COMMANDS:
            name = OTHER
        self.by_command.add(name, size)

    def _estimate_saving(self, command: str, size: int) -> None:
        exceeded = [limit for limit in self.saved if size > limit]
        if not exceeded or is_exempt(command, "/", self._skip):
            return
        for limit in exceeded:
            self.saved[limit] += size - min(self._budget, limit)
            self.shortened[limit] += 1
