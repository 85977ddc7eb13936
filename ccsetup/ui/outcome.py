"""What a command returns: data for --json, and the same as blocks for a person."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

# All but the tab and the line end.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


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


def printable(text: str) -> str:
    """Text from a repository or a transcript must not be able to drive the terminal."""
    return _CONTROL.sub("?", text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", " ")
