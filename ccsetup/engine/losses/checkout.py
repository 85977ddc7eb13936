"""Asks git about one checkout. No question writes, locks or fetches anything."""

from __future__ import annotations

import os
import time

from ccsetup.engine.losses.limits import LOOK_SECONDS
from ccsetup.engine.losses.loss import CannotTell, PastLimits
from ccsetup.engine.shell.expansion import UNKNOWN
from ccsetup.engine.system import git

_CONFLICTS = ("DD", "AU", "UD", "UA", "DU", "AA", "UU")
NOT_SPELLED_OUT = "part of the command is only known once it runs"


class Clock:
    def __init__(self) -> None:
        self._deadline = time.monotonic() + LOOK_SECONDS

    def check(self) -> float:
        """The seconds that are left. Raises PastLimits if there are none."""
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise _too_slow()
        return left


class Change:
    """A tracked file that differs from HEAD, by the two letters of `git status --short`."""

    def __init__(self, line: str) -> None:
        self.path = line[3:]
        self.is_conflict = line[:2] in _CONFLICTS
        self.is_staged = line[0] in "MAT" and not self.is_conflict
        self.is_edited = line[1] in "MAT" or self.is_conflict


class Checkout:
    def __init__(self, root: str, folder: str, clock: Clock, git_dir: str | None = None) -> None:
        self.root = root
        self.folder = folder  # Where the command runs, and so where its pathspecs start.
        self.clock = clock
        self._env = {"GIT_DIR": git_dir, "GIT_WORK_TREE": root} if git_dir else None
        self._failure = ""  # Git's words for the last one.

    def path(self, name: str) -> str:
        return os.path.join(self.root, name)

    def attempt(self, *arguments: str) -> str | None:
        """Git's output, or None if it fails."""
        if any(UNKNOWN in word for word in arguments):
            raise CannotTell(NOT_SPELLED_OUT)
        try:
            return git.run(self.folder, *arguments, seconds=self.clock.check(), env=self._env)
        except git.GitTimeout:
            raise _too_slow() from None
        except git.GitError as error:
            self._failure = str(error)
            return None

    def ask(self, *arguments: str) -> str:
        output = self.attempt(*arguments)
        if output is None:
            raise CannotTell(self._failure)
        return output

    def entries(self, command: str, *arguments: str) -> list[str]:
        return self.ask(command, "-z", *arguments).split("\0")[:-1]

    def files(self, *arguments: str) -> list[str]:
        return self.entries("ls-files", "--full-name", *arguments)

    def changes(self, pathspecs: list[str]) -> list[Change]:
        options = ["--porcelain", "--no-renames", "--untracked-files=no", "--ignore-submodules=all"]
        return [Change(line) for line in self.entries("status", *options, "--", *pathspecs)]

    def hidden_edits(self, pathspecs: list[str]) -> list[str]:
        """`git status` passes over a file that is marked assume-unchanged, and a reset does not."""
        marked = [line[2:] for line in self.files("-v", "--", *pathspecs) if line.startswith("h")]
        on_disk = [path for path in marked if os.path.isfile(self.path(path))]
        if not on_disk:
            return []
        staged = self.ask("rev-parse", *(f":0:{path}" for path in on_disk)).split()
        found = self.ask("hash-object", "--", *map(self.path, on_disk)).split()
        return [path for path, old, new in zip(on_disk, staged, found) if old != new]

    @property
    def has_submodules(self) -> bool:
        return os.path.exists(self.path(".gitmodules"))

    def changed_submodules(self) -> list[str]:
        if not self.has_submodules:
            return []
        lines = self.entries("status", "--porcelain", "--no-renames", "--ignore-submodules=none")
        changed = [line[3:] for line in lines if line[1] == "M"]
        return [path for path in changed if os.path.exists(self.path(f"{path}/.git"))]

    def resolve(self, name: str, kind: str = "commit") -> str | None:
        revision = f"{name}^{{{kind}}}"
        return self.attempt("rev-parse", "--quiet", "--verify", "--end-of-options", revision)

    def current_ref(self) -> str:
        """The full name of the branch, or HEAD if there is none."""
        return self.attempt("symbolic-ref", "--quiet", "HEAD") or "HEAD"


def _too_slow() -> PastLimits:
    return PastLimits(f"looking took more than {LOOK_SECONDS} seconds")
