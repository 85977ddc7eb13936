"""Asks git whether a value from a .env file is kept out of the repository, once for each file."""

from __future__ import annotations

import os

from ccsetup.engine.system import git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.secrets.value import Value

_EXAMPLE_WORDS = {"example", "sample", "template", "dist", "defaults"}


class EnvInGit:
    def __init__(self, env_files: list[str]) -> None:
        # As committed, since `cp .env .env.example` makes no secret public.
        self._examples = [_committed_text(path) for path in env_files if _is_example(path)]
        self._is_ignored: dict[str, bool] = {}

    def is_private(self, value: Value) -> bool:
        if any(value.text in example for example in self._examples):
            return False
        if value.file is None:
            return True
        if value.file not in self._is_ignored:
            self._is_ignored[value.file] = _is_ignored(value.file)
        return self._is_ignored[value.file]


def _is_example(path: str) -> bool:
    return not _EXAMPLE_WORDS.isdisjoint(os.path.basename(path).split("."))


def _committed_text(path: str) -> str:
    folder, name = os.path.split(path)
    return git.ask(folder, "cat-file", "blob", f"HEAD:./{name}") or ""


def _is_ignored(path: str) -> bool:
    """True as well where git cannot say, as outside a repository."""
    folder, name = os.path.split(path)
    return not git.ask(
        folder, "ls-files", "--cached", "--others", "--exclude-standard", f"./{name}"
    )
