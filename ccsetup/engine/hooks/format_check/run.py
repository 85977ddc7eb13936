"""Runs a chosen formatter on a file in check mode."""

from __future__ import annotations

import os
from pathlib import Path

from ccsetup.engine.hooks.format_check.black import excludes
from ccsetup.engine.hooks.format_check.formatters import FILE, RUST_EDITION, Choice
from ccsetup.engine.hooks.format_check.rust import as_in_a_file, edition
from ccsetup.engine.hooks.format_check.shfmt import ignores
from ccsetup.engine.hooks.format_check.tasks import style_in_tasks
from ccsetup.engine.system.fast import Regex
from ccsetup.engine.system.process import run
from ccsetup.engine.toolchain.installed import find_program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from ccsetup.engine.system.process import Finished
    from ccsetup.engine.toolchain.edited import EditedFile

    Outcome = Literal["passed", "unformatted", "unparsed", "misconfigured", "missing", "timed out"]


_BEFORE_A_NAME = "\n /\\["


class Check:
    """Making one runs the formatter."""

    def __init__(self, choice: Choice, file: EditedFile, seconds: int) -> None:
        self.formatter = choice.formatter
        self.file = file
        self.seconds = seconds
        self._arguments = _style(choice)
        self.folder = choice.folder if self._arguments else _working_folder(choice, file)
        self.output = ""  # For a compared formatter that did not fail, the formatted text.
        self.outcome: Outcome = "passed" if _is_excluded(choice, file, seconds) else self._run()

    def command(self, words: list[str]) -> list[str]:
        """`words` with the program's path and its options of style, and with nothing to fill in."""
        program, *rest = words
        command = [find_program(program, self.file) or program]
        for word in rest:
            if word == RUST_EDITION:
                command.append(edition(self.file))
            else:
                command.append(word.replace(FILE, self.file.path))
        # Before the file, since Go's programs read no option after it.
        position = words.index(FILE) if FILE in words else len(words)
        return command[:position] + self._arguments + command[position:]

    def original(self) -> str:
        with open(self.file.path, "rb") as file:
            return file.read().decode(errors="replace")

    def _run(self) -> Outcome:
        words = self.formatter.check
        if not find_program(words[0], self.file):
            return "missing"
        names_file = any(FILE in word for word in words)
        stdin = b"" if names_file else Path(self.file.path).read_bytes()
        done = run(self.command(words), self.folder, self.seconds, stdin)
        if done.status is None:
            return "timed out"
        if done.status != 0:
            return self._failure(done)
        return self._compare(done.stdout) if self.formatter.compare else "passed"

    def _compare(self, formatted: str) -> Outcome:
        original = self.original()
        if self.formatter.name == "rustfmt" and self.formatter.is_known:
            formatted = as_in_a_file(formatted, original, self.file, self._arguments)
        self.output = formatted
        return "passed" if formatted == original else "unformatted"

    def _failure(self, done: Finished) -> Outcome:
        self.output = f"{done.stdout}\n{done.stderr}"
        formatter = self.formatter
        if not formatter.compare and Regex(f"(?m){formatter.fault}").search(self.output):
            return "unformatted"
        if not formatter.is_known or self._points_into_the_file():
            return "unparsed"
        return "misconfigured"

    def _points_into_the_file(self) -> bool:
        """Each formatter that we know gives a syntax error's place as the name and a colon."""
        names = (self.file.name, "<stdin>")
        places = [f"{before}{name}:" for before in _BEFORE_A_NAME for name in names]
        return any(place in f"\n{self.output}" for place in places)


def _style(choice: Choice) -> list[str]:
    if choice.hook_arguments is not None:
        return choice.hook_arguments
    if not choice.formatter.is_known:
        return []
    return style_in_tasks(choice.formatter.name, choice.folder)


def _working_folder(choice: Choice, file: EditedFile) -> str:
    """Prettier reads .prettierignore from its working directory only."""
    if choice.formatter.name == "prettier" and choice.hook_arguments is None:
        for folder in file.folders:
            if os.path.exists(os.path.join(folder, ".prettierignore")):
                return folder
    return choice.folder


def _is_excluded(choice: Choice, file: EditedFile, seconds: int) -> bool:
    if choice.formatter.name == "shfmt" and choice.formatter.is_known:
        return ignores(file, seconds)
    # Black applies `exclude` only to files that it finds by itself, so not under pre-commit.
    if choice.formatter.name != "black" or choice.hook_arguments is not None:
        return False
    return excludes(choice.folder, file)
