"""Follows each change to the files that it reaches: through wildcards, folders and `find`."""

from __future__ import annotations

import glob
import os

from ccsetup.engine.effects import writes
from ccsetup.engine.effects.files import WILDCARDS, Protected, ProtectedFiles, located
from ccsetup.engine.losses.checkout import Clock
from ccsetup.engine.losses.find import Search
from ccsetup.engine.losses.generated_files import is_made_by_tools
from ccsetup.engine.losses.loss import CannotTell
from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.expansion import UNKNOWN, known_text
from ccsetup.engine.system.disk import entries_of, is_folder
from ccsetup.engine.system.gitignore import IgnorePatterns
from ccsetup.engine.system.repository import is_linked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.effects.writes import Change
    from ccsetup.engine.shell.program import Program

_SOME_NAME = "..."  # For the part of a name that is only known once the command runs.
_FIND_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")
_STARTS_ANOTHER_PROGRAM = {"run", "exec", "x", "dlx"}


def reached(files: ProtectedFiles, changes: list[Change]) -> Iterator[Protected]:
    reach = _Reach(files)
    for change in changes:
        try:
            for found in reach.of(change):
                if found and not _is_written_by_its_tool(found, change):
                    yield found
        except (CannotTell, OSError):
            continue  # What cannot be followed passes, and the other changes still count.


def _is_written_by_its_tool(found: Protected, change: Change) -> bool:
    program = change.program
    is_its_tool = (found.own_command or "").split()[:1] == [program.name]
    return is_its_tool and _STARTS_ANOTHER_PROGRAM.isdisjoint(program.arguments)


class _Reach:
    def __init__(self, files: ProtectedFiles) -> None:
        self._files = files
        self._clock = Clock()

    def of(self, change: Change) -> Iterator[Protected | None]:
        for path in self._targets(change):
            if change.kind in (writes.WRITE, writes.REDIRECT):
                yield self._files.written(change.cwd, path)
            elif change.kind == writes.COPY:
                yield from self._copied(change, path)
            elif change.kind == writes.REMOVE_TREE:
                yield from self._removed_tree(path)
            else:
                yield self._files.entry(path)

    def _targets(self, change: Change) -> Iterator[str]:
        if change.kind == writes.FIND_DELETE:
            return self._found(change.program, change.program.arguments, printed=False)
        if change.find:
            words = _printing(change.find.arguments)
            return self._found(change.find, words, True, change.kind == writes.REMOVE_TREE)
        return self._paths(change.word, change.cwd)

    def _found(
        self, find: Program, words: list[str], printed: bool, recursive: bool = False
    ) -> Iterator[str]:
        cwd = find.scope.cwd
        search = Search(words, self._clock, printed, recursive)
        for word in search.starts:
            for path in filter(os.path.lexists, self._paths(word, cwd)):
                shown = path if os.path.isabs(word) else path.removeprefix(os.path.join(cwd, ""))
                yield from search.removed(shown, located(path))

    def _paths(self, word: str, cwd: str) -> Iterator[str]:
        """None where the command line does not say in which folder they are."""
        if not word or word.startswith(UNKNOWN):
            return
        name = known_text(word.replace(UNKNOWN, _SOME_NAME))
        path = self._files.flavour.join(cwd, name)
        if not self._files.is_reachable(path):
            return
        if os.path.lexists(path) or not any(mark in name for mark in WILDCARDS):
            yield path
            return
        pattern = self._files.flavour.join(glob.escape(cwd), name.replace("[^", "[!"))
        for match in glob.iglob(pattern):
            self._clock.check()
            yield match

    def _removed_tree(self, path: str) -> Iterator[Protected | None]:
        yield self._files.entry(path)
        for name in self._inside(located(path), in_worktrees=False):
            yield self._files.entry(os.path.join(path, name))

    def _copied(self, change: Change, destination: str) -> Iterator[Protected | None]:
        is_a_folder = change.word.endswith("/") or os.path.isdir(destination)
        for word in change.sources:
            # A source that is not there yet, or not known, still has a name to go by.
            sources = list(self._paths(word, change.cwd)) or [_name_of(word)]
            for source in sources:
                target = destination
                if is_a_folder and change.may_go_inside:
                    target = os.path.join(destination, os.path.basename(source.rstrip("/")))
                yield from self._placed(change, source, target)

    def _placed(self, change: Change, source: str, target: str) -> Iterator[Protected | None]:
        program = change.program
        if program.name == "ln":
            yield self._files.entry(target)
        elif os.path.isabs(source) and os.path.isdir(source):
            yield self._files.entry(target, is_folder=True)
            yield from self._merged(program, source, target)
        elif program.name == "cp":
            yield self._files.written(change.cwd, target)
        else:
            yield self._files.entry(target)

    def _merged(self, program: Program, source: str, target: str) -> Iterator[Protected | None]:
        names = self._inside(os.path.realpath(source))
        excluded = []
        if program.name == "rsync":
            excluded = _excluded(program.arguments)
            if any(flag.startswith("--del") for flag in Arguments(program.arguments).flags):
                names += self._inside(os.path.realpath(target))
        left_out = IgnorePatterns(excluded)
        for name in names:
            if not left_out.matches(name, os.path.isdir(os.path.join(source, name))):
                self._clock.check()
                yield self._files.entry(os.path.join(target, name))

    def _inside(self, top: str, in_worktrees: bool = True) -> list[str]:
        """The names below a folder, from there. To remove a whole worktree is to change no file."""
        names = []
        folders = [""] if self._holds_own_files(top) else []
        while folders:
            self._clock.check()
            folder = folders.pop()
            if not in_worktrees and is_linked(os.path.join(top, folder)):
                continue
            for entry in entries_of(os.path.join(top, folder)):
                names.append(folder + entry.name)
                if self._holds_own_files(entry.path):
                    folders.append(f"{folder}{entry.name}/")
        return names

    def _holds_own_files(self, path: str) -> bool:
        """A yarn.lock in node_modules is not the one that the pattern `yarn.lock` means."""
        name = os.path.basename(path)
        if not is_folder(path):
            return False
        is_foreign = name == ".git" or is_made_by_tools(name)
        return not is_foreign or self._files.is_named(name)


def _name_of(word: str) -> str:
    return known_text(word.replace(UNKNOWN, _SOME_NAME)).rstrip("/").rpartition("/")[2]


def _excluded(words: list[str]) -> list[str]:
    attached = [word.removeprefix("--exclude=") for word in words if word.startswith("--exclude=")]
    return attached + [value for flag, value in zip(words, words[1:]) if flag == "--exclude"]


def _printing(words: list[str]) -> list[str]:
    """A `find` that prints the files that this one gives to a command."""
    kept = []
    in_action = False
    for word in words:
        if in_action:
            in_action = word not in (";", "+")
        else:
            in_action = word in _FIND_ACTIONS
            kept.append("-print" if in_action else word)
    return kept
