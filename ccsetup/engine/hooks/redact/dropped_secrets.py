"""Finds the masked lines of a file that a Write would leave out."""

from __future__ import annotations

from ccsetup.engine.system.bounded import read_file
from ccsetup.engine.system.terminal import without_colour

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def dropped_lines(path: str, content: str, mask: Callable[[str], str]) -> list[int]:
    """Their numbers. A line that only moves, or changes its indentation, is not dropped."""
    old = text_on_disk(path)
    kept = {line.strip() for line in content.split("\n")} | {""}
    dropped = {at: line for at, line in enumerate(old.split("\n")) if line.strip() not in kept}
    if not dropped:
        return []
    shown = mask(old)
    if shown == old:
        return []
    shown_lines = shown.split("\n")  # Masking keeps the line count, and takes out colour.
    return [at + 1 for at, line in dropped.items() if without_colour(line) != shown_lines[at]]


def text_on_disk(path: str) -> str:
    try:
        return read_file(path).removeprefix("\ufeff")
    except OSError:
        return ""
