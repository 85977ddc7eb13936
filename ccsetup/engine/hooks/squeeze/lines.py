"""Goes through long text a line at a time, and shows chosen lines with the gaps marked."""

from __future__ import annotations

from ccsetup.engine.system.terminal import shown_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_CHUNK_CHARACTERS = 200_000
_LONGEST_LINE = 1000
_GAP_CHARACTERS = len("[... lines 1000000-2000000 hidden]\n")


def each_line(text: str) -> Iterator[str]:
    """As a terminal would show them. A list of them all could take ten times the text's memory."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _CHUNK_CHARACTERS) + 1 or len(text)
        yield from shown_lines(text[start:end])
        start = end


def count_lines(text: str) -> int:
    return text.count("\n") + (not text.endswith("\n"))


def clipped(line: str, width: int = _LONGEST_LINE) -> str:
    if len(line) <= width:
        return line
    return f"{line[:width]} [... {len(line) - width:,} characters]"


def listed(lines: list[str], room: int, what: str) -> str:
    """As many of `lines` as fit, and a count of the rest."""
    whole = "\n".join(lines)
    if len(whole) <= room:
        return whole
    kept = whole[: max(room - _GAP_CHARACTERS, 0)].split("\n")[:-1]
    return "\n".join([*kept, f"[... {len(lines) - len(kept):,} more {what}]"])


class Selection:
    """Lines of `text`, by their number from 0. Add the most important first."""

    def __init__(self, text: str, room: int) -> None:
        self._text = text
        self._total = count_lines(text)
        self._room = room - _GAP_CHARACTERS
        self._width = min(_LONGEST_LINE, room // 3)
        self._kept: dict[int, str] = {}

    def add(self, number: int, line: str) -> None:
        """Does nothing if the line does not fit."""
        line = clipped(line, self._width)
        has_neighbour = number - 1 in self._kept or number + 1 in self._kept
        cost = len(line) + 1 + (0 if has_neighbour else _GAP_CHARACTERS)
        if cost <= self._room and number not in self._kept:
            self._kept[number] = line
            self._room -= cost

    def add_start(self, characters: int) -> None:
        for number, line in enumerate(each_line(self._text)):
            self.add(number, line)
            characters -= len(line) + 1
            if characters <= 0:
                return

    def add_end(self, characters: int) -> None:
        start = self._text.rfind("\n", 0, max(len(self._text) - characters, 0)) + 1
        for back, line in enumerate(reversed(shown_lines(self._text[start:])), 1):
            self.add(self._total - back, line)

    def shown(self) -> str:
        pieces = []
        after_last = 0
        for number in sorted(self._kept):
            pieces += _gap(after_last, number)
            pieces.append(self._kept[number])
            after_last = number + 1
        return "\n".join(pieces + _gap(after_last, self._total))


def _gap(first: int, end: int) -> list[str]:
    if first == end:
        return []
    if first + 1 == end:
        return [f"[... line {end} hidden]"]
    return [f"[... lines {first + 1}-{end} hidden]"]
