"""Looks for `ruff format` in a repository's scripts and CI."""

from __future__ import annotations

import os

from ccsetup.engine.system.fast import Regex
from ccsetup.engine.toolchain.detection import names_in, read

_MOST_FILES = 100
_MOST_BYTES = 200_000
# As a shell, make or a list of words has it, or as the arguments of ruff's GitHub action.
_COMMAND = Regex(
    r"""(?im)^[^#\n]*\bruff(?:[@=][\w.=]+)?[)}"', \t]+format\b"""
    r"""|^[^#\n]*/ruff-action.*\n(?:(?!\s*- ).*\n)*?\s*args:[\s"'>|-]*format\b"""
)


def runs_ruff_format(path: str) -> bool:
    """`path` is a script, or a folder of them."""
    if os.path.basename(path) == ".github":
        path = os.path.join(path, "workflows")
    inside = [os.path.join(path, name) for name in sorted(names_in(path))[:_MOST_FILES]]
    return any(map(_has_the_command, inside or [path]))


def _has_the_command(path: str) -> bool:
    try:
        text = read(path) if os.path.getsize(path) <= _MOST_BYTES else ""
    except OSError:
        return False
    return "ruff" in text.lower() and _COMMAND.search(text) is not None
