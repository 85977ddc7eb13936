"""Makes rustfmt on standard input agree with `cargo fmt`."""

from __future__ import annotations

import os

from ccsetup.engine.system.fast import Regex
from ccsetup.engine.toolchain.detection import read
from ccsetup.engine.toolchain.edited import EditedFile

_CONFIGURATIONS = ("rustfmt.toml", ".rustfmt.toml")
_DEFAULT_EDITION = "2015"
_EDITION = Regex(r"""(?m)^\s*edition\s*=\s*["'](\d{4})""")
_FIXED_LINE_ENDS = Regex(r"""(?im)^[^#\n]*newline_style\s*=\s*["']?(?:unix|windows|native)""")
_BYTE_ORDER_MARK = "\ufeff"


def edition(file: EditedFile) -> str:
    """A crate may take its edition from the workspace above it."""
    for folder in file.folders:
        for name in ("Cargo.toml", *_CONFIGURATIONS):
            if setting := _EDITION.search(read(os.path.join(folder, name))):
                return setting[1]
    return _DEFAULT_EDITION


def as_in_a_file(formatted: str, original: str, file: EditedFile, arguments: list[str]) -> str:
    """On standard input rustfmt drops CRs and a byte order mark, which it accepts in a file."""
    if original.startswith(_BYTE_ORDER_MARK):
        formatted = _BYTE_ORDER_MARK + formatted.removeprefix(_BYTE_ORDER_MARK)
    if any(map(_FIXED_LINE_ENDS.search, [*arguments, _configuration(file)])):
        return formatted
    formatted = formatted.replace("\r\n", "\n")
    if formatted == original.replace("\r\n", "\n"):
        return original
    if original.partition("\n")[0].endswith("\r"):
        return formatted.replace("\n", "\r\n")
    return formatted


def _configuration(file: EditedFile) -> str:
    """Only the nearest counts."""
    paths = [os.path.join(folder, name) for folder in file.folders for name in _CONFIGURATIONS]
    return next(map(read, filter(os.path.isfile, paths)), "")
