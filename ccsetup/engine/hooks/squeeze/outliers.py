"""Finds the rows that differ from the rest, by columns that hold only a few different values."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    Row = dict[str, str]

_MOST_VALUES = 200
_USUAL_VALUES = 6
_USUAL_SHARE = 0.7  # A column counts if its usual values fill this much of it.
_ODD_SHARE = 0.25  # A value is odd if it is this much rarer than the commonest.


class Columns:
    def __init__(self, rows: Iterable[Row]) -> None:
        counted: dict[str, dict[str, int]] = {}
        total = 0
        for row in rows:
            total += 1
            for column, value in row.items():
                counts = counted.setdefault(column, {})
                if value in counts or len(counts) < _MOST_VALUES:
                    counts[value] = counts.get(value, 0) + 1
        self.counts = {name: each for name, each in counted.items() if _has_usual(each, total)}
        self._commonest = {name: max(each.values()) for name, each in self.counts.items()}

    def oddity(self, row: Row) -> float:
        """0 for a usual row. A rare value weighs most in a column where nearly all rows agree."""
        oddity = 0.0
        for column, commonest in self._commonest.items():
            counts = self.counts[column]
            count = counts.get(row.get(column, ""), 1)
            if count <= commonest * _ODD_SHARE:
                oddity += commonest / count / len(counts)
        return oddity


def _has_usual(counts: dict[str, int], total: int) -> bool:
    usual = sorted(counts.values())[-_USUAL_VALUES:]
    return sum(usual) >= total * _USUAL_SHARE
