"""Reads a `find` command for where it looks, and how much of that it deletes.

A filter is narrow if every way to the deletion passes a test that picks files out: by a name that
is more than wildcards, or by age, size, owner, inode, emptiness or being a link. A negated test
picks nothing out, and nor do `-type f`, a depth, or a test that comes after the deletion.
"""

from __future__ import annotations

import os

from runtime.wrappers import without_wrappers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_LEADING_OPTIONS = {"-H", "-L", "-P", "-E", "-x", "-s", "-d", "--"}
_NAME_TESTS = {"-name", "-iname", "-path", "-ipath", "-wholename", "-regex", "-iregex", "-lname"}
_VALUE_TESTS = {
    *("-amin", "-atime", "-cmin", "-ctime", "-mmin", "-mtime", "-newer", "-newermt"),
    *("-size", "-inum", "-samefile", "-links", "-user", "-uid", "-group", "-gid", "-perm"),
}
_PLAIN_TESTS = {"-empty", "-nouser", "-nogroup"}
_COMMANDS = {"-exec", "-execdir", "-ok", "-okdir"}
_PRINTS = {"-print", "-print0", "-printf"}
_REMOVERS = {"rm", "unlink", "shred"}
_WILDCARDS = "*?./^$+\\"


class Search:
    """With `is_piped`, what it prints is deleted by the next program."""

    def __init__(self, arguments: list[str], is_piped: bool = False) -> None:
        words = [word for word in arguments if word not in _LEADING_OPTIONS]
        count = next((at for at, word in enumerate(words) if word[:1] in "-(!"), len(words))
        self.starts = words[:count] or ["."]
        self._is_piped = is_piped
        self._groups = [_Group(is_narrow=False, is_negated=False)]
        self._deletions: list[bool] = []  # Whether each is narrow.
        self._names: list[str] = []  # Those that the tests ask for.
        self._read(iter(words[count:]))
        if is_piped and not self._deletions:  # With no action, it prints what passes.
            self._deletions.append(self._groups[-1].is_narrow_throughout)
        self.deletes = bool(self._deletions)
        self.is_narrow = all(self._deletions)
        self.picks_git = ".git" in self._names and "-prune" not in words

    def _read(self, words: Iterator[str]) -> None:
        is_negated = False
        for word in words:
            if word in ("(", ")", "-o", "-or", ","):
                self._read_operator(word, is_negated)
            elif self._is_deletion(word, words):
                self._deletions.append(self._groups[-1].is_narrow)
            elif self._picks_out(word, words, is_negated) and not is_negated:
                self._groups[-1].is_narrow = True
            is_negated = word in ("!", "-not")

    def _read_operator(self, word: str, is_negated: bool) -> None:
        group = self._groups[-1]
        if word == "(":
            self._groups.append(_Group(group.is_narrow, is_negated))
        elif word != ")":
            group.start_alternative()
        elif len(self._groups) > 1:
            self._groups.pop()
            if group.is_narrow_throughout and not group.is_negated:
                self._groups[-1].is_narrow = True

    def _is_deletion(self, word: str, rest: Iterator[str]) -> bool:
        if word in _COMMANDS:
            return _removes(rest)
        return word == "-delete" or (self._is_piped and word in _PRINTS)

    def _picks_out(self, test: str, rest: Iterator[str], is_negated: bool) -> bool:
        if test in _NAME_TESTS:
            name = next(rest, "")
            if not is_negated:
                self._names.append(name)
            return bool(name.strip(_WILDCARDS))
        if test in ("-type", "-xtype"):
            return next(rest, "") == "l"
        return test in _VALUE_TESTS or test in _PLAIN_TESTS


class _Group:
    """The alternatives between a pair of parentheses, as far as they have been read."""

    def __init__(self, is_narrow: bool, is_negated: bool) -> None:
        self.is_narrow = is_narrow  # Of the alternative being read.
        self.is_negated = is_negated
        self._starts_narrow = is_narrow
        self._earlier_are_narrow = True

    @property
    def is_narrow_throughout(self) -> bool:
        return self._earlier_are_narrow and self.is_narrow

    def start_alternative(self) -> None:
        self._earlier_are_narrow = self.is_narrow_throughout
        self.is_narrow = self._starts_narrow


def _removes(rest: Iterator[str]) -> bool:
    """Reads the command of an -exec, and tells whether it removes files, as `sudo rm` does."""
    words = []
    for word in rest:
        if word in (";", "+"):
            break
        words.append(word)
    return any(os.path.basename(name) in _REMOVERS for name in without_wrappers(words)[:1])
