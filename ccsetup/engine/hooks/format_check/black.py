"""Reads the patterns that keep black off a file."""

from __future__ import annotations

import os
import re

from ccsetup.engine.toolchain.detection import read
from ccsetup.engine.toolchain.edited import EditedFile

_EXCLUDE_SETTING = r"""(?ms)^\s*(?:extend[-_])?exclude\s*=\s*('''|\"\"\"|'|")(.+?)\1"""


def excludes(folder: str, file: EditedFile) -> bool:
    from_table_on = read(os.path.join(folder, "pyproject.toml")).partition("[tool.black]")[2]
    table = from_table_on.partition("\n[tool.")[0]
    path = f"/{file.path_from(folder)}"
    for quote, pattern in re.findall(_EXCLUDE_SETTING, table):
        if '"' in quote:  # TOML doubles a backslash between double quotes.
            pattern = pattern.replace("\\\\", "\\")
        flags = re.VERBOSE if "\n" in pattern else 0  # As black reads a pattern of several lines.
        try:
            if re.search(pattern, path, flags):
                return True
        except re.error:
            return False  # Black will name the fault.
    return False
