"""Turns what a program sent to a terminal into what the terminal would show."""

from __future__ import annotations

from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_CONTROL_SEQUENCE = r"\[[0-?]{0,40}[ -/]?[@-~]"  # Colours and cursor moves.
_SYSTEM_COMMAND = r"\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)"  # Titles and links.
_CHARACTER_SET = r"[()]."
_SINGLE_CHARACTER = r"[78=>M]"
_ESCAPES = Regex(
    rf"\x1b(?:{_CONTROL_SEQUENCE}|{_SYSTEM_COMMAND}|{_CHARACTER_SET}|{_SINGLE_CHARACTER})"
)
_PAGE = Regex(r"(?:.*\n){1,200}|.+")


def pages(text: str) -> Iterator[str]:
    """`text` in runs of whole lines, so that no work needs an object for every line at once."""
    return (page[0] for page in _PAGE.finditer(text))


def without_colour(text: str) -> str:
    if "\x1b" not in text:
        return text
    return "".join(_ESCAPES.sub("", page) for page in pages(text))


def shown_lines(text: str) -> list[str]:
    """One entry for each line of `text`, with only the last of its redraws."""
    lines = without_colour(text).removesuffix("\n").split("\n")
    if "\r" in text or "\b" in text:
        return [_last_redraw(line) for line in lines]
    return lines


def _last_redraw(line: str) -> str:
    drawn = line.rstrip("\r \b")
    after_return = drawn.rpartition("\r")[2]
    return after_return.rpartition("\b")[2]
