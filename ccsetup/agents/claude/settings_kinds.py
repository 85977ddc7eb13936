"""The kinds of value that Claude Code's settings have, and how a value can miss its kind."""

import difflib
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from ccsetup.base.jsondoc import Place

_NEAR_MISS = 0.9
_RULE = re.compile(r"(?P<tool>[\w*.-]+)(\((?P<content>.+)\))?", re.DOTALL)


class Fault(NamedTuple):
    place: Place
    problem: str  # Goes on from the name of the place.
    is_skipped: bool = False  # Claude Code passes over this one. Any other may void the file.

    def __str__(self) -> str:
        name = ".".join(key for key in self.place if isinstance(key, str))
        return f"{name} {self.problem}"


class Kind(Protocol):
    @property
    def name(self) -> str: ...

    def faults(self, value: Any, place: Place) -> Iterator[Fault]: ...


@dataclass(frozen=True)
class Plain:
    name: str
    type: type

    def faults(self, value: Any, place: Place) -> Iterator[Fault]:
        if not isinstance(value, self.type):
            yield Fault(place, f"must be {self.name}")


@dataclass(frozen=True)
class Number:
    name: str
    least: float = -math.inf
    most: float = math.inf
    is_whole: bool = False

    def faults(self, value: Any, place: Place) -> Iterator[Fault]:
        is_in_range = type(value) in (int, float) and self.least <= value <= self.most
        if not is_in_range or (self.is_whole and value % 1):
            yield Fault(place, f"must be {self.name}")


@dataclass(frozen=True)
class Matching:
    name: str
    pattern: str

    def faults(self, value: Any, place: Place) -> Iterator[Fault]:
        if not isinstance(value, str) or not re.fullmatch(self.pattern, value):
            yield Fault(place, f"must be {self.name}")


class OneOf:
    def __init__(self, *words: str) -> None:
        self.words = words
        self.name = " or ".join(f'"{word}"' for word in words)

    def faults(self, value: Any, place: Place) -> Iterator[Fault]:
        if value not in self.words:
            yield Fault(place, f"must be {self.name}")


@dataclass(frozen=True)
class ListOf:
    item: Kind
    may_be_empty: bool = True
    name: str = "a list"

    def faults(self, value: Any, place: Place) -> Iterator[Fault]:
        if not isinstance(value, list):
            yield Fault(place, f"must be {self.name}")
            return
        if not value and not self.may_be_empty:
            yield Fault(place, "must not be empty")
        for at, item in enumerate(value):
            yield from self.item.faults(item, (*place, at))


@dataclass(frozen=True)
class Table:
    keys: Mapping[str, Kind]
    required: tuple[str, ...] = ()
    others: Kind | None = None  # For a table whose keys are the user's own names.
    name: str = "a table"

    def faults(self, value: Any, place: Place) -> Iterator[Fault]:
        if not isinstance(value, dict):
            yield Fault(place, f"must be {self.name}")
            return
        for key in self.required:
            if key not in value:
                yield Fault(place, f"needs {key}")
        for key, item in value.items():
            if kind := self.keys.get(key, self.others):
                yield from kind.faults(item, (*place, key))
            elif meant := self._meant(key):
                yield Fault((*place, key), f"is not known (did you mean {meant}?)", is_skipped=True)

    def _meant(self, key: str) -> str | None:
        """Only a near miss counts: any other key may be a newer Claude Code's."""
        known = {name.lower(): name for name in self.keys}
        spelling = re.sub("[_-]", "", key.lower())
        close = difflib.get_close_matches(spelling, known, n=1, cutoff=_NEAR_MISS)
        close = close or [name for name in known if sorted(name) == sorted(spelling)]
        return known[close[0]] if close else None


class Either:
    def __init__(self, *kinds: Kind) -> None:
        self.kinds = kinds
        self.name = " or ".join(dict.fromkeys(kind.name for kind in kinds))

    def faults(self, value: Any, place: Place) -> Iterator[Fault]:
        attempts = [list(kind.faults(value, place)) for kind in self.kinds]
        if not all(attempts):
            return
        of_this_shape = [
            faults
            for kind, faults in zip(self.kinds, attempts, strict=True)
            if faults != [Fault(place, f"must be {kind.name}")]
        ]
        yield from min(of_this_shape, key=len, default=[Fault(place, f"must be {self.name}")])


class Rule:
    name = "a permission rule"

    def faults(self, value: Any, place: Place) -> Iterator[Fault]:
        if problem := _rule_problem(value):
            yield Fault(place, f"has a rule that is not valid: {problem}", is_skipped=True)


def _rule_problem(rule: object) -> str | None:
    parts = _RULE.fullmatch(rule) if isinstance(rule, str) else None
    if not parts:
        return "write Tool or Tool(pattern)"
    tool, content = parts["tool"], parts["content"]
    if tool[0].islower() and "_" not in tool:
        return "a tool's name starts with a capital"
    return content and _pattern_problem(tool, content)


def _pattern_problem(tool: str, pattern: str) -> str | None:
    if tool.startswith("mcp__"):
        return "an MCP tool takes no pattern"
    if tool == "WebFetch" and not re.fullmatch(r"domain:[^/]+|\*", pattern):
        return "write WebFetch(domain:example.com)"
    if tool == "WebSearch" and re.search("[*?]", pattern):
        return "WebSearch takes no wildcard"
    if tool == "Bash" and pattern == ":*":
        return "a command must come before :*"
    if tool in ("Read", "Edit", "Write") and ":*" in pattern:
        return ":* is for commands, and a path takes * or **"
    return None


ANY = Plain("anything", object)
TEXT = Plain("text in quotes", str)
FLAG = Plain("true or false", bool)
NUMBER = Number("a number")
COUNT = Number("a whole number, 1 or more", least=1, is_whole=True)
WHOLE = Number("a whole number, 0 or more", least=0, is_whole=True)
SHARE = Number("a number from 0 to 1", least=0, most=1)
SOME_SHARE = Number("a number over 0, and at most 1", least=math.ulp(0), most=1)
PORT = Number("a port, from 1 to 65535", least=1, most=65535, is_whole=True)
PATH = Matching("a path in quotes", "(?s).+")
VARIABLE = Matching("the name of an environment variable", "[A-Za-z_][A-Za-z0-9_]*")
TEXTS = ListOf(TEXT)
SOME_TEXTS = ListOf(TEXT, may_be_empty=False)
RULES = ListOf(Rule())


def map_of(kind: Kind) -> Table:
    return Table({}, others=kind)
