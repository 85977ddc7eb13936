"""Finds the paths that a removal names, as the shell, `find` or `rsync` would."""

from __future__ import annotations

import os

from ccsetup.engine.losses.find import Search
from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.expansion import UNKNOWN
from ccsetup.engine.shell.rsync_command import RsyncCommand
from ccsetup.engine.system.disk import is_folder, is_within
from ccsetup.engine.system.paths import as_on_disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.losses.checkout import Clock
    from ccsetup.engine.losses.worktrees import Worktrees
    from ccsetup.engine.shell.program import Program


class Targets:
    def __init__(self, worktrees: Worktrees, clock: Clock) -> None:
        self._worktrees = worktrees
        self._clock = clock
        self.paths: list[str] = []  # Absolute. Each goes with all that is in it.

    def add_removed_by(self, program: Program) -> None:
        source = program.piped_from if program.via_xargs else None
        if program.name == "find":
            self._add_found(program, printed=False, recursive=False)
        elif program.name == "rsync":
            self._add_synced(program)
        elif source and source.name == "find":
            self._add_found(source, printed=True, recursive=_is_recursive(program))
        else:
            operands = Arguments(program.arguments).operands
            self._add_words(operands, program.scope.cwd, _is_recursive(program))

    def add_moved_in(self, move: Program, removal: Program) -> None:
        """What an earlier `mv` puts at or below a path that `removal` names."""
        arguments = Arguments(move.arguments, "-t --target-directory -S --suffix")
        operands = arguments.operands + arguments.values("-t", "--target-directory")
        *sources, destination = operands or [UNKNOWN]
        removed = map(removal.scope.resolve, Arguments(removal.arguments).operands)
        landing = move.scope.resolve(destination)
        if UNKNOWN not in landing and any(is_within(landing, path) for path in removed):
            self._add_words(sources, move.scope.cwd, recursive=True)

    def _add_words(self, words: list[str], cwd: str, recursive: bool) -> None:
        for word in words:
            for name in self._expand(word, cwd):
                path = _located(name, cwd)
                if recursive or not is_folder(path):
                    self.paths.append(path)

    def _add_found(self, find: Program, printed: bool, recursive: bool) -> None:
        cwd = find.scope.cwd
        search = Search(find.arguments, self._clock, printed, recursive)
        for word in search.starts:
            for start in self._expand(word, cwd):
                path = _located(start, cwd)
                if self._touches_project(path):
                    self.paths += search.removed(start, path)

    def _add_synced(self, program: Program) -> None:
        """All that is in the folders that it mirrors to."""
        rsync = RsyncCommand(program.arguments)
        names = {os.path.basename(source.path).strip(".") for source in rsync.sources}
        folders = [os.path.join(rsync.destination.path, name, "") for name in names]
        self._add_words(folders, program.scope.cwd, recursive=True)

    def _touches_project(self, path: str) -> bool:
        return self._worktrees.in_project(path) or is_within(self._worktrees.project, path)

    def _expand(self, word: str, cwd: str) -> list[str]:
        """The names that `word` stands for and that exist, spelled as the shell passes them."""
        if not word or UNKNOWN in os.path.join(cwd, word):
            return []
        word = as_on_disk(cwd, word)
        path = os.path.join(cwd, word)
        if os.path.lexists(path) or not any(mark in word for mark in "*?["):
            return [word] if os.path.lexists(path) else []
        import glob

        base = "" if os.path.isabs(word) else os.path.join(cwd, "")
        names = []
        for match in glob.iglob(glob.escape(base) + word.replace("[^", "[!")):
            self._clock.check()
            names.append(match.removeprefix(base))
        return names


def _is_recursive(program: Program) -> bool:
    return Arguments(program.arguments).has("-r", "-R", "--recursive")


def _located(name: str, cwd: str) -> str:
    """A link is removed, not followed, unless its name ends in a slash."""
    folder, last = os.path.split(os.path.join(cwd, name))
    if last in ("", ".", ".."):
        return os.path.realpath(os.path.join(folder, last))
    return os.path.join(os.path.realpath(folder), last)
