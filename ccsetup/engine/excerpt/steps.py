"""Reads what a log says of its own steps: which passed, which failed, and on what terms."""

from __future__ import annotations

from ccsetup.engine.system.fast import Regex

_PROMPT = "$ "
# Only the runner can say that a step passed. A failing test may well speak of status 0.
_RUNNER_VERDICTS = ("The command ", "Command ")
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
        if line.startswith(_PROMPT):
            command = at
            continue
        status = _EXIT.search(line)
        if not status:
            continue
        failed = status[1] != "0"
        if failed or line.startswith(_RUNNER_VERDICTS):
            first = at if command is None else command
            steps.append(Step(first, at, failed))
            command = None
    return steps


def warnings_are_errors(text: str) -> bool:
    if "[-Werror" in text:  # GCC and Clang relabel those that count. The rest are only warnings.
        return False
    return bool(_WARNINGS_ARE_ERRORS.search(text.lower()))
