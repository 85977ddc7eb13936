"""Works out what `find` would remove, without running it."""

from __future__ import annotations

import math
import operator
import os
import re
import stat
import time
from fnmatch import fnmatchcase

from runtime.arguments import Arguments
from runtime.expansion import UNKNOWN
from runtime.stakes.checkout import NOT_SPELLED_OUT
from runtime.stakes.look import runs_rm
from runtime.stakes.stake import CannotTell
from runtime.stakes.work import entries_of, is_made_by_tools

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from runtime.stakes.checkout import Clock

    Test = Callable[["_Entry"], bool]

_LEADING_OPTIONS = ("-H", "-P", "-E", "-x")
_ALWAYS_TRUE = ("-depth", "-xdev", "-mount", "-true", "-noleaf", "-ls")
_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")
_PRINTS = ("-print", "-print0")
_TYPES = {"f": stat.S_ISREG, "d": stat.S_ISDIR, "l": stat.S_ISLNK}
_SECONDS = {"time": 86_400, "min": 60}
_BYTES = {"c": 1, "w": 2, "b": 512, "": 512, "k": 1024, "M": 1024**2, "G": 1024**3}
_COMPARISONS = {"+": operator.gt, "-": operator.lt, "": operator.eq}
_MOST_WORDS = 300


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
        if len(words) > _MOST_WORDS:
            raise CannotTell("its `find` is too long to follow")
        self._words = [word for word in words if word not in _LEADING_OPTIONS]
        self._clock = clock
        self._depths = {"-mindepth": 0, "-maxdepth": math.inf}
        self._on_print = _removing(recursive) if printed else _always
        self.starts = self._take_starts()
        if UNKNOWN in "".join(self._words):
            raise CannotTell(NOT_SPELLED_OUT)
        prints_all = not any(word in (*_PRINTS, *_ACTIONS) for word in self._words)
        self._test = self._any_of()
        if prints_all:
            self._test = _all([self._test, self._on_print])

    def removed(self, shown: str, path: str) -> list[str]:
        found = []
        entries = [_Entry(shown, path, 0, stat.S_ISDIR(os.lstat(path).st_mode))]
        while entries:
            entry = entries.pop()
            if entry.depth >= self._depths["-mindepth"]:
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

    def _take_starts(self) -> list[str]:
        starts = []
        while self._words and self._words[0][:1] not in "-(!":
            starts.append(self._words.pop(0))
        return starts or ["."]

    def _take(self, *expected: str) -> bool:
        if self._words and self._words[0] in expected:
            del self._words[0]
            return True
        return False

    def _next(self) -> str:
        if not self._words:
            raise CannotTell("its `find` is incomplete")
        return self._words.pop(0)

    def _any_of(self) -> Test:
        choices = [self._all_of()]
        while self._take("-o", "-or"):
            choices.append(self._all_of())
        return lambda entry: any(choice(entry) for choice in choices)

    def _all_of(self) -> Test:
        tests = []
        while self._words and self._words[0] not in (")", "-o", "-or"):
            self._take("-a", "-and")
            tests.append(self._term())
        return _all(tests)

    def _term(self) -> Test:
        if self._take("!", "-not"):
            negated = self._term()
            return lambda entry: not negated(entry)
        if self._take("("):
            group = self._any_of()
            self._take(")")
            return group
        word = self._next()
        if word in _ACTIONS:
            return self._action()
        if word in self._depths:
            self._depths[word] = _number(self._next())
            return _always
        if word in _PRINTS:
            return self._on_print
        return _WITHOUT_VALUE.get(word) or _test(word, self._next())

    def _action(self) -> Test:
        command = []
        while not self._take(";", "+"):
            command.append(self._next())
        if not runs_rm(command):
            return _always  # It may succeed for any file.
        return _removing(recursive=Arguments(command).has("-r", "-R", "--recursive"))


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
    "-delete": _removing(recursive=False),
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
