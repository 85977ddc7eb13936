"""Tells the project's checkouts from other repositories, without starting git."""

from __future__ import annotations

import os

from ccsetup.engine.losses.worktrees import Worktrees
from ccsetup.engine.system.disk import is_within
from ccsetup.engine.system.repository import repository_root


class Folder:
    """In place of a project, for patterns that start at one folder."""

    def __init__(self, root: str) -> None:
        self.root = os.path.realpath(root)

    def root_for(self, path: str) -> str | None:
        return self.root if is_within(path, self.root) else None


class Project:
    def __init__(self, project_dir: str) -> None:
        self._worktrees = Worktrees(project_dir)
        self.root = self._worktrees.project

    def has_checkout(self, root: str) -> bool:
        """Whether `root` is the project's own or one of its worktrees. A submodule is neither."""
        if root == self.root:
            return True
        return self._worktrees.in_project(root) and Worktrees(root).in_project(self.root)

    def root_for(self, path: str) -> str | None:
        """The folder from which patterns are matched against `path`."""
        nearest = repository_root(path)
        if nearest and self.has_checkout(nearest):
            return nearest
        return self.root if is_within(path, self.root) else None
