"""What a command returns: data for --json, and the same as blocks for a person."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple


class Styled(NamedTuple):
    text: str
    style: Literal["good", "bad", "warning", "faint", "heading", "bar"]


class Table(NamedTuple):
    headings: Sequence[str]  # One that starts with ">" is for numbers.
    rows: Sequence[Sequence[str | Styled]]


class Verbatim(NamedTuple):
    """Text that is never wrapped, such as a diff."""

    text: str
    is_diff: bool = False


class Indented(NamedTuple):
    text: str | Styled


Block = str | Styled | Table | Verbatim | Indented


@dataclass(frozen=True)
class Outcome:
    blocks: Iterable[Block]
    data: dict[str, Any] = field(default_factory=dict)
    status: int = 0


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
