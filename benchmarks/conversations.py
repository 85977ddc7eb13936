"""What squeeze saves and hides on the Bash calls of real conversations.

Each line of CALLS is a JSON object: `root`, `cwd`, `command`, `output`, `failed`, and `needed`, the
names that the output was the first to show and that Claude went on to write. No command is run.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ccsetup.engine.api import Event
from ccsetup.templates import bundle

# As long as a real one, since the note names a file beside it.
TRANSCRIPT = "/home/user/.claude/projects/-home-user-work-project/session.jsonl"
SESSION = "0" * 36
DEFAULTS = {"limit": None, "budget": None, "skip": []}


@dataclass(frozen=True)
class Call:
    session: str
    root: str
    cwd: str
    command: str
    output: str
    failed: bool
    needed: list[str]


@dataclass
class Tally:
    calls: int = 0
    characters: int = 0
    saved: int = 0
    hidden: int = 0

    def add(self, call: Call, shown: str) -> None:
        self.calls += 1
        self.characters += len(call.output)
        self.saved += len(call.output) - len(shown)
        self.hidden += any(name not in shown for name in call.needed)

    def __str__(self) -> str:
        share = self.saved / max(self.characters, 1)
        return f"{self.calls:6,} calls {share:7.1%} saved {self.hidden:4} hidden"


def read_calls(path: Path) -> Iterator[Call]:
    with path.open(encoding="utf-8") as file:
        for line in file:
            call = Call(**json.loads(line))
            if not call.output.startswith("<persisted-output>"):  # Only a preview was recorded.
                yield call


def shown_to_claude(call: Call) -> str:
    event = Event(
        {
            "hook_event_name": "PostToolUse",
            "session_id": SESSION,
            "transcript_path": TRANSCRIPT,
            "cwd": call.cwd,
            "failed_command": call.failed,
            "tool_name": "Bash",
            "tool_input": {"command": call.command},
            "tool_response": {"stdout": call.output},
        }
    )
    event.options = DEFAULTS
    event.is_replay = True
    result = bundle.script("squeeze").post_tool_use(event)
    return result.value["stdout"] if result else call.output


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="CALLS", help="one for each row")
    total = Tally()
    for path in parser.parse_args().paths:
        tally = Tally()
        for call in read_calls(path):
            shown = shown_to_claude(call)
            tally.add(call, shown)
            total.add(call, shown)
        print(tally, path)
    print(total, "in all")
