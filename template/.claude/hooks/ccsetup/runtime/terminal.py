"""Turns what a program sent to a terminal into what the terminal would show."""

from __future__ import annotations

from runtime.fast import Regex

_ESCAPES = Regex(
    r"\x1b(?:\[[0-?]{0,40}[ -/]?[@-~]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|[()].|[78=>M])"
)


def without_colour(text: str) -> str:
    return _ESCAPES.sub("", text) if "\x1b" in text else text


def shown_lines(text: str) -> list[str]:
    """One entry for each line of `text`, with only the last of its redraws."""
    lines = without_colour(text).removesuffix("\n").split("\n")
    if "\r" in text or "\b" in text:
        lines = [line.rstrip("\r \b").rpartition("\r")[2].rpartition("\b")[2] for line in lines]
    return lines
