"""Goes through a line's git commands in order, for a commit on or a push to a protected branch."""

from __future__ import annotations

import os
from fnmatch import fnmatchcase

from ccsetup.engine.effects.head import Head
from ccsetup.engine.effects.project import Project
from ccsetup.engine.effects.pushes import pushed_branches
from ccsetup.engine.hooks.protect.moves import moved_branches
from ccsetup.engine.losses.checkout import Checkout, Clock
from ccsetup.engine.losses.git_command import GitCommand
from ccsetup.engine.losses.loss import CannotTell
from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.expansion import UNKNOWN
from ccsetup.engine.system.repository import repository_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.api import Event
    from ccsetup.engine.shell.program import Program

_VALUED = "-m --message -F --file -X --strategy-option --strategy --author --date --depth"
_ENDS = ("--abort", "--quit", "--help", "-h")
# For each command that commits, the flags with which it does not.
_COMMITS_UNLESS = {
    "commit": ("--dry-run",),
    "merge": ("--squash",),
    "pull": ("--squash", "--dry-run", "--ff-only"),
    "cherry-pick": ("-n", "--no-commit"),
    "revert": ("-n", "--no-commit"),
    "am": ("--show-current-patch",),
}


class BranchChange:
    def __init__(self, command: str, branch: str, pattern: str) -> None:
        self.command = command  # Git's subcommand.
        self.branch = branch
        self.pattern = pattern


def protected_branch(
    event: Event, lists: list[list[str]], programs: list[Program]
) -> BranchChange | None:
    project = Project(event.project_dir)
    clock = Clock()
    heads: dict[str, Head] = {}
    for git in map(GitCommand, programs):
        root = _root_of(git)
        if not root or not project.has_checkout(root):
            continue
        head = heads.setdefault(root, Head(Checkout(root, root, clock)))
        try:
            if git.program.name == "git" and (change := _change(git, head, lists)):
                return change
            head.follow(git)
        except CannotTell:
            continue  # What cannot be followed passes, and the other commands still count.
    return None


def _root_of(git: GitCommand) -> str | None:
    folder = git.folder
    if git_dir := git.options.flags.get("--git-dir"):
        folder = os.path.join(folder, git_dir)
    if UNKNOWN in folder or not os.path.exists(folder):
        return None
    return repository_root(os.path.realpath(folder))


def _change(git: GitCommand, head: Head, lists: list[list[str]]) -> BranchChange | None:
    if git.name == "push" and not git.only_shows:
        for branch in pushed_branches(git, head):
            if pattern := _protecting_pattern(branch, lists):
                return BranchChange(git.name, branch, pattern)
    elif git.name in _COMMITS_UNLESS:
        pattern = _protecting_pattern(head.branch, lists)
        if pattern and _commits(git, head):
            return BranchChange(git.name, head.branch, pattern)
    for branch, revision in moved_branches(git, head).items():
        pattern = _protecting_pattern(branch, lists)
        if pattern and head.would_gain(branch, revision):
            return BranchChange(git.name, branch, pattern)
    return None


def _protecting_pattern(branch: str, lists: list[list[str]]) -> str | None:
    """In each level's list, the last pattern that matches decides."""
    if not branch or UNKNOWN in branch:
        return None
    for patterns in lists:
        matching = [each for each in patterns if fnmatchcase(branch, each.removeprefix("!"))]
        if matching and not matching[-1].startswith("!"):
            return matching[-1]
    return None


def _commits(git: GitCommand, head: Head) -> bool:
    arguments = Arguments(git.words, _VALUED)
    if not arguments.flags.keys().isdisjoint((*_ENDS, *_COMMITS_UNLESS[git.name])):
        return False
    if git.name not in ("merge", "pull") or {"--no-ff", "--continue"} & arguments.flags.keys():
        return True
    if git.name == "pull":
        return not _pulls_own_branch(arguments, head)
    return not _merges_own_branch(arguments, head)


def _pulls_own_branch(arguments: Arguments, head: Head) -> bool:
    """Whether it only catches up with the remote, and so makes no merge commit."""
    if any(name not in (head.branch, "HEAD") for name in arguments.operands[1:]):
        return False
    rebases = arguments.value("-r", "--rebase")
    if rebases is None:
        rebases = head.setting("pull.rebase") or "false"
    return rebases != "false" or head.setting("pull.ff") == "only" or not head.is_ahead()


def _merges_own_branch(arguments: Arguments, head: Head) -> bool:
    own = ["@{u}", "@{upstream}", *(f"{remote}/{head.branch}" for remote in head.remotes())]
    if any(name not in own for name in arguments.operands):
        return False
    return "--ff-only" in arguments.flags or not head.is_ahead()
