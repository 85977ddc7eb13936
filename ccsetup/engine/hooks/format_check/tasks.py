"""Finds the style that a repository gives its formatter in package.json or a Makefile."""

from __future__ import annotations

import os

from ccsetup.engine.hooks.format_check.usages import USAGES, after_command, style_options
from ccsetup.engine.system.fast import Regex, loads
from ccsetup.engine.toolchain.detection import read

_COMMAND = Regex(r"[^&|;]+")
# A variable cannot be filled in here, and a parser is for some kinds of file only.
_NOT_FOR_US = Regex(r"\$|--parser")


def style_in_tasks(formatter: str, folder: str) -> list[str]:
    """Empty unless all the tasks that run it agree."""
    lines = [line for line in _package_scripts(folder) + _recipes(folder) if formatter in line]
    styles = _styles(formatter, lines) if lines else set()
    if len(styles) != 1:
        return []
    style = list(styles.pop())
    return [] if _NOT_FOR_US.search(" ".join(style)) else style


def _styles(formatter: str, lines: list[str]) -> set[tuple[str, ...]]:
    usage = USAGES[formatter]
    here = [line for line in lines if "cd" not in line.split()]
    commands = [found[0] for line in here for found in _COMMAND.finditer(line)]
    runs = [after_command(command, usage) for command in commands]
    return {tuple(style_options(words, usage)) for words in runs if words is not None}


def _package_scripts(folder: str) -> list[str]:
    text = read(os.path.join(folder, "package.json"))
    try:
        return list(map(str, loads(text)["scripts"].values())) if text else []
    except (ValueError, LookupError, TypeError, AttributeError):
        return []


def _recipes(folder: str) -> list[str]:
    lines = read(os.path.join(folder, "Makefile")).replace("\\\n", " ").splitlines()
    return [line.lstrip("\t@-").partition("#")[0] for line in lines if line.startswith("\t")]
