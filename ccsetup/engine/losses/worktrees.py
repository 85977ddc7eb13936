"""Tells which checkouts on disk are the project's: its own, and its worktrees."""

from __future__ import annotations

import os

from ccsetup.engine.system.paths import folded
from ccsetup.engine.system.repository import repository_root

_GIT_LINK = "gitdir: "


def is_within(path: str, folder: str) -> bool:
    path, folder = folded(path), folded(folder)
    return path == folder or path.startswith(os.path.join(folder, ""))


def relative(path: str, folder: str) -> str:
    """`path`, which is within `folder`, as git would name it from there."""
    return path[len(os.path.join(folder, "")) :].replace(os.sep, "/")


class Worktrees:
    def __init__(self, project_dir: str) -> None:
        folder = os.path.realpath(project_dir)
        self.project = repository_root(folder) or folder
        self._repository = _shared_git_folder(self.project)

    def in_project(self, path: str) -> bool:
        if is_within(path, self.project):
            return True
        root = repository_root(path)
        return root is not None and self.shares_the_repository(root)

    def shares_the_repository(self, root: str) -> bool:
        """As a worktree does, and a submodule does not."""
        return _shared_git_folder(root) == self._repository


def is_linked(root: str) -> bool:
    """Whether the checkout's history is kept elsewhere, as a worktree's or a submodule's is."""
    return os.path.isfile(os.path.join(root, ".git"))


def _shared_git_folder(root: str) -> str:
    """The same for all the worktrees of one repository."""
    folder = os.path.join(root, ".git")
    if is_linked(root):
        with open(folder, "rb") as file:
            link = os.fsdecode(file.readline()).strip().removeprefix(_GIT_LINK)
        folder = os.path.join(root, link)
        if os.path.exists(os.path.join(folder, "commondir")):
            folder = os.path.join(folder, "..", "..")
    return folded(os.path.realpath(folder))
