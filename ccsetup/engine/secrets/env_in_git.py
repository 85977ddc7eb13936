"""Asks git whether a value from a .env file is committed, and so no secret."""

from __future__ import annotations

import os

from ccsetup.engine.system import git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.secrets.value import Value

_EXAMPLE_WORDS = {"example", "sample", "template", "dist", "defaults"}


class EnvInGit:
    def __init__(self, env_files: list[str]) -> None:
        self._examples = list(filter(_is_example, env_files))
        self._committed: dict[str, str] = {}

    def is_private(self, value: Value) -> bool:
        """By the files as committed, since `cp .env .env.example` makes no secret public."""
        if value.file in self._examples:
            return False
        for path in [*self._examples, *filter(None, [value.file])]:
            if path not in self._committed:
                self._committed[path] = _committed_text(path)
            if value.text in self._committed[path]:
                return False
        return True


def _is_example(path: str) -> bool:
    return not _EXAMPLE_WORDS.isdisjoint(os.path.basename(path).split("."))


def _committed_text(path: str) -> str:
    folder, name = os.path.split(path)
    return git.ask(folder, "cat-file", "blob", f"HEAD:./{name}") or ""
