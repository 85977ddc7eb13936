"""Works out what `find` would remove, without running it."""

from __future__ import annotations

import math
import operator
import os
import re
import stat
import time
from contextlib import suppress
from fnmatch import fnmatchcase

from ccsetup.engine.losses.checkout import NOT_SPELLED_OUT
from ccsetup.engine.losses.generated_files import is_made_by_tools
from ccsetup.engine.losses.loss import CannotTell
from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.expansion import UNKNOWN
from ccsetup.engine.shell.find_command import COMMANDS, PRINTS, FindCommand, Term
from ccsetup.engine.system.disk import entries_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ccsetup.engine.losses.checkout import Clock

    Test = Callable[["_Entry"], bool]

_ALWAYS_TRUE = ("-depth", "-xdev", "-mount", "-true", "-noleaf", "-ls")
_TYPES = {"f": stat.S_ISREG, "d": stat.S_ISDIR, "l": stat.S_ISLNK}
_SECONDS = {"time": 86_400, "min": 60}
_BYTES = {"c": 1, "w": 2, "b": 512, "": 512, "k": 1024, "M": 1024**2, "G": 1024**3}
_COMPARISONS = {"+": operator.gt, "-": operator.lt, "": operator.eq}


class _Entry:
    def __init__(self, shown: str, path: str, depth: int, is_folder: bool) -> None:
        self.shown = shown  # As `find` prints it.
        self.path = path
        self.name = os.path.basename(shown.rstrip("/"))
        self.depth = depth
        self.is_folder = is_folder
        self.is_pruned = False
        self.is_removed = False


class Search:
    def __init__(self, words: list[str], clock: Clock, printed: bool, recursive: bool) -> None:
        """With `printed`, what it prints is removed: with `recursive`, folders too."""
        find = FindCommand(words)
        if find.follows_links:
            raise CannotTell("`find -L` is not followed")
        self.starts = find.starts
        self._clock = clock
        self._depths = {"-mindepth": 0, "-maxdepth": math.inf}
        self._on_print = _removing(recursive) if printed else _always
        self._test = self._test_for(find.expression)
        if find.prints_by_default:
            self._test = _all([self._test, self._on_print])

    def removed(self, shown: str, path: str) -> list[str]:
        found = []
        entries = [_Entry(shown, path, 0, stat.S_ISDIR(os.lstat(path).st_mode))]
        while entries:
            entry = entries.pop()
            if entry.depth >= self._depths["-mindepth"]:
                with suppress(FileNotFoundError):  # Another program has just removed it.
                    self._test(entry)
            if entry.is_removed:
                found.append(entry.path)
            elif entry.is_folder and not entry.is_pruned:
                entries += self._inside(entry)
        return found

    def _inside(self, folder: _Entry) -> list[_Entry]:
        self._clock.check()
        holds_no_work = folder.name == ".git" or is_made_by_tools(folder.name)
        if holds_no_work or folder.depth >= self._depths["-maxdepth"]:
            return []
        prefix = folder.shown.removesuffix("/")
        depth = folder.depth + 1
        return [
            _Entry(f"{prefix}/{each.name}", each.path, depth, each.is_dir(follow_symlinks=False))
            for each in entries_of(folder.path)
        ]

    def _test_for(self, term: Term) -> Test:
        test = self._group(term.choices) if term.choices else self._primary(term)
        if term.is_negated:
            return lambda entry: not test(entry)
        return test

    def _group(self, choices: list[list[Term]]) -> Test:
        tests = [_all([self._test_for(term) for term in choice]) for choice in choices]
        return lambda entry: any(test(entry) for test in tests)

    def _primary(self, term: Term) -> Test:
        if UNKNOWN in term.name + term.value:
            raise CannotTell(NOT_SPELLED_OUT)
        if term.removes_what_is_found:
            return _removing(recursive=Arguments(term.command).has("-r", "-R", "--recursive"))
        if term.name in COMMANDS:
            return _always  # It may succeed for any file.
        if term.name in PRINTS:
            return self._on_print
        if term.name in self._depths:
            self._depths[term.name] = _number(term.value)
            return _always
        return _WITHOUT_VALUE.get(term.name) or _test(term.name, term.value)


def _always(entry: _Entry) -> bool:
    return True


def _all(tests: list[Test]) -> Test:
    return lambda entry: all(test(entry) for test in tests)


def _removing(recursive: bool) -> Test:
    def remove(entry: _Entry) -> bool:
        entry.is_removed |= recursive or not entry.is_folder
        return True

    return remove


def _prune(entry: _Entry) -> bool:
    entry.is_pruned = True
    return True


def _is_empty(entry: _Entry) -> bool:
    if entry.is_folder:
        return not entries_of(entry.path)
    return os.lstat(entry.path).st_size == 0


_WITHOUT_VALUE: dict[str, Test] = {
    **dict.fromkeys(_ALWAYS_TRUE, _always),
    "-prune": _prune,
    "-empty": _is_empty,
}


def _test(name: str, value: str) -> Test:
    if name in ("-name", "-iname", "-path", "-ipath", "-wholename"):
        return _pattern_test(name, value)
    if name == "-type" and value in _TYPES:
        return lambda entry: _TYPES[value](os.lstat(entry.path).st_mode)
    if name == "-size":
        return _size_test(value)
    if re.fullmatch("-[mac](time|min)", name):
        return _age_test(name, value)
    raise CannotTell(f"`find {name}` is not followed")


def _pattern_test(name: str, value: str) -> Test:
    text_of = operator.attrgetter("name" if name in ("-name", "-iname") else "shown")
    pattern = value.replace("[^", "[!")
    if name.startswith("-i"):
        return lambda entry: fnmatchcase(text_of(entry).lower(), pattern.lower())
    return lambda entry: fnmatchcase(text_of(entry), pattern)


def _size_test(value: str) -> Test:
    amount = value.rstrip("".join(_BYTES))
    unit = _BYTES[value[len(amount) :][:1]]
    holds = _comparison(amount)
    return lambda entry: holds(math.ceil(os.lstat(entry.path).st_size / unit))


def _age_test(name: str, value: str) -> Test:
    moment_of = operator.attrgetter(f"st_{name[1]}time")
    unit = _SECONDS[name[2:]]
    holds = _comparison(value)
    now = time.time()
    return lambda entry: holds((now - moment_of(os.lstat(entry.path))) // unit)


def _comparison(value: str) -> Callable[[float], bool]:
    """For +N, -N or N."""
    sign = value[:1] if value[:1] in "+-" else ""
    number = _number(value.removeprefix(sign))
    return lambda actual: bool(_COMPARISONS[sign](actual, number))


def _number(text: str) -> int:
    if not re.fullmatch("[0-9]{1,18}", text):
        raise CannotTell(f"`find` is given {text} for a number")
    return int(text)
