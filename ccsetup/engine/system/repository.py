"""Finds a repository's checkouts and folders without starting git."""

from __future__ import annotations

import os


def repository_root(folder: str) -> str | None:
    while not os.path.exists(os.path.join(folder, ".git")):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    return folder


def is_linked(root: str) -> bool:
    """Whether the checkout's history is kept elsewhere, as a worktree's or a submodule's is."""
    return os.path.isfile(os.path.join(root, ".git"))


def git_folder(root: str) -> str:
    """Where git keeps this checkout's HEAD and index."""
    folder = os.path.join(root, ".git")
    if is_linked(root):
        folder = os.path.join(root, first_line(folder).removeprefix("gitdir: "))
    return os.path.realpath(folder)


def shared_git_folder(root: str) -> str:
    """The same for all the worktrees of one repository."""
    folder = git_folder(root)
    return os.path.realpath(os.path.join(folder, first_line(os.path.join(folder, "commondir"))))


def main_checkout(root: str) -> str:
    """The checkout whose worktree `root` is, or else `root` itself."""
    folder, name = os.path.split(shared_git_folder(root))
    return folder if name == ".git" and is_linked(root) else root


def worktrees_of(root: str) -> list[str]:
    """Every checkout of the repository, the main one first."""
    records = os.path.join(shared_git_folder(root), "worktrees")
    roots = [main_checkout(root), root]
    for name in sorted(os.listdir(records)) if os.path.isdir(records) else []:
        link = os.path.join(records, name, first_line(os.path.join(records, name, "gitdir")))
        if os.path.isfile(link):
            roots.append(os.path.dirname(os.path.realpath(link)))
    return list(dict.fromkeys(roots))


def without_worktrees(folder: str) -> list[str]:
    """Pathspecs for all of `folder` but the worktrees inside it, which git takes for new files."""
    root = repository_root(folder)
    inside = os.path.join(os.path.realpath(folder), "")
    nested = [each for each in worktrees_of(root) if each.startswith(inside)] if root else []
    return [".", *(f":(exclude,literal){each.removeprefix(inside)}" for each in nested)]


def first_line(path: str) -> str:
    """Of one of git's small files. Empty if there is none."""
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return os.fsdecode(file.readline()).strip()
