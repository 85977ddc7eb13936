"""Reads TOML with its comments, and finds the line that a value stands on."""

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import ParseError, TOMLKitError

from ccsetup.base import files
from ccsetup.base.errors import UserError

# What may be open at the end of a line, inside a value that spans several.
_CLOSERS = ("", "\n]", "\n]}]")


def read(path: Path) -> tomlkit.TOMLDocument:
    data = files.read(path)
    if data is None:
        raise UserError(f"{path} does not exist.")
    try:
        return tomlkit.parse(files.text_of(data, path))
    except ParseError as error:
        cause = str(error).rpartition(" at line ")[0]
        raise UserError(
            f"{path}, line {error.line}: not valid TOML. {cause.rstrip('.')}."
        ) from None
    except (TOMLKitError, RecursionError) as error:
        raise UserError(f"{path} is not valid TOML: {str(error).rstrip('.')}.") from None


def fault(path: Path, place: Sequence[str | int], message: str) -> UserError:
    """An error about the value at `place`. tomlkit keeps no positions, so they are searched for."""
    lines = path.read_text(encoding="utf-8-sig").split("\n")

    def is_there_by(end: int) -> bool:
        for stop in range(end, len(lines) + 1):
            for closer in _CLOSERS:
                with suppress(TOMLKitError):
                    return _has(tomlkit.parse("\n".join(lines[:stop]) + closer).unwrap(), place)
        return True

    line = bisect_left(range(len(lines) + 1), True, key=is_there_by)
    return UserError(f"{path}, line {line if 0 < line <= len(lines) else 1}: {message}.")


def _has(value: Any, place: Sequence[str | int]) -> bool:
    try:
        for key in place:
            value = value[key]
    except (LookupError, TypeError):
        return False
    return True
