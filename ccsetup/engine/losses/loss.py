"""The record of what one command would discard."""

from __future__ import annotations

REMOVAL = "delete-work"  # The rule for `rm` and its like.


class CannotTell(Exception):
    """Its text is a Loss's `unknown`."""


class PastLimits(CannotTell):
    pass


class Stash:
    def __init__(self, commit: str, message: str, position: int) -> None:
        self.commit = commit
        self.message = message  # As `git stash list` shows it.
        self.position = position  # The N of stash@{N}.


class Loss:
    """What one program of a command line would do to one checkout.

    Paths are relative to `root`, with forward slashes. Each names a file, a link or a folder
    itself, and never stands for what is in a folder.
    """

    def __init__(self, rule: str, root: str) -> None:
        self.rule = rule  # The id of guard's rule.
        self.root = root  # The top of the work tree, or the project's folder outside git.
        # Why the loss cannot be told, or listed within the limits. It then counts as at stake.
        self.unknown: str | None = None
        self.is_past_limits = False  # Whether that is for its size, or for the time it took.
        self.in_project = True  # In the project's folder, or in one of its worktrees.

        # The work that would be lost, of which git has no other copy.
        self.lost_files: list[str] = []  # As they are on disk: changed, untracked or ignored.
        self.lost_staged: list[str] = []  # As they are in the index.
        self.lost_commits: list[str] = []  # Those that no ref would hold afterwards.
        self.lost_stashes: list[Stash] = []

        # What else it would change. Undo puts these back too, and needs no copy of them.
        self.other_files: list[str] = []  # As the index has them, or not on disk now.
        self.refs: dict[str, str] = {}  # Each that is moved or deleted, with its commit now.
        self.changes_index = False

    @property
    def loses_work(self) -> bool:
        lost = self.lost_files or self.lost_staged or self.lost_commits or self.lost_stashes
        return bool(lost or self.unknown)
