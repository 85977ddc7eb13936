"""Rates each line of a log by how likely it is to explain a failure.

A line's own signal also lifts its neighbours, since an error's details surround it. Rare lines
count for more than repeated ones, and so do those near the end or near the first failure.
"""

from __future__ import annotations

from collections import Counter

from runtime.fast import Regex
from runtime.signals import kind_of

_RATED_CHARACTERS = 400
_DIGITS = Regex(r"\d+")

_SIGNAL = {"failure": 1.0, "trouble-at-place": 0.6, "trouble": 0.4, "place": 0.3}
_NOISE = {"routine": 0.15, "warning": 0.3, "warning-detail": 0.5}
_ANY_LINE = 0.03
# How much of a signal is left after each further line.
_KEPT_BELOW, _KEPT_INDENTED, _KEPT_ABOVE, _KEPT_ACROSS_NOISE = 0.88, 0.95, 0.6, 0.5
# Powers: how fast worth falls with repeats of a line's shape or its start, and with its length.
_REPEATS, _REPEATED_START, _REPEATED_CONTEXT, _LENGTH = 0.2, 0.15, 0.2, 0.45
# The end is worth reading in itself, and signals near it are worth more. Scales in characters.
_END, _END_SCALE = 0.8, 1200
_FAR, _FAR_SCALE = 0.35, 8000
_FIRST_FAILURE, _FIRST_FAILURE_LINES = 0.5, 15


def rate(lines: list[str]) -> tuple[list[float], list[bool]]:
    """Each line's worth, and whether it names a failure."""
    starts = [line[:_RATED_CHARACTERS] for line in lines]
    # Lines that differ only in their numbers are alike, and are classified once.
    shapes = _DIGITS.sub("0", "\n".join(starts)).split("\n")
    known = {shape: kind_of(start) for shape, start in dict(zip(shapes, starts)).items()}
    kinds = [known[shape] for shape in shapes]
    return _worth(starts, shapes, kinds), [kind == "failure" for kind in kinds]


def _worth(lines: list[str], shapes: list[str], kinds: list[str]) -> list[float]:
    repeats = Counter(shapes)
    openings: Counter[str] = Counter()
    for shape, times in repeats.items():
        openings[shape.lstrip()[:10]] += times
    rarities = {
        shape: times**-_REPEATS * openings[shape.lstrip()[:10]] ** -_REPEATED_START
        for shape, times in repeats.items()
    }
    own = [
        _SIGNAL.get(kind, 0) * (1 if kind == "failure" else rarities[shape])
        for kind, shape in zip(kinds, shapes)
    ]
    weights, from_above = _downwards(lines, kinds, own)
    first = kinds.index("failure") if "failure" in kinds else len(kinds) + 2
    worth, from_below, distance = [0.0] * len(lines), 0.0, 0.0
    for at in reversed(range(len(lines))):
        if not lines[at].strip():
            continue
        weight, rarity, size = weights[at], rarities[shapes[at]], len(lines[at])
        context = max(from_above[at], from_below) * repeats[shapes[at]] ** -_REPEATED_CONTEXT
        kept = _KEPT_ABOVE * (_KEPT_ACROSS_NOISE if weight < 1 else 1)
        from_below = max(own[at], from_below * kept)
        nearness = _FAR + (1 - _FAR) / (1 + distance / _FAR_SCALE)
        nearness += _FIRST_FAILURE * (first - 2 <= at < first + _FIRST_FAILURE_LINES)
        ending = _END * rarity / (1 + (distance / _END_SCALE) ** 2)
        worth[at] = weight * ((own[at] + context + _ANY_LINE) * nearness + ending)
        worth[at] /= (1 + size / 80) ** _LENGTH
        distance += size * weight * rarity  # Noise does not push a line away from the end.
    return worth


def _downwards(
    lines: list[str], kinds: list[str], own: list[float]
) -> tuple[list[float], list[float]]:
    """Each line's weight as noise, and the signal that reaches it from above."""
    weights, from_above = [], []
    carried, carried_indent, warning_indent = 0.0, 0, None
    for line, kind, signal in zip(lines, kinds, own):
        weight, indent = _NOISE.get(kind, 1.0), len(line) - len(line.lstrip())
        if indent < len(line):
            if kind == "warning":
                warning_indent = indent
            elif warning_indent is not None and indent > warning_indent and kind != "failure":
                weight *= _NOISE["warning-detail"]
            else:
                warning_indent = None
            kept = _KEPT_INDENTED if indent > carried_indent else _KEPT_BELOW
            carried *= _KEPT_ACROSS_NOISE if weight < 1 else kept
        weights.append(weight)
        from_above.append(carried)
        if signal and signal >= carried:
            carried, carried_indent = signal, indent
    return weights, from_above
