"""Finds a project's .env files, at a cost that every tool call can bear."""

from __future__ import annotations

import os

from ccsetup.engine.secrets import dotenv

QUICK_SEARCH = 25  # Folders.
FULL_SEARCH = 10_000
_MOST_FILES = 100
_MOST_ENTRIES = 1000
_NOT_THE_PROJECTS = {
    *(".git", ".claude", ".venv", "venv", "node_modules", "__pycache__", "site-packages"),
    *("target", "vendor", ".next", ".tox", ".terraform"),
}


def search(project_dir: str, cwd: str, most_folders: int) -> tuple[list[str], bool]:
    """The files, the nearest first, and whether a repository has folders that were left out."""
    ways_up = [_up_to_root(start) for start in dict.fromkeys([cwd, project_dir])]
    folders = list(dict.fromkeys(folder for way in ways_up for folder in way))
    most_folders += len(folders)
    queued = set(folders)
    paths: list[str] = []
    for position, folder in enumerate(folders):
        if position == most_folders or len(paths) >= _MOST_FILES:
            return paths[:_MOST_FILES], os.path.exists(os.path.join(ways_up[-1][-1], ".git"))
        entries = _entries(folder)
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                if entry.name not in _NOT_THE_PROJECTS and entry.path not in queued:
                    folders.append(entry.path)
            elif dotenv.is_env_file(entry.name):
                paths.append(entry.path)
        if len(entries) == _MOST_ENTRIES:
            paths.append(os.path.join(folder, ".env"))
    return paths, False


def _up_to_root(start: str) -> list[str]:
    """From `start` to its repository's root. Outside a repository, `start` alone."""
    folders = [start]
    while not os.path.exists(os.path.join(folders[-1], ".git")):
        parent = os.path.dirname(folders[-1])
        if parent == folders[-1]:
            return [start]
        folders.append(parent)
    return folders


def _entries(folder: str) -> list[os.DirEntry[str]]:
    """Bounded, since a folder of data may hold millions."""
    try:
        with os.scandir(folder) as entries:
            return [entry for _, entry in zip(range(_MOST_ENTRIES), entries)]
    except (OSError, ValueError):
        return []
