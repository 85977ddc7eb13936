"""One program of a command line, and what it prints where the line spells that out."""

from __future__ import annotations

import os

from ccsetup.engine.shell import parser
from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.expansion import UNKNOWN, UNSET, Scope, known_text
from ccsetup.engine.system.repository import repository_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Program:
    """One program as it would be started. Its text may hold UNKNOWN."""

    def __init__(self, words: list[str], scope: Scope) -> None:
        self.path = words[0] if words else ""
        self.name = os.path.basename(self.path).removesuffix(".exe")
        self.arguments = words[1:]
        self.scope = scope.child()
        self.stdin: str | None = None
        self.writes: list[str] = []  # The files that its output is redirected to.
        self.reads: list[str] = []  # The files that its input is redirected from.
        self.piped_from: Program | None = None
        self.via_xargs = False
        self.hands_over = False  # Whether the programs that it starts follow it in the list.
        # The separator before it: "", "&&", "||", ";", "|" or "&". The first program of a nested
        # script has that of the command around it.
        self.joined_by = ""

    @property
    def cwd(self) -> str | None:
        """None where that is only known once the command runs."""
        return None if UNKNOWN in self.scope.cwd else self.scope.cwd

    @property
    def is_remote(self) -> bool:
        """Whether it runs in a container or on another host, whose files are not this machine's."""
        return self.scope.is_remote

    @property
    def text(self) -> str:
        return known_text(" ".join([self.name, *self.arguments]))

    def wrapping(self, words: list[str]) -> Program:
        """The program that this one starts in its own place."""
        inner = Program(words, self.scope)
        inner.scope.parent = self.scope.parent
        inner.stdin = self.stdin
        inner.writes = self.writes
        inner.reads = self.reads
        inner.piped_from = self.piped_from
        inner.via_xargs = self.via_xargs
        return inner

    def redirect(self, operator: str, target: str) -> None:
        is_descriptor = operator == ">&" and not target.strip("-0123456789")
        if operator == parser.HERE_STRING:
            self.stdin = target
        elif ">" in operator and not is_descriptor:
            self.writes.append(target)
        elif operator == "<":
            self.reads.append(target)

    def prints(self) -> str:
        """Its output, where the command line itself spells that out."""
        if self.name in _OUTPUTS:
            return _OUTPUTS[self.name](self)
        if self.text == "git rev-parse --show-toplevel":
            return _top_level(self.scope.cwd)
        return UNKNOWN


def _echo_output(program: Program) -> str:
    text = " ".join(word for word in program.arguments if word not in ("-n", "-e"))
    if "-e" in program.arguments:
        return parser.unescape(text)
    return text


def _printf_output(program: Program) -> str:
    if not program.arguments:
        return UNKNOWN
    pattern, *values = program.arguments
    if "%" in pattern:
        return "\n".join(values)
    return parser.unescape(pattern)


def _cat_output(program: Program) -> str:
    if program.arguments or program.stdin is None:
        return UNKNOWN
    return program.stdin


def _which_output(program: Program) -> str:
    """A program's name serves as well as its path."""
    return program.arguments[-1] if program.arguments else UNKNOWN


def _mktemp_output(program: Program) -> str:
    """The template itself stands for the name that is made of it."""
    arguments = Arguments(program.arguments, "-p --suffix")
    if arguments.value("-p", "--tmpdir"):
        return UNKNOWN
    if arguments.operands and not arguments.has("-t", "--tmpdir"):
        return arguments.operands[0]
    folder = program.scope.lookup("TMPDIR")[0]
    return f"{'/tmp' if folder in ('', UNSET) else folder}/tmp.XXXXXXXXXX"


def _top_level(cwd: str) -> str:
    if UNKNOWN in cwd:
        return UNKNOWN
    return repository_root(cwd) or UNKNOWN


_OUTPUTS: dict[str, Callable[[Program], str]] = {
    "cat": _cat_output,
    "echo": _echo_output,
    "mktemp": _mktemp_output,
    "printf": _printf_output,
    "pwd": lambda program: program.scope.cwd,
    "which": _which_output,
}
