"""Folds a block of lines that a run has printed before, such as the same stack for each test."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    Numbered = tuple[int, str]  # A line, after its number in the output.

_LEAST_CHARACTERS = 200


def without_repeats(lines: list[Numbered]) -> list[str]:
    """A repeat keeps its first line, by which the earlier block can be found."""
    texts = [text for _, text in lines]
    first_seen: dict[str, int] = {}
    shown = []
    at = 0
    while at < len(texts):
        shown.append(texts[at])
        earlier = first_seen.setdefault(texts[at], at)
        end = _end_of_repeat(texts, earlier, at)
        if sum(map(len, texts[at + 1 : end])) < _LEAST_CHARACTERS:
            at += 1
            continue
        hidden = _span(lines[at + 1 : end])
        source = _span(lines[earlier + 1 : earlier + end - at])
        shown.append(f"[... lines {hidden} hidden: a repeat of lines {source}]")
        at = end
    return shown


def _end_of_repeat(texts: list[str], earlier: int, start: int) -> int:
    if earlier == start or not texts[start].strip():
        return start
    end = start
    while end < len(texts) and texts[end] == texts[earlier + end - start]:
        end += 1
    return end


def _span(lines: list[Numbered]) -> str:
    return f"{lines[0][0]}-{lines[-1][0]}"
