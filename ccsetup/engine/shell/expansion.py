"""Expands shell words as far as that can be done without running anything."""

from __future__ import annotations

import os

from ccsetup.engine.shell.parser import OUTPUT, PLAIN, QUOTED, VARIABLE, Function, Part
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Stands in a word for text that only running the command would give.
UNKNOWN = "\0"
# The same, for a variable that nothing sets: the shell may well expand it to nothing.
_UNSET_MARK = "\1"
UNSET = UNKNOWN + _UNSET_MARK

_MOST_VARIANTS = 64
_LONGEST_VALUE = 4096
_FIELD_BREAK = "\2"
_BRACES = Regex(r"\{([^{},]*(?:,[^{},]*)+)\}")
_DEFAULT = Regex(r":?([-=?+])")


class Scope:
    """A shell's working directory and variables. A loop's variable has several values."""

    def __init__(self, cwd: str, parent: Scope | None = None) -> None:
        self.cwd = cwd
        self.parent = parent
        self.variables: dict[str, list[str]] = {}
        # A file read with `source` may have set any variable.
        self.has_sourced: bool = parent is not None and parent.has_sourced
        self.functions: dict[str, Function] = parent.functions if parent else {}
        self.is_remote: bool = parent is not None and parent.is_remote

    @property
    def home(self) -> str:
        return self.lookup("HOME")[0]

    def child(self) -> Scope:
        return Scope(self.cwd, self)

    def assign(self, name: str, values: list[str]) -> None:
        length = sum(map(len, values))
        if not values or len(values) > _MOST_VARIANTS or length > _LONGEST_VALUE:
            values = [UNKNOWN]
        self.variables[name] = values

    def lookup(self, name: str) -> list[str]:
        if name == "PWD":
            return [self.cwd]
        if name in self.variables:
            return self.variables[name]
        inherited = self.parent.lookup(name) if self.parent else [_from_environment(name)]
        if self.has_sourced and inherited == [UNSET]:
            return [UNKNOWN]
        return inherited

    def resolve(self, path: str) -> str:
        from ccsetup.engine.system.paths import (  # Most commands resolve no path.
            flavour_at,
            is_windows_path,
        )

        is_uncertain = UNKNOWN in self.cwd or UNKNOWN in path
        is_absolute = path.startswith("/") or is_windows_path(path)
        if is_uncertain and not is_absolute:
            return UNKNOWN
        return flavour_at(self.cwd).resolve(self.cwd, path)


def expand(word: list[Part], scope: Scope, run: Callable[[Part], str], split: bool) -> list[str]:
    """The arguments that `word` becomes. `run` gives the output of a command substitution.

    `split` is for a command's arguments, which unquoted blanks and {a,b} make into several.
    """
    texts = _combinations([_values(part, scope, run, split) for part in word])
    if word and word[0].kind == PLAIN:
        texts = [with_home(text, scope) for text in texts]
    if split:
        return _fields(texts, keep_empty=any(part.kind == QUOTED for part in word))
    return texts


def with_home(text: str, scope: Scope) -> str:
    """`text` with a leading ~ or ~user spelled out."""
    if not text.startswith("~"):
        return text
    user, slash, rest = text[1:].partition("/")
    return _home_of(user, scope) + slash + rest


def known_text(text: str) -> str:
    """`text` without the marks of UNKNOWN and UNSET."""
    return text.replace(UNKNOWN, "").replace(_UNSET_MARK, "")


def _from_environment(name: str) -> str:
    if name in os.environ:
        return os.environ[name]
    if name == "HOME" and os.name == "nt":  # Git Bash sets it on starting.
        return os.path.expanduser("~")
    if name.isidentifier():
        return UNSET
    return UNKNOWN  # One that the shell sets, such as $1 or $?.


def _home_of(user: str, scope: Scope) -> str:
    if user == "+":
        return scope.cwd
    if user == "-" or UNKNOWN in user:
        return UNKNOWN
    if user in ("", os.path.basename(scope.home)):
        return scope.home
    return f"/home/{user}"


def _combinations(values_of_parts: list[list[str]]) -> list[str]:
    """Every text that takes one value from each part."""
    variants: list[list[str]] = [[]]
    for values in values_of_parts:
        if len(variants) * len(values) > _MOST_VARIANTS:
            values = [UNKNOWN]
        if len(values) == 1:  # In place: a copy for each part would take quadratic time.
            for pieces in variants:
                pieces.append(values[0])
        else:
            variants = [[*pieces, value] for pieces in variants for value in values]
    return ["".join(pieces) for pieces in variants]


def _fields(texts: list[str], keep_empty: bool) -> list[str]:
    fields = [field for text in texts for field in text.split(_FIELD_BREAK)]
    return [field for field in fields if field or keep_empty]


def _values(part: Part, scope: Scope, run: Callable[[Part], str], split: bool) -> list[str]:
    """Everything that one part of a word may stand for."""
    if part.kind == OUTPUT:
        values = [run(part)]
    elif part.kind == VARIABLE:
        values = _variable(part, scope, run)
    elif split and part.kind == PLAIN and "{" in part.text:
        return _brace_choices(part.text)
    else:
        return [part.text]
    if split and not part.quoted:
        return [_FIELD_BREAK.join(value.split()) for value in values]
    return values


def _brace_choices(text: str) -> list[str]:
    """ab and ac, for a{b,c}. It stops once there are too many to be used."""
    values = [text]
    at = 0
    while at < len(values) <= _MOST_VARIANTS:
        value = values[at]
        braces = _BRACES.search(value, end=_LONGEST_VALUE)
        if not braces:
            at += 1
            continue
        before = value[: braces.start()]
        after = value[braces.end() :]
        choices = braces[1].split(",")[: _MOST_VARIANTS + 1]
        values[at : at + 1] = [before + choice + after for choice in choices]
    return values


def _variable(part: Part, scope: Scope, run: Callable[[Part], str]) -> list[str]:
    """Of the modifiers, only those that test for a value are followed, as ${name:-default}."""
    values = scope.lookup(part.text)
    if not part.modifier:
        return values
    modifier = expand(part.modifier, scope, run, split=False)[0]
    operator = _DEFAULT.match(modifier)
    if not part.text or not operator:
        return [UNKNOWN]
    is_missing = values in ([UNSET], [""])
    if operator[1] == "+":
        if is_missing:
            return [UNSET]
        return [UNKNOWN] if UNKNOWN in values[0] else [modifier[operator.end() :]]
    if not is_missing:
        return values
    if operator[1] == "?":  # The shell stops unless something that we cannot see has set it.
        return [UNKNOWN]
    default = modifier[operator.end() :]
    return [with_home(default, scope)]
