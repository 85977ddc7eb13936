"""Rates each line of a log by how likely it is to explain a failure.

A line's own signal also lifts its block and its neighbours, since an error's details surround it.
The first failure of a kind counts for more than its repeats, and so does one near the end.
"""

from __future__ import annotations

from ccsetup.engine.excerpt.blocks import Block, blocks_of
from ccsetup.engine.excerpt.signals import kind_of, names_a_place, unstamped
from ccsetup.engine.excerpt.steps import Step, steps_of, warnings_are_errors

_RATED_CHARACTERS = 400
_DIGITS_AS_ONE = bytes.maketrans(b"23456789", b"11111111")
_DIGIT_PAIRS = ((b"00", b"0"), (b"01", b"1"), (b"10", b"1"), (b"11", b"1"))
_OPENING_CHARACTERS = 10

_SIGNAL = {"failure": 1.0, "trouble-at-place": 0.6, "trouble": 0.4, "place": 0.3}
_NOISE = {"routine": 0.15, "warning": 0.3}
_PASSED_STEP = 0.2

# How much of a signal is left after each further line.
_KEPT_BELOW = 0.9
_KEPT_IN_BLOCK = 0.98
_KEPT_ABOVE = 0.6
_KEPT_ACROSS_NOISE = 0.5

# Powers: how fast worth falls with repeats, and with a line's length.
_REPEATED_OPENING = 0.2
_REPEATED_FAILURE = 0.2
_LENGTH = 0.45
_USUAL_LENGTH = 80

# The end of a failed step is worth reading in itself, and signals near it are worth more.
_END = 0.8
_END_CHARACTERS = 1200
_FAR = 0.35
_FAR_CHARACTERS = 8000
_AFTER_FAILED_STEP = 0.05  # How much of what follows a failed step counts as distance.

_NEW_KIND = 0.3
_FIRST_FAILURE = 0.5
_FIRST_FAILURE_LINES = 15

# Below these, a line would only fill spare room.
_LEAST_WORTH = 0.1
_LEAST_CONTEXT_OF_ROUTINE = 0.35


class Line:
    """What is known of one line. Each pass of `rate` fills in a part."""

    def __init__(self, text: str, kind: str, rarity: float) -> None:
        self.text = text
        self.kind = kind
        self.rarity = rarity
        self.signal = _SIGNAL.get(kind, 0.0)
        if kind != "failure":
            self.signal *= rarity
        self.weight = _NOISE.get(kind, 1.0)
        self.context = 0.0  # The signal that reaches it from other lines.
        self.novelty = 1.0  # Less in a failure like an earlier one.
        self.prominence = 0.0
        self.ends_failed_step = False


def rate(texts: list[str]) -> tuple[list[float], list[bool]]:
    """Each line's worth, and whether it names a failure."""
    texts = [unstamped(text[:_RATED_CHARACTERS]) for text in texts]
    shapes = _shapes(texts)
    kinds = _kinds(texts, shapes)
    lines = list(map(Line, texts, kinds, _rarities(shapes)))
    for step in steps_of(texts):
        _mark_step(lines, step)
    written = [line for line in lines if line.text.strip()]
    _spread(written, _KEPT_BELOW)
    _spread(written[::-1], _KEPT_ABOVE)
    blocks = blocks_of(texts, kinds)
    for block in blocks:
        _mark_block(lines, block)
    if blocks:
        first = blocks[0].first
        for line in lines[first : first + _FIRST_FAILURE_LINES]:
            line.prominence += _FIRST_FAILURE
    return _worth(lines), [kind == "failure" for kind in kinds]


def _shapes(texts: list[str]) -> list[bytes]:
    """Lines that differ only in numbers have one shape. Zero stays apart, as it means success."""
    shapes = "\n".join(texts).encode(errors="replace").translate(_DIGITS_AS_ONE)
    while any(pair in shapes for pair, _ in _DIGIT_PAIRS):
        for pair, digit in _DIGIT_PAIRS:
            shapes = shapes.replace(pair, digit)
    return shapes.split(b"\n")


def _kinds(texts: list[str], shapes: list[bytes]) -> list[str]:
    examples = dict(zip(shapes, texts))
    kinds = {shape: kind_of(text) for shape, text in examples.items()}
    # The run failed, so its warnings are also the cause when nothing else is.
    if "failure" not in kinds.values() or warnings_are_errors("\n".join(examples.values())):
        for shape, text in examples.items():
            if kinds[shape] == "warning" and names_a_place(text):
                kinds[shape] = "failure"
    return [kinds[shape] for shape in shapes]


def _rarities(shapes: list[bytes]) -> list[float]:
    openings = [shape.lstrip()[:_OPENING_CHARACTERS] for shape in shapes]
    counts = dict.fromkeys(openings, 0)  # Counter costs more to import than this does to run.
    for opening in openings:
        counts[opening] += 1
    return [counts[opening] ** -_REPEATED_OPENING for opening in openings]


def _mark_step(lines: list[Line], step: Step) -> None:
    if step.failed:
        lines[step.first].context = _SIGNAL["failure"]
        lines[step.last].ends_failed_step = True
        return
    for line in lines[step.first : step.last + 1]:
        line.weight *= _PASSED_STEP


def _spread(lines: list[Line], kept: float) -> None:
    """Carry each signal on to the lines after it, fading as it goes."""
    carried = 0.0
    for line in lines:
        carried *= kept
        if line.weight < 1:
            carried *= _KEPT_ACROSS_NOISE
        if carried > line.context:
            line.context = carried
        if line.signal > carried:
            carried = line.signal


def _mark_block(lines: list[Line], block: Block) -> None:
    """The first block of a kind is wanted whole. Each one like it is wanted less."""
    members = lines[block.first : block.end]
    if block.earlier_alike:
        for line in members:
            line.novelty = (1 + block.earlier_alike) ** -_REPEATED_FAILURE
        return
    carried = _SIGNAL["failure"]
    for line in members:
        line.context = max(line.context, carried)
        line.prominence += _NEW_KIND
        carried *= _KEPT_IN_BLOCK


def _worth(lines: list[Line]) -> list[float]:
    backwards = []
    to_log_end = 0.0
    to_step_end = 0.0
    for line in reversed(lines):
        if line.ends_failed_step:
            to_step_end = to_log_end * _AFTER_FAILED_STEP
        backwards.append(_line_worth(line, to_step_end))
        # Noise does not push a line away from the end.
        size = len(line.text) * line.weight * line.rarity
        to_log_end += size
        to_step_end += size
    return backwards[::-1]


def _line_worth(line: Line, distance: float) -> float:
    if line.kind == "routine" and line.context < _LEAST_CONTEXT_OF_ROUTINE:
        return 0.0
    nearness = _FAR + (1 - _FAR) / (1 + distance / _FAR_CHARACTERS)
    as_evidence = (line.signal + line.context) * (nearness + line.prominence)
    as_ending = _END * line.rarity / (1 + (distance / _END_CHARACTERS) ** 2)
    worth = line.weight * (as_evidence + as_ending)
    if worth < _LEAST_WORTH:
        return 0.0
    bulk: float = (1 + len(line.text) / _USUAL_LENGTH) ** _LENGTH
    return worth * line.novelty / bulk
