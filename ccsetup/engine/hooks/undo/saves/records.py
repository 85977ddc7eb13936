"""What a save holds, and what it may cost."""

from __future__ import annotations

import math
import time
from pathlib import Path
from typing import NamedTuple

STASH = "refs/stash"
BRANCHES = "refs/heads/"
# By these files, git knows that a merge or the like is under way.
_MARKERS = (
    *("MERGE_HEAD", "MERGE_MODE", "MERGE_MSG", "SQUASH_MSG"),
    *("CHERRY_PICK_HEAD", "REVERT_HEAD"),
)

FILE, LINK, FOLDER, ABSENT = "file", "link", "folder", "absent"


class UndoError(Exception):
    """The message is for the person."""


class Entry(NamedTuple):
    """What is at one path."""

    kind: str
    mode: int = 0
    target: str = ""  # A link's.
    copy: str = ""  # The member of the zip file with a file's bytes,
    blob: str = ""  # or else git's object.
    size: int = 0
    modified: int = 0
    only_if_gone: bool = False


class Staged(NamedTuple):
    """One line of the index."""

    mode: str
    blob: str
    stage: str
    tag: str  # As `git ls-files -v` shows it.
    is_intent: bool = False  # As after `git add --intent-to-add`.


class Stash(NamedTuple):
    commit: str
    message: str


class Checkout(NamedTuple):
    """How part of one work tree and its repository stood."""

    root: str
    entries: dict[str, Entry]
    repository: str  # Git's common folder, or nothing outside git.
    head: str  # A ref's name, or a commit.
    head_commit: str
    moves_head: bool
    staged: dict[str, list[Staged]]
    refs: dict[str, str]  # Nothing, for one that did not exist.
    settings: list[list[str]]  # Those branches' keys and values in git's configuration.
    markers: dict[str, str | None]
    stashes: list[Stash]  # All of them, newest first.
    touched_stashes: list[str]
    packs: list[str]


class Save(NamedTuple):
    path: str
    time: float
    project: str
    command: str
    files: list[str]
    checkouts: list[Checkout]

    @property
    def id(self) -> str:
        return Path(self.path).stem


class Scope:
    """The parts of one checkout that are about to change."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.files: set[str] = set()
        self.spare_files: set[str] = set()  # The index has their content, or they are absent.
        self.exposed_files: set[str] = set()  # Any of these may be removed, and none is changed.
        self.staged: set[str] = set()
        self.spare_staged: set[str] = set()  # Lines of the index that hold no work.
        self.refs: set[str] = set()
        self.commits: set[str] = set()  # Those that no ref will hold.
        self.stashes: set[str] = set()
        self.markers: set[str] = set()
        self.moves_head = False

    def include_markers(self) -> None:
        self.markers.update(_MARKERS)

    @property
    def parts(self) -> list[str]:
        """Their names, for a person."""
        names = sorted(self.files | self.staged) + sorted(self.refs) + sorted(self.markers)
        if self.moves_head:
            names.append("HEAD")
        if self.stashes:
            names.append(STASH)
        return names


class Budget:
    def __init__(self, size: float = math.inf, seconds: float = 3600) -> None:
        self._size = size
        self._seconds = seconds
        self._spent = 0
        self._deadline = time.monotonic() + seconds

    def spend(self, size: int) -> None:
        self._spent += size
        if self._spent > self._size:
            raise UndoError(f"it is larger than {self._size / 1e6:g} MB")
        self.seconds_left()

    def seconds_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise UndoError(f"it takes longer than {self._seconds:g} seconds")
        return left
