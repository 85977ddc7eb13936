"""Digests a table: how often each value occurs, and the rows that are unlike the rest."""

from __future__ import annotations

from heapq import nsmallest

from ccsetup.engine.hooks.squeeze.lines import Selection, clipped, each_line, listed
from ccsetup.engine.hooks.squeeze.outliers import Columns
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_SEPARATORS = (Regex(r"\t"), Regex(r" *\| *"), Regex(r" {2,}"), Regex(r","))
_ANY_SPACE = Regex(r" +")
_SAMPLE_CHARACTERS = 20_000
_FEWEST_ROWS = 10
_FEWEST_COLUMNS = 3
_REGULAR_SHARE = 0.8
_MOST_ODD_ROWS = 2000
_VALUES_SHOWN = 8
_VALUE_CHARACTERS = 40
_END_CHARACTERS = 400


def digest(text: str, room: int) -> str | None:
    sample = list(each_line(text[:_SAMPLE_CHARACTERS]))
    separator = _separator(sample)
    if not separator:
        return None
    columns = Columns(row for _, _, row in _rows(text, separator))
    counts = listed(_counts(columns, _cells(sample[0], separator)), room // 4, "columns")
    selection = Selection(text, room - len(counts) - 1)
    selection.add(0, sample[0])
    for _, number, line in _odd_rows(text, separator, columns):
        selection.add(number, line)
    selection.add_end(_END_CHARACTERS)
    selection.add_start(room // 4)
    return f"{selection.shown()}\n{counts}".rstrip()


def _separator(sample: list[str]) -> Regex | None:
    if len(sample) < _FEWEST_ROWS:
        return None
    for separator in _SEPARATORS:
        widths = [len(_cells(line, separator)) for line in sample]
        usual = max(set(widths), key=widths.count)
        if usual >= _FEWEST_COLUMNS and widths.count(usual) >= len(sample) * _REGULAR_SHARE:
            return separator
    has_headings = sample[0].isupper() and len(sample[0].split()) >= _FEWEST_COLUMNS
    return _ANY_SPACE if has_headings else None


def _cells(line: str, separator: Regex) -> dict[str, str]:
    cells = separator.compiled.split(clipped(line).strip())
    return {str(place): cell for place, cell in enumerate(cells, 1)}


def _rows(text: str, separator: Regex) -> Iterator[tuple[int, str, dict[str, str]]]:
    for number, line in enumerate(each_line(text)):
        if number and line:
            yield number, line, _cells(line, separator)


def _odd_rows(text: str, separator: Regex, columns: Columns) -> list[tuple[float, int, str]]:
    """The oddest first."""
    rated = ((-columns.oddity(row), number, line) for number, line, row in _rows(text, separator))
    return nsmallest(_MOST_ODD_ROWS, (row for row in rated if row[0]))


def _counts(columns: Columns, first_row: dict[str, str]) -> list[str]:
    lines = []
    for column, counts in columns.counts.items():
        heading = first_row.get(column, "")
        if not heading or heading in counts:
            heading = f"column {column}"
        values = sorted(counts, key=counts.__getitem__, reverse=True)
        shown = [f"{each[:_VALUE_CHARACTERS]} ({counts[each]:,})" for each in values]
        if len(shown) > _VALUES_SHOWN:
            shown[_VALUES_SHOWN:] = ["others"]
        lines.append(f"[{heading}: {', '.join(shown)}]")
    return lines
