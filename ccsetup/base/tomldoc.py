"""Reads TOML with its comments, and finds the line that a value stands on."""

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import ParseError, TOMLKitError

from ccsetup.base import files
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.text import utf8_text

# What may be open at the end of a line, inside a value that spans several.
_CLOSERS = ("", "\n]", "\n]}]")


def read(path: Path) -> tomlkit.TOMLDocument:
    data = files.read(path)
    if data is None:
        raise UserError(f"{path} does not exist.")
    try:
        return tomlkit.parse(utf8_text(data, path))
    except ParseError as error:
        cause = str(error).rpartition(" at line ")[0].rstrip(".")
        raise UserError(f"{path}, line {error.line}: not valid TOML. {cause}.") from None
    except (TOMLKitError, RecursionError) as error:
        raise UserError(f"{path} is not valid TOML: {str(error).rstrip('.')}.") from None


def fault(path: Path, place: Sequence[str | int], message: str) -> UserError:
    """An error about the value at `place`. tomlkit keeps no positions, so they are searched for."""
    lines = path.read_text(encoding="utf-8-sig").split("\n")
    ends = range(len(lines) + 1)
    line = bisect_left(ends, True, key=lambda end: _is_there_by(end, lines, place))
    if not 0 < line <= len(lines):
        line = 1
    return UserError(f"{path}, line {line}: {message}.")


def _is_there_by(end: int, lines: list[str], place: Sequence[str | int]) -> bool:
    """Whether the first `end` lines hold the value, with as many more as they need to parse."""
    for stop in range(end, len(lines) + 1):
        beginning = "\n".join(lines[:stop])
        for closer in _CLOSERS:
            with suppress(TOMLKitError):
                return _has(tomlkit.parse(beginning + closer).unwrap(), place)
    return True


def _has(value: Any, place: Sequence[str | int]) -> bool:
    try:
        for key in place:
            value = value[key]
    except (LookupError, TypeError):
        return False
    return True
