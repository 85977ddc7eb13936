"""The record of what one command would discard."""

from __future__ import annotations

REMOVAL = "delete-work"  # The rule for `rm` and its like.


class CannotTell(Exception):
    """Its text is a Loss's `unknown`."""


class PastLimits(CannotTell):
    pass


class Loss:
    """What one program of a command line would discard in one checkout.

    Paths are relative to `root`, with forward slashes.
    """

    def __init__(self, rule: str, root: str) -> None:
        self.rule = rule  # The id of guard's rule.
        self.root = root  # The top of the work tree, or the project's folder outside git.
        self.in_project = True  # Known to be in the project's folder, or in one of its worktrees.
        self.unknown: str | None = None  # Why it may be more than is listed here.
        self.is_past_limits = False  # Whether that is for its size, or for the time it took.

        # The work of which git has no other copy.
        self.files: list[str] = []
        self.commits: list[str] = []
        self.stashes: list[str] = []  # Their messages.
        # What else would go: committed files, empty folders, and ignored build output.
        self.other_paths: list[str] = []

    @property
    def loses_work(self) -> bool:
        return bool(self.files or self.commits or self.stashes or self.unknown)

    def give_up(self, error: CannotTell) -> None:
        self.unknown = str(error)
        self.is_past_limits = isinstance(error, PastLimits)
