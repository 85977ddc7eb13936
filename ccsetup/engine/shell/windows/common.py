"""What PowerShell and cmd have in common: the environment, paths and the names of programs."""

from __future__ import annotations

import os

from ccsetup.engine.shell.expansion import UNKNOWN, UNSET, Scope, known_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from ccsetup.engine.shell.program import Program

    class Walk(Protocol):
        """What collects the programs of a command line."""

        found: list[Program]
        joined_by: str

        def spend(self, amount: int) -> None: ...
        def start(self, program: Program, scope: Scope, depth: int) -> Program: ...


DEVICES = "\\\\.\\"

_EXTENSIONS = (".exe", ".com", ".cmd", ".bat")
# Windows sets these, though a hook that runs elsewhere, as under WSL, does not see them.
_USUAL_VALUES = {
    "APPDATA": "~/AppData/Roaming",
    "HOME": "~",
    "HOMEPATH": "~",
    "LOCALAPPDATA": "~/AppData/Local",
    "PROGRAMDATA": "C:/ProgramData",
    "PROGRAMFILES": "C:/Program Files",
    "SYSTEMDRIVE": "C:",
    "SYSTEMROOT": "C:/Windows",
    "TEMP": "/tmp",
    "TMP": "/tmp",
    "USERPROFILE": "~",
    "WINDIR": "C:/Windows",
}


class Interpreter:
    """Goes through a script, and adds each program to `walk`."""

    def __init__(self, walk: Walk, scope: Scope, depth: int) -> None:
        self.walk = walk
        self.scope = scope
        self.depth = depth

    def start(self, program: Program) -> Program:
        started = self.walk.start(program, self.scope, self.depth + 1)
        self.walk.joined_by = ";"  # The next one is taken to run whether or not this one succeeds.
        return started


def environment_value(name: str, scope: Scope) -> list[str]:
    for spelling in (name.upper(), name):
        values = scope.lookup(spelling)
        if values != [UNSET]:
            return values
    return [as_path(_USUAL_VALUES.get(name.upper(), UNSET))]


def as_path(text: str) -> str:
    """With forward slashes, which every platform reads, and with ~ spelled out."""
    path = text.replace("\\", "/")
    if path == "~" or path.startswith("~/"):
        return os.path.expanduser("~").replace("\\", "/") + path[1:]
    if text.startswith("\\\\"):  # Only backslashes tell a network share from a POSIX path.
        return "\\\\" + path[2:]
    return path


def program_name(word: str) -> str:
    name = as_path(word).rpartition("/")[2].lower()
    return name.rpartition(".")[0] if name.endswith(_EXTENSIONS) else name


def native_command(words: list[str]) -> list[str]:
    """A program that is no part of the shell."""
    name = program_name(words[0])
    if name == "format":
        return formatting([word for word in words[1:] if word.rstrip("\\").endswith(":")])
    if name == "robocopy" and _mirrors(words[1:]):
        return ["rsync", "--delete", "--", *(f"{as_path(word)}/" for word in words[1:3])]
    if name == "git":  # It reads backslashes in paths as separators.
        return [name, *(word.replace("\\", "/") for word in words[1:])]
    return [name, *words[1:]]


def _mirrors(arguments: list[str]) -> bool:
    """Whether robocopy deletes what the source lacks."""
    switches = {word.lower() for word in arguments[2:]}
    return bool(switches & {"/mir", "/purge"}) and "/l" not in switches


def formatting(drives: list[str]) -> list[str]:
    letters = [known_text(drive).rstrip(":\\") for drive in drives]
    devices = [f"{letter}:" if len(letter) == 1 else "Volume" for letter in letters]
    return ["mkfs", *(DEVICES + device for device in devices)]


def search(folders: list[str], names: list[str]) -> list[str]:
    """The `find` that lists what has one of these names, at any depth. It has no action yet."""
    words = ["find", *(folder or UNKNOWN for folder in folders), "-mindepth", "1"]
    tests = [word for name in names for word in ("-o", "-iname", name)][1:]
    if len(names) > 1:
        return [*words, "(", *tests, ")"]
    return words + tests
