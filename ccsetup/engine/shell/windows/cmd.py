"""Reads a command line of cmd.exe. Every branch counts as run."""

from __future__ import annotations

from ccsetup.engine.shell.expansion import UNKNOWN, UNSET
from ccsetup.engine.shell.program import Program
from ccsetup.engine.shell.windows.common import (
    Interpreter,
    as_path,
    environment_value,
    native_command,
    search,
)
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from re import Match


_TOKEN = Regex(
    r"(?P<separator>[&|()\n])"
    r"|(?P<redirect>\d?[<>]+(?:&\d|[ \t]*(?:\"[^\"\n]*\"|[^\s&|()<>]*)))"
    r"|(?:\"[^\"\n]*\"?|\^[\s\S]?|[^\s&|()<>\"^]+)+"
)
_QUOTING = Regex(r"\"([^\"]*)\"?|\^([\s\S]?)")
_VARIABLE = Regex(r"%([A-Za-z_][\w()]{0,63})%|%%?~?[A-Za-z]{1,4}\b")
_SWITCHES = Regex(r"(?i)(?:/+(?:[sqfpd?]|a(?::?[-rhsail]+)?))+")
_TESTS_OF_ONE_WORD = ("exist", "defined", "errorlevel")
_COMPARISONS = ("==", "equ", "neq", "lss", "leq", "gtr", "geq")
_LEAD_INS = ("call", "do", "else", "not", "/i")


class Cmd(Interpreter):
    def run(self, text: str) -> None:
        self.walk.spend(len(text))
        for tokens in _commands(text):
            words = _without_conditions([self._expand(token) for token in tokens])
            if words:
                self._command(words)

    def _expand(self, token: str) -> str:
        text = _QUOTING.sub(lambda found: found[1] or found[2] or "", token)
        return _VARIABLE.sub(self._value, text)

    def _value(self, variable: Match[str]) -> str:
        name = variable[1]
        if not name:  # That of a `for` loop.
            return UNKNOWN
        value = self.scope.cwd if name.upper() == "CD" else environment_value(name, self.scope)[0]
        self.walk.spend(len(value))
        return UNKNOWN if value == UNSET else value  # cmd does not expand it to nothing.

    def _command(self, words: list[str]) -> None:
        if words[0].lower() == "set":
            name, _, value = " ".join(words[1:]).partition("=")
            self.scope.assign(name.upper(), [value])
            return
        for equivalent in _equivalents(words):
            self.start(Program(equivalent, self.scope))


def _commands(text: str) -> Iterator[list[str]]:
    tokens: list[str] = []
    is_comment = False
    for token in _TOKEN.finditer(text):
        if token["separator"]:
            yield tokens
            tokens = []
            is_comment = is_comment and token[0] != "\n"
        elif not tokens and token[0].lower() in ("rem", "@rem", "::"):
            is_comment = True
        elif not token["redirect"] and not is_comment:
            tokens.append(token[0] if tokens else token[0].removeprefix("@"))
    yield tokens


def _without_conditions(words: list[str]) -> list[str]:
    """`rd a`, of `if not exist b rd a`."""
    at = 0
    while at < len(words):
        word = words[at].lower()
        following = "".join(words[at + 1 : at + 2]).lower()
        if following in _COMPARISONS:
            at += 3
        elif word in _TESTS_OF_ONE_WORD:
            at += 2
        elif word == "if" or word in _LEAD_INS or "==" in word:
            at += 1
        else:
            break
    return words[at:]


def _equivalents(words: list[str]) -> list[list[str]]:
    name, slash, attached = words[0].lower().partition("/")  # As in rd/s/q.
    if name not in ("rd", "rmdir", "del", "erase", "cd", "chdir", "pushd", "dir"):
        return [native_command(words)]
    switches, paths = _switches_and_paths([slash + attached, *words[1:]])
    if "?" in switches or name == "dir" or not paths:
        return []
    if name in ("del", "erase"):
        return [_file_deletion(path, "s" in switches) for path in paths]
    if name in ("rd", "rmdir"):
        return [["rm", "-rf", "--", *paths] if "s" in switches else ["rmdir", *paths]]
    return [["cd", " ".join(paths)]]


def _switches_and_paths(words: list[str]) -> tuple[list[str], list[str]]:
    switches: list[str] = []
    paths = []
    for word in filter(None, words):
        if _SWITCHES.fullmatch(word):
            switches += word.lower().split("/")
        else:
            paths.append(as_path(word))
    return switches, paths


def _file_deletion(path: str, at_any_depth: bool) -> list[str]:
    """`del` removes files alone: those that a pattern matches, or all that are in a folder."""
    if not at_any_depth:
        return ["rm", "-f", "--", path]
    folder, slash, name = path.rpartition("/")
    if "*" in name or "?" in name:
        return [*search([folder or slash or "."], [name]), "-type", "f", "-delete"]
    return ["rm", "-rf", "--", path]
