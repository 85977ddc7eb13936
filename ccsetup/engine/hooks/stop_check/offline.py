"""Asks git questions with the network shut off, since a partial clone fetches what it lacks."""

from __future__ import annotations

import os

from ccsetup.engine.system.process import run

_SECONDS = 10


def git_lines(folder: str, *arguments: str) -> list[str]:
    return lines_of(["git", *arguments], folder)


def lines_of(command: list[str] | str, folder: str, stdin: str = os.devnull) -> list[str]:
    """Nothing where the command fails."""
    done = run(command, folder, _SECONDS, stdin, env={**os.environ, "GIT_ALLOW_PROTOCOL": "file"})
    if done.status != 0:
        return []
    return done.stdout.splitlines()


def first_words(lines: list[str]) -> list[str]:
    return [line.split()[0] for line in lines if line.strip()]
