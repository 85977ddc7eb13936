"""The one module that prints."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Literal

from rich import table
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from ccsetup.ui.outcome import Block, Indented, Styled, Table, Verbatim, printable

_STYLES = {
    "good": "green",
    "bad": "red",
    "warning": "yellow",
    "faint": "dim",
    "heading": "bold",
    "bar": "cyan",
}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_PIPE_WIDTH = 400
_INDENT = 2
_WIDEST_UNWRAPPED = 28


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit 1, which means findings.


def blocks(items: Iterable[Block]) -> None:
    on_terminal = sys.stdout.isatty()
    console = _console(width=None if on_terminal else _PIPE_WIDTH)
    for item in items:
        if isinstance(item, Verbatim) and on_terminal:
            _print_unwrapped(console, item)
        elif isinstance(item, Verbatim):  # A program reads it, and needs every byte.
            print(item.text.removesuffix("\n"), flush=True)
        elif isinstance(item, Table):
            _print_trimmed(console, _table(item))
        elif isinstance(item, Indented):
            _print_trimmed(console, Padding.indent(_text(item.text), _INDENT))
        else:
            console.print(_text(item), soft_wrap=not on_terminal)


def _print_unwrapped(console: Console, item: Verbatim) -> None:
    for line in item.text.splitlines():
        style = _DIFF_STYLES.get(line[:1], "") if item.is_diff else ""
        console.print(_text(line), style=style, soft_wrap=True)


def _console(width: int | None = None, stderr: bool = False) -> Console:
    # Rich alone would keep bold and dim under NO_COLOR.
    colours: Literal["auto"] | None = None if os.environ.get("NO_COLOR") else "auto"
    return _Console(width=width, stderr=stderr, color_system=colours, highlight=False)


def _print_trimmed(console: Console, laid_out: table.Table | Padding) -> None:
    for segments in console.render_lines(laid_out, pad=False):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        console.print(line, soft_wrap=True)


def _text(item: str | Styled) -> Text:
    if isinstance(item, Styled):
        return Text(printable(item.text), _STYLES[item.style])
    return Text(printable(item))


def _table(item: Table) -> table.Table:
    titles = [heading.lstrip(">") for heading in item.headings]
    grid = table.Table(box=None, pad_edge=False, show_header=any(titles))
    for at, heading in enumerate(item.headings):
        justify: Literal["left", "right"] = "right" if heading.startswith(">") else "left"
        widest = max((_text(row[at]).cell_len for row in item.rows), default=0)
        is_narrow = widest <= _WIDEST_UNWRAPPED
        grid.add_column(titles[at], justify=justify, overflow="fold", no_wrap=is_narrow)
    for row in item.rows:
        grid.add_row(*map(_text, row))
    return grid


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Yields a function that advances a bar, which only a terminal shows."""
    from rich.progress import Progress

    with Progress(
        console=_console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda amount: bar.advance(task, amount)
