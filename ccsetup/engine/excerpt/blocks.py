"""Finds the blocks of a log: runs of lines that tell of one failure, and are read together."""

from __future__ import annotations

from ccsetup.engine.excerpt.signals import TITLE, gist
from ccsetup.engine.system.fast import Regex

# A numbered line of source, a compiler's note, or a line of a diff.
_DETAIL = Regex(r" *\d* \||\S+ note: |Caused by|[-+] ")
_CLOSING = Regex(r"SUMMARY: |={5,} \w|\s*\.\.\.$")
_TRACEBACK = "Traceback ("
_MOST_PLAIN_LINES = 6  # In a row, before a report is taken to have ended.
_MESSAGES_IN_KIND = 4


class Block:
    def __init__(self, first: int, end: int, earlier_alike: int) -> None:
        self.first = first
        self.end = end
        self.earlier_alike = earlier_alike


def blocks_of(lines: list[str], kinds: list[str]) -> list[Block]:
    blocks = []
    seen: dict[str, int] = {}
    end = 0
    for first, kind in enumerate(kinds):
        if kind != "failure" or first < end:
            continue
        if TITLE.match(lines[first]):
            end = _end_of_report(lines, kinds, first)
            about = _messages(lines[first + 1 : end], kinds[first + 1 : end]) or gist(lines[first])
        else:
            end = _end_of_diagnostic(lines, kinds, first)
            about = gist(lines[first])
        earlier_alike = seen.get(about, 0)
        seen[about] = earlier_alike + 1
        blocks.append(Block(first, end, earlier_alike))
    return blocks


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _end_of_report(lines: list[str], kinds: list[str], title: int) -> int:
    """A report runs across blank lines, until the next one or until ordinary output resumes."""
    end = title + 1
    plain_lines = 0
    margin = _indent(lines[title])
    for at in range(title + 1, len(lines)):
        line = lines[at]
        if _CLOSING.match(line):
            return at + 1
        if kinds[at] == "routine" or _opens_another(line, lines[title]):
            break
        if kinds[at] or _indent(line) > margin:
            end = at + 1
            plain_lines = 0
        elif plain_lines == _MOST_PLAIN_LINES:
            break
        else:
            plain_lines += 1
    return end


def _opens_another(line: str, title: str) -> bool:
    if _TRACEBACK in line:  # Under a test's name, it is part of that test's report.
        return _TRACEBACK in title
    return bool(TITLE.match(line))


def _end_of_diagnostic(lines: list[str], kinds: list[str], message: int) -> int:
    """A diagnostic is its message, and the excerpt or the stack that hangs from it."""
    margin = _indent(lines[message])
    for at in range(message + 1, len(lines)):
        if kinds[at] in ("failure", "routine"):
            return at
        is_underlined = at + 1 < len(lines) and lines[at + 1].lstrip().startswith("^")
        if not (_indent(lines[at]) > margin or is_underlined or _DETAIL.match(lines[at])):
            return at
    return len(lines)


def _messages(lines: list[str], kinds: list[str]) -> str:
    """What a report says went wrong. Its title only names the test."""
    messages = [line for line, kind in zip(lines, kinds) if kind in ("failure", "trouble")]
    return "\n".join(map(gist, messages[:_MESSAGES_IN_KIND]))
