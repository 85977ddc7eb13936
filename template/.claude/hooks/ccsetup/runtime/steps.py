"""Reads what a log says of its own steps: which passed, which failed, and on what terms."""

from __future__ import annotations

from runtime.fast import Regex

_COMMAND_STARTS = ("$ ", "+ ")  # As a CI runner or `sh -x` echoes a command.
_EXIT = Regex(r"exit(?:ed)?(?: with)?(?: exit)?(?: code| status)?:? (\d{1,10})\b")
_WARNINGS_ARE_ERRORS = Regex(
    r"warnings?,?[ -](?:\w+ ){0,2}as[ -](?:an )?error|warnings found and -werror"
    r"|too many warnings|warnings can be incurred"
)


class Step:
    """From an echoed command to the line that gives its status, or that line alone."""

    def __init__(self, first: int, last: int, failed: bool) -> None:
        self.first = first
        self.last = last
        self.failed = failed


def steps_of(lines: list[str]) -> list[Step]:
    steps = []
    command = None
    for at, line in enumerate(lines):
        if line.startswith(_COMMAND_STARTS):
            command = at
        elif status := _EXIT.search(line):
            first = at if command is None else command
            steps.append(Step(first, at, failed=status[1] != "0"))
            command = None
    return steps


def warnings_are_errors(text: str) -> bool:
    if "[-Werror" in text:  # GCC and Clang relabel those that count. The rest are only warnings.
        return False
    return bool(_WARNINGS_ARE_ERRORS.search(text.lower()))
