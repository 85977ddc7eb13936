"""Finds a program as the shell would."""

from __future__ import annotations

import os


def find_on_path(program: str) -> str | None:
    """As `shutil.which`, which is slow to import."""
    folders = os.environ.get("PATH", os.defpath).split(os.pathsep)
    return first_program([os.path.join(folder, program) for folder in folders])


def first_program(paths: list[str]) -> str | None:
    for path in paths:
        for candidate in _with_extensions(path):
            if os.path.isfile(candidate) and os.access(candidate, os.X_OK):
                return os.path.abspath(candidate)
    return None


def _with_extensions(path: str) -> list[str]:
    if os.name != "nt":
        return [path]
    extensions = os.environ.get("PATHEXT", ".com;.exe;.bat;.cmd").lower().split(";")
    if path.lower().endswith(tuple(extensions)):
        return [path]
    return [path + extension for extension in extensions]
