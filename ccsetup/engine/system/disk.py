"""Small questions about paths and what is at them."""

from __future__ import annotations

import os

from ccsetup.engine.system.paths import folded


def is_within(path: str, folder: str) -> bool:
    path, folder = folded(path), folded(folder)
    return path == folder or path.startswith(os.path.join(folder, ""))


def relative(path: str, folder: str) -> str:
    """`path`, which is within `folder`, as git would name it from there."""
    return path[len(os.path.join(folder, "")) :].replace(os.sep, "/")


def is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def entries_of(folder: str) -> list[os.DirEntry[str]]:
    """Empty for a folder that cannot be read."""
    try:
        return list(os.scandir(folder))
    except OSError:
        return []


def is_at_or_below(path: str, folders: set[str]) -> bool:
    """For relative paths with `/`. The empty path is the root."""
    while path and path not in folders:
        path = path.rpartition("/")[0]
    return path in folders
