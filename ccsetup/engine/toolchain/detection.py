"""Looks for the signs that a repository has chosen a tool."""

from __future__ import annotations

import os

from ccsetup.engine.system.fast import Regex
from ccsetup.engine.toolchain.wildcards import matches

ANY_CONTENT = ""
# Each in the order in which its tool looks.
BIOME_CONFIGS = ("biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc")
PRE_COMMIT_CONFIGS = ("prek.toml", ".pre-commit-config.yaml", ".pre-commit-config.yml")


def has_sign(folder: str, signs: dict[str, str]) -> bool:
    """`signs` has wildcards for file names, each with a regular expression for the content."""
    names = names_in(folder)
    for pattern, content in signs.items():
        for name in names:
            if matches(name, pattern) and contains(os.path.join(folder, name), content):
                return True
    return False


def pre_commit_config(folder: str) -> str:
    """Its path, or an empty text."""
    paths = (os.path.join(folder, name) for name in PRE_COMMIT_CONFIGS)
    return next(filter(os.path.isfile, paths), "")


def names_in(folder: str) -> list[str]:
    """Empty for a folder that is not there, or cannot be read."""
    try:
        return os.listdir(folder)
    except OSError:
        return []


def contains(path: str, content: str) -> bool:
    """In `content`, a regular expression, `^` and `$` match at each line."""
    if content == ANY_CONTENT:
        return True
    return Regex(f"(?m){content}").search(read(path)) is not None


def read(path: str | os.PathLike[str]) -> str:
    """A configuration file's text, which is empty if there is no such file."""
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return file.read().decode(errors="replace").removeprefix("\ufeff")
