"""Reads text, and puts numbers and lists into words."""

from __future__ import annotations

from ccsetup.engine.system.errors import UserError


def count(number: int, noun: str, plural: str = "") -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {plural or noun + 's'}"


def first_few(names: list[str], most: int) -> str:
    """As in "a, b and 3 more". A file's name need not be printable, or even UTF-8."""
    shown = ", ".join(name if name.isprintable() else ascii(name) for name in names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def utf8_text(data: bytes, path: object) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}, line {line}: this is not UTF-8. Save it as UTF-8.") from None
