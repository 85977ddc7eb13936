"""Chooses which pages of a log to rate, so that memory does not grow with its number of lines."""

from __future__ import annotations

from ccsetup.engine.excerpt.signals import gist, is_failure, unstamped
from ccsetup.engine.system.terminal import pages, shown_lines

# Stands for a run of skipped pages. It is blank, and no shown line equals it.
SKIPPED = "\r"
_LAST_PAGES = 100
_MOST_KINDS = 50


class Skipped:
    def __init__(self) -> None:
        self.lines = 0
        self.failures = 0


def skim(text: str) -> tuple[list[str], list[Skipped]]:
    """The start, the end, and the pages around each new kind of failure; and what lay between."""
    early_pages = sum(1 for _ in pages(text)) - _LAST_PAGES
    failures, wanted = _survey(text, early_pages)
    lines: list[str] = []
    skipped: list[Skipped] = []
    for number, page in enumerate(pages(text)):
        if number in wanted or number >= early_pages:
            lines += shown_lines(page)
            continue
        if lines[-1] != SKIPPED:
            lines.append(SKIPPED)
            skipped.append(Skipped())
        skipped[-1].lines += page.count("\n")
        skipped[-1].failures += failures[number]
    return lines, skipped


def _survey(text: str, early_pages: int) -> tuple[list[int], set[int]]:
    """How many failures each early page has, and the numbers of the pages to read."""
    counts = []
    wanted = {0}
    kinds: set[str] = set()
    for number, page in zip(range(early_pages), pages(text)):
        failures = list(filter(is_failure, map(unstamped, shown_lines(page))))
        counts.append(len(failures))
        if len(kinds) < _MOST_KINDS and not kinds.issuperset(map(gist, failures)):
            kinds.update(map(gist, failures))
            wanted.update((number - 1, number, number + 1))
    return counts, wanted
