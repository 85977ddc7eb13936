"""Tells the project from scratch folders and from other people's work."""

from __future__ import annotations

import os

from runtime.paths import folded
from runtime.repository import repository_root

_GIT_LINK = "gitdir: "


def is_within(path: str, folder: str) -> bool:
    path, folder = folded(path), folded(folder)
    return path == folder or path.startswith(os.path.join(folder, ""))


def relative(path: str, folder: str) -> str:
    """`path`, which is within `folder`, as git would name it from there."""
    return path[len(os.path.join(folder, "")) :].replace(os.sep, "/")


class Places:
    def __init__(self, project_dir: str) -> None:
        folder = os.path.realpath(project_dir)
        self.project = repository_root(folder) or folder
        self._repository = _shared_git_folder(self.project)
        self._home = os.path.realpath(os.path.expanduser("~"))
        named = ["/tmp", "/var/tmp", os.environ.get("TMPDIR"), os.environ.get("TEMP")]
        self._temporary = [os.path.realpath(each) for each in named if each and each != "/"]

    def in_project(self, path: str) -> bool:
        if is_within(path, self.project):
            return True
        root = repository_root(path)
        return root is not None and _shared_git_folder(root) == self._repository

    def is_scratch(self, path: str) -> bool:
        if self.in_project(path) or is_within(self.project, path):
            return False
        # Home itself may lie in the temporary folder, as it does in some sandboxes.
        at_home = is_within(path, self._home)
        return any(
            is_within(path, temporary) and (not at_home or is_within(temporary, self._home))
            for temporary in self._temporary
        )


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
