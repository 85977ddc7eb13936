"""Reads a checkout's index, refs and stashes, and what git is in the middle of."""

from __future__ import annotations

import os
import time

from ccsetup.engine.hooks.undo.disk import version_of
from ccsetup.engine.hooks.undo.records import STASH, UndoError
from ccsetup.engine.system import git
from ccsetup.engine.system.disk import entries_of
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import IO, Any

SUBMODULE_MODE = "160000"
# By these files and folders, git knows that a merge or the like is under way.
_MARKERS = {
    *("MERGE_HEAD", "MERGE_MODE", "MERGE_MSG", "SQUASH_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD"),
    *("REBASE_HEAD", "rebase-merge", "rebase-apply", "sequencer"),
}
# A line of the index that is marked assume-unchanged or skip-worktree, or that is a submodule's.
_UNUSUAL_LINE = Regex(rf"\x00(?:[a-zS] (\d+)|H ({SUBMODULE_MODE})) [^\t]*\t([^\x00]*)")
_FILTERED = (":(exclude,attr:!filter)", ":(exclude,attr:-filter)", ":(exclude,attr:filter=lfs)")


class Clock:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._end = time.monotonic() + seconds

    def seconds_left(self) -> float:
        """Raises TooSlow if there are none."""
        left = self._end - time.monotonic()
        if left <= 0:
            raise TooSlow(f"it takes longer than {self._seconds:g} seconds")
        return left


class TooSlow(UndoError):
    pass


class Git:
    """Git in a work tree, or in a repository's own folder."""

    def __init__(self, folder: str, clock: Clock, env: dict[str, str] | None = None) -> None:
        self._folder = folder
        self._clock = clock
        self._env = env or {}

    def run(
        self, *words: str, stdin: bytes | IO[bytes] | None = None, output: IO[bytes] | None = None
    ) -> str:
        seconds = self._clock.seconds_left()
        try:
            return git.run(
                self._folder, *words, stdin=stdin, seconds=seconds, env=self._env, output=output
            )
        except git.GitError as error:
            self._clock.seconds_left()
            raise UndoError(str(error)) from None

    def ask(self, *words: str) -> str | None:
        """None where git fails."""
        try:
            return self.run(*words)
        except TooSlow:
            raise
        except UndoError:
            return None

    def with_index(self, path: str) -> Git:
        return Git(self._folder, self._clock, {**self._env, "GIT_INDEX_FILE": path})

    def resolve(self, name: str) -> str:
        return self.ask("rev-parse", "--quiet", "--verify", name) or ""

    def refs(self) -> dict[str, str]:
        listed = self.run(
            "for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/tags"
        )
        return dict(line.split(" ") for line in listed.split("\n") if line)

    def stashes(self) -> list[list[str]]:
        flags = ("--walk-reflogs", "--no-show-signature", "-z", "--format=%H %gs")
        listed = self.ask("log", *flags, STASH, "--") or ""
        return [line.split(" ", 1) for line in listed.split("\0") if line]

    def branch_settings(self) -> list[list[str]]:
        listed = self.ask("config", "--local", "-z", "--get-regexp", r"^branch\.") or ""
        return [line.split("\n", 1) for line in listed.split("\0") if "\n" in line]

    def index_lines(self) -> set[str]:
        return set(self.run("ls-files", "--stage", "-v", "-z").split("\0")) - {""}

    def unwatched(self) -> tuple[list[str], list[str]]:
        """The files whose changes `git status` may not show, and the submodules."""
        files: list[str] = []
        submodules: list[str] = []
        for line in _UNUSUAL_LINE.finditer("\0" + self.run("ls-files", "--stage", "-v", "-z")):
            (submodules if SUBMODULE_MODE in (line[1], line[2]) else files).append(line[3])
        # A clean filter may keep part of a file from git, as nbstripout does with outputs.
        filters = (self.ask("config", "--name-only", "--get-regexp", r"^filter\.") or "").split()
        if any(not name.startswith("filter.lfs.") for name in filters):
            files += self.run("ls-files", "-z", "--", ".", *_FILTERED).split("\0")[:-1]
        return [path for path in files if os.path.lexists(f"{self._folder}/{path}")], submodules

    def pack(self, revisions: Iterable[str], output: IO[bytes]) -> None:
        flags = ("--revs", "--stdout", "--quiet", "--window=0", "--compression=1")
        self.run("pack-objects", *flags, stdin=as_input(revisions), output=output)

    def alone(self, commits: list[str]) -> list[str]:
        """The revisions that select these commits, and none of their other ancestors."""
        listed = self.run("rev-list", "--parents", "--no-walk", "--stdin", stdin=as_input(commits))
        return [*commits, *(f"^{parent}" for parent in set(listed.split()) - set(commits))]


def in_repository(folder: str, clock: Clock) -> Git:
    """For a checkout whose work tree may be gone."""
    return Git(folder, clock, {"GIT_DIR": folder, "GIT_WORK_TREE": folder})


def refs_version(repository: str) -> str:
    """Git moves a ref by renaming a file, which changes the time of its folder."""
    names = ("packed-refs", "reftable", "config", "refs", f"logs/{STASH}")
    paths = [os.path.join(repository, name) for name in names]
    for kind in ("heads", "tags"):
        paths += [folder for folder, _, _ in os.walk(os.path.join(repository, "refs", kind))]
    return version_of(paths)


def markers_in(git_folder: str) -> dict[str, str]:
    """The text of each, by its path in `git_folder`."""
    found = {}
    waiting = [entry for entry in entries_of(git_folder) if entry.name in _MARKERS]
    for entry in waiting:
        if entry.is_dir():
            waiting += entries_of(entry.path)
        elif entry.is_file():
            with open(entry.path, "rb") as file:
                name = os.path.relpath(entry.path, git_folder).replace(os.sep, "/")
                found[name] = os.fsdecode(file.read())
    return found


def staged_by_path(lines: set[str], paths: set[str], intents: list[str]) -> dict[str, list[Any]]:
    """Lines of the index, as a save holds them."""
    found: dict[str, list[Any]] = {path: [] for path in paths}
    for line in sorted(line for line in lines if line.partition("\t")[2] in paths):
        fields, _, path = line.partition("\t")
        tag, mode, blob, stage = fields.split()
        found[path].append([mode, blob, stage, tag, path in intents])
    return found


def as_input(texts: Iterable[str], end: str = "\n") -> bytes:
    return os.fsencode("".join(text + end for text in texts))
