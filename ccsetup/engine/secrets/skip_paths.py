"""`redact.skip-paths`: the files in which no secret is guessed from the text beside it."""

from __future__ import annotations

import os
from itertools import groupby

from ccsetup.engine.system.fast import Regex
from ccsetup.engine.system.gitignore import IgnorePatterns
from ccsetup.engine.system.repository import git_folder, repository_root, shared_git_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_AFTER_PATH = Regex(r"[:-]")  # Grep's mark for a hit, and for a line around one.
_LONGEST_PATH = 1000


class SkippedFiles:
    def __init__(self, options: dict[str, Any], project_dir: str, cwd: str) -> None:
        own = options.get("skip-paths", [])
        self._levels = [IgnorePatterns(own), IgnorePatterns(options.get("other-skip-paths", own))]
        self._cwd = cwd
        self._roots = _roots(project_dir, cwd)
        self._verdicts: dict[str, bool | None] = {}

    def mask(self, text: str, tool: str, path: str, mask: Callable[[str, bool], str]) -> str:
        """For what `tool` shows of `path`. `mask` takes a text, and whether to guess."""
        is_skipped = self._is_skipped(path)
        if is_skipped is not None or tool != "Grep":
            return mask(text, not is_skipped)
        runs = groupby(text.split("\n"), self._is_skipped_hit)
        return "\n".join(mask("\n".join(run), not skip) for skip, run in runs)

    def _is_skipped_hit(self, line: str) -> bool:
        """A file's name may hold Grep's marks, so each file that the line could name must match."""
        paths = (line[: mark.start()] for mark in _AFTER_PATH.finditer(line, 0, _LONGEST_PATH))
        verdicts = set(map(self._is_skipped, paths))
        return True in verdicts and False not in verdicts

    def _is_skipped(self, path: str) -> bool | None:
        """None for what is no file."""
        if path not in self._verdicts:
            whole = os.path.join(self._cwd, path)
            self._verdicts[path] = self._matches(whole) if os.path.isfile(whole) else None
        return self._verdicts[path]

    def _matches(self, path: str) -> bool:
        real = os.path.realpath(path)
        for root in self._roots:
            if real.startswith(root):
                relative = real.removeprefix(root).replace(os.sep, "/")
                return all(patterns.matches(relative) for patterns in self._levels)
        return False


def _roots(project_dir: str, cwd: str) -> list[str]:
    """Where patterns start: the worktree that Claude is in, or else the project's repository."""
    roots = [repository_root(project_dir) or project_dir]
    current = repository_root(cwd)
    if current and git_folder(current) != shared_git_folder(current):
        roots.insert(0, current)
    return [os.path.join(os.path.realpath(root), "") for root in roots]
