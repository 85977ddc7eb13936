"""Expands shell words as far as that can be done without running anything."""

from __future__ import annotations

import os

from runtime.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from runtime.shell import Part

# Stands in a word for text that only running the command would give.
UNKNOWN = "\0"
# The same, for a variable that nothing sets: the shell may well expand it to nothing.
UNSET = "\0\1"

_MOST_VARIANTS = 64
_LONGEST_VALUE = 4096
_FIELD_BREAK = "\2"
_BRACES = Regex(r"\{([^{},]*(?:,[^{},]*)+)\}")
_DEFAULT = Regex(r":?([-=?])")


class Scope:
    """A shell's working directory and variables. A loop's variable has several values."""

    def __init__(self, cwd: str, parent: Scope | None = None) -> None:
        self.cwd = cwd
        self.parent = parent
        self.variables: dict[str, list[str]] = {}
        self.has_sourced: bool = parent.has_sourced if parent else False

    def child(self) -> Scope:
        return Scope(self.cwd, self)

    def assign(self, name: str, values: list[str]) -> None:
        fits = len(values) <= _MOST_VARIANTS and sum(map(len, values)) <= _LONGEST_VALUE
        self.variables[name] = values if fits and values else [UNKNOWN]

    def lookup(self, name: str) -> list[str]:
        if name == "PWD":
            return [self.cwd]
        if name in self.variables:
            return self.variables[name]
        if self.parent:
            values = self.parent.lookup(name)
            return [UNKNOWN] if values == [UNSET] and self.has_sourced else values
        if name in os.environ:
            return [os.environ[name]]
        return [UNSET if name.isidentifier() and not self.has_sourced else UNKNOWN]

    def resolve(self, path: str) -> str:
        joined = os.path.normpath(os.path.join(self.cwd, path))
        return UNKNOWN if UNKNOWN in self.cwd + path and not os.path.isabs(path) else joined


def expand(word: list[Part], scope: Scope, run: Callable[[Part], str], split: bool) -> list[str]:
    """The arguments that `word` becomes. `run` gives the output of a command substitution."""
    variants: list[list[str]] = [[]]
    for part in word:
        values = _values(part, scope, run, split)
        if split and part.kind in ("variable", "output") and not part.quoted:
            values = [_FIELD_BREAK.join(value.split()) for value in values]
        if len(variants) * len(values) > _MOST_VARIANTS:
            values = [UNKNOWN]
        if len(values) == 1:
            for pieces in variants:
                pieces += values
        else:
            variants = [[*pieces, value] for pieces in variants for value in values]
    texts = ["".join(pieces) for pieces in variants]
    if word and word[0].kind == "plain":
        texts = [with_home(text, scope) for text in texts]
    if not split:
        return texts
    keep_empty = any(part.kind == "quoted" for part in word)
    return [field for text in texts for field in text.split(_FIELD_BREAK) if field or keep_empty]


def with_home(text: str, scope: Scope) -> str:
    if not text.startswith("~"):
        return text
    user, slash, rest = text[1:].partition("/")
    home = scope.cwd if user == "+" else scope.lookup("HOME")[0]
    if user == "-" or UNKNOWN in user:
        home = UNKNOWN
    elif user not in ("", "+"):
        home = f"/home/{user}" if user != os.path.basename(home) else home
    return home + slash + rest


def _values(part: Part, scope: Scope, run: Callable[[Part], str], braces: bool) -> list[str]:
    if part.kind == "output":
        return [run(part)]
    if part.kind == "variable":
        return _variable(part, scope, run)
    values = [part.text]
    while braces and part.kind == "plain" and "{" in part.text and len(values) <= _MOST_VARIANTS:
        found = next(((v, m) for v in values if (m := _BRACES.search(v[:_LONGEST_VALUE]))), None)
        if not found:
            break
        value, match = found
        at, choices = values.index(value), match[1].split(",")[: _MOST_VARIANTS + 1]
        values[at : at + 1] = [value[: match.start()] + c + value[match.end() :] for c in choices]
    return values


def _variable(part: Part, scope: Scope, run: Callable[[Part], str]) -> list[str]:
    values = scope.lookup(part.text)
    if not part.modifier:
        return values
    modifier = expand(part.modifier, scope, run, split=False)[0]
    operator = _DEFAULT.match(modifier) if part.text else None
    if not operator:
        return [UNKNOWN]
    if values not in ([UNSET], [""]):
        return values
    return [UNKNOWN if operator[1] == "?" else with_home(modifier[operator.end() :], scope)]
