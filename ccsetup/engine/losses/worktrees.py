"""Tells which checkouts on disk are the project's: its own, and its worktrees."""

from __future__ import annotations

import os

from ccsetup.engine.system.disk import is_within
from ccsetup.engine.system.paths import folded
from ccsetup.engine.system.repository import repository_root, shared_git_folder


class Worktrees:
    def __init__(self, project_dir: str) -> None:
        folder = os.path.realpath(project_dir)
        self.project = repository_root(folder) or folder
        self._repository = folded(shared_git_folder(self.project))

    def in_project(self, path: str) -> bool:
        if is_within(path, self.project):
            return True
        root = repository_root(path)
        return root is not None and self.shares_the_repository(root)

    def shares_the_repository(self, root: str) -> bool:
        """As a worktree does, and a submodule does not."""
        return folded(shared_git_folder(root)) == self._repository
