"""Gives PowerShell's ways of writing a file as the programs that do the same."""

from __future__ import annotations

from ccsetup.engine.shell.expansion import UNKNOWN
from ccsetup.engine.shell.program import Program
from ccsetup.engine.shell.windows.common import as_path

_WRITERS = {
    *("set-content", "add-content", "ac", "clear-content", "clc", "out-file"),
    *("tee-object", "tee", "new-item", "ni", "export-csv"),
}
_COPIERS = {
    **dict.fromkeys(("copy-item", "cpi", "copy", "cp"), "cp"),
    **dict.fromkeys(("move-item", "mi", "move", "mv"), "mv"),
}
_CMDLET_NOUNS = ("-content", "-item", "out-file")
_RENAMERS = ("rename-item", "rni", "ren")
_PATHS = ("path", "literalpath", "filepath")
# An abbreviation means the first of these that it fits. Any other parameter is a switch.
_VALUED = (
    *_PATHS,
    *("destination", "name", "newname", "value", "inputobject", "itemtype", "type", "encoding"),
    *("filter", "include", "exclude", "erroraction", "ea", "width", "variable"),
)
_ABBREVIATIONS_OF_SWITCHES = ("f", "")


def uses_powershell(started: list[Program]) -> bool:
    """Or one of its commands, which a host may run under the name of Bash."""
    names = [program.name.lower() for program in started]
    return any(name in ("pwsh", "powershell") or name.endswith(_CMDLET_NOUNS) for name in names)


def with_equivalents(started: list[Program]) -> list[Program]:
    programs = [Program(_equivalent(each), each.scope) for each in started]
    return [*filter(_is_native, started), *programs]


class _Call:
    def __init__(self, words: list[str]) -> None:
        self._named: dict[str, str] = {}
        self._positional: list[str] = []
        rest = iter(words)
        for word in rest:
            given, _, attached = word[1:].partition(":")
            if not word.startswith("-"):
                self._positional.append(word)
            elif name := _parameter(given.lower()):
                self._named[name] = attached or next(rest, "")

    def take(self, *names: str) -> str:
        """The path that one of these parameters names, or else the next one without a name."""
        for name in names:
            if name in self._named:
                return as_path(self._named[name])
        return as_path(self._positional.pop(0)) if self._positional else UNKNOWN

    def named(self, name: str) -> str:
        return as_path(self._named.get(name, ""))

    def rest(self) -> list[str]:
        return [as_path(word) for word in self._positional]


def _parameter(given: str) -> str | None:
    if given in _ABBREVIATIONS_OF_SWITCHES:
        return None
    return next((name for name in _VALUED if name.startswith(given)), None)


def _is_native(program: Program) -> bool:
    return bool(program.writes) or program.name not in (*_WRITERS, *_COPIERS)


def _equivalent(program: Program) -> list[str]:
    """No words for a program that is not one of PowerShell's writers."""
    if "-whatif" in map(str.lower, program.arguments):
        return []
    call = _Call(program.arguments)
    path = call.take(*_PATHS)
    if program.name in _COPIERS:
        return [_COPIERS[program.name], "--", path, *call.rest(), *_destination(call)]
    if program.name in _RENAMERS:
        folder, slash, _ = path.rpartition("/")
        return ["mv", "--", path, folder + slash + call.take("newname")]
    if name := call.named("name"):
        path = name if path == UNKNOWN else f"{path}/{name}"
    return ["tee", "--", path] if program.name in _WRITERS else []


def _destination(call: _Call) -> list[str]:
    destination = call.named("destination")
    return [destination] if destination else []
