"""Parses the arguments of `find`. It reads a faulty expression as far as it makes sense."""

from __future__ import annotations

from ccsetup.engine.shell.parser import MOST_NESTING
from ccsetup.engine.shell.wrappers import without_wrappers

GROUP = "("
COMMANDS = ("-exec", "-execdir", "-ok", "-okdir")
PRINTS = ("-print", "-print0", "-printf")

_LEADING_OPTIONS = ("-H", "-L", "-P", "-E", "-x", "-s", "-d", "--")
_OR = ("-o", "-or", ",")
_WITHOUT_VALUE = {
    *("-delete", "-print", "-print0", "-ls", "-prune", "-quit", "-true", "-false", "-empty"),
    *("-nouser", "-nogroup", "-d", "-x", "-readable", "-writable", "-executable"),
    *("-depth", "-xdev", "-mount", "-noleaf", "-follow", "-daystart", "-ignore_readdir_race"),
}
_REMOVERS = ("rm", "unlink", "shred")


class Term:
    """A test, an action, or a GROUP in parentheses."""

    def __init__(self, name: str, is_negated: bool = False) -> None:
        self.name = name
        self.is_negated = is_negated
        self.value = ""
        self.command: list[str] = []  # That of one of the COMMANDS, without its wrappers.
        self.choices: list[list[Term]] = []  # A group holds if all the terms of one choice do.

    @property
    def runs_rm(self) -> bool:
        return bool(self.command) and self.command[0].rpartition("/")[2] in _REMOVERS

    @property
    def removes_what_is_found(self) -> bool:
        """Unlike `-exec rm {}.bak`, which removes something beside it."""
        operands = [word.removeprefix("./").rstrip("/*") for word in self.command]
        return self.name == "-delete" or (self.runs_rm and "{}" in operands)


class FindCommand:
    def __init__(self, arguments: list[str]) -> None:
        words = list(arguments)
        self.follows_links = False
        while words and words[0] in _LEADING_OPTIONS:
            self.follows_links |= words.pop(0) == "-L"
        count = next((at for at, word in enumerate(words) if word[:1] in "-(!"), len(words))
        self.starts = words[:count] or ["."]
        self.terms: list[Term] = []  # All but the groups, in order.
        self._words = iter(words[count:])
        self.expression = Term(GROUP)
        self.expression.choices = self._choices(depth=0)

    @property
    def prints_by_default(self) -> bool:
        return not any(term.name in (*PRINTS, *COMMANDS, "-delete") for term in self.terms)

    def _choices(self, depth: int) -> list[list[Term]]:
        choices: list[list[Term]] = [[]]
        is_negated = False
        for word in self._words:
            if word == ")" and depth:
                break
            if word in _OR:
                choices.append([])
            elif word in ("!", "-not"):
                is_negated = not is_negated
            elif word not in ("-a", "-and"):
                choices[-1].append(self._term(word, is_negated, depth))
                is_negated = False
        return choices

    def _term(self, name: str, is_negated: bool, depth: int) -> Term:
        if name == GROUP and depth < MOST_NESTING:
            group = Term(GROUP, is_negated)
            group.choices = self._choices(depth + 1)
            return group
        term = Term(name, is_negated)
        if name in COMMANDS:
            term.command = self._command()
        elif name.startswith("-") and name not in _WITHOUT_VALUE:
            term.value = next(self._words, "")
        self.terms.append(term)
        return term

    def _command(self) -> list[str]:
        words = []
        for word in self._words:
            if word in (";", "+"):
                break
            words.append(word)
        return without_wrappers(words) if words else []
