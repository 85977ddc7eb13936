"""Runs the chosen formatters in check mode, and words what they found."""

from __future__ import annotations

import difflib
import os
import re
import shlex
import shutil
from pathlib import Path

from format_check_tools import FILE, RUST_EDITION, Choice, Formatter, read
from runtime import Event, Result, add_context
from runtime.process import run
from runtime.tools.edited import EditedFile
from runtime.tools.installed import find_program, missing_notice

_DETAIL_CHARACTERS = 1500
_DIFF_HEADER_LINES = 2
_DEFAULT_RUST_EDITION = "2015"
_RUST_EDITION_SETTING = r"""(?m)^\s*edition\s*=\s*["'](\d{4})"""
_BLACK_EXCLUDE_SETTING = r"""(?ms)^\s*(?:extend[-_])?exclude\s*=\s*('''|\"\"\"|'|")(.+?)\1"""


def report(file: EditedFile, choices: list[Choice], event: Event) -> list[Result]:
    if file.is_ignored_by_git():
        return []
    check = _Check(file, event)
    for choice in choices:
        check.apply(choice.formatter, Path(choice.folder))
    if not check.findings:
        return []
    message = "\n\n".join(check.findings)
    event.log(message.partition("\n")[0])
    return [add_context(f"[FORMAT-CHECK] {message}"), *check.notices]


class _Check:
    """Collects what the formatters say of one file."""

    def __init__(self, file: EditedFile, event: Event) -> None:
        self.edited = file
        self.file = Path(file.path)
        self.folders = [Path(folder) for folder in file.folders]
        self.event = event
        self.shown_path = file.from_root
        self.findings: list[str] = []  # For Claude.
        self.notices: list[Result] = []  # For the person.

    def apply(self, formatter: Formatter, folder: Path) -> None:
        if formatter.name == "black" and _black_excludes(folder, self.file):
            return
        if formatter.name == "prettier":
            folder = _folder_of_prettierignore(self.folders) or folder
        if not find_program(formatter.check[0], self.edited):
            self.note_missing(formatter)
        elif finding := self.finding(formatter, folder):
            self.findings.append(finding)

    def note_missing(self, formatter: Formatter) -> None:
        if notice := missing_notice(formatter.name, "formatter", self.edited, self.event):
            self.findings.append(notice.for_claude)
            self.notices.append(notice.for_person)

    def finding(self, formatter: Formatter, folder: Path) -> str | None:
        """Run the formatter in `folder`. None if the file is as it would write it."""
        seconds = self.event.options["timeout"]
        names_file = any(FILE in word for word in formatter.check)
        stdin = os.devnull if names_file else str(self.file)
        done = run(self.command(formatter.check), str(folder), seconds, stdin)
        if done.status is None:
            return f"{formatter.name} did not finish checking {self.shown_path} in {seconds} s."
        if done.status != 0:
            output = f"{done.stdout}\n{done.stderr}"
            if formatter.compare or not re.search(formatter.fault, output, re.MULTILINE):
                return self.could_not_check(formatter, output)
            return self.not_formatted(formatter, folder, output)
        if formatter.compare and (changes := _changes(self.file, formatted=done.stdout)):
            return self.not_formatted(formatter, folder, changes)
        return None

    def could_not_check(self, formatter: Formatter, details: str) -> str:
        return (
            f"{formatter.name} could not check {self.shown_path}: "
            f"most likely a syntax error, not a formatting fault.\n{self.excerpt(details)}"
        )

    def not_formatted(self, formatter: Formatter, folder: Path, details: str) -> str:
        return (
            f"{self.shown_path} is not formatted as {formatter.name} would. "
            f"This fixes it: {self.fix_command(formatter, folder)}\n{self.excerpt(details)}"
        )

    def excerpt(self, details: str) -> str:
        text = self.event.mask(details).strip()
        if len(text) <= _DETAIL_CHARACTERS:
            return text
        return f"{text[:_DETAIL_CHARACTERS]}\n[...]"

    def command(self, words: list[str]) -> list[str]:
        """`words` with the program's path, and with their placeholders filled in."""
        program, *arguments = words
        edition = _rust_edition(self.folders) if RUST_EDITION in words else ""
        command = [find_program(program, self.edited) or program]
        for argument in arguments:
            command.append(argument.replace(RUST_EDITION, edition).replace(FILE, str(self.file)))
        return command

    def fix_command(self, formatter: Formatter, folder: Path) -> str:
        """A command that works from where Claude is now."""
        program, *arguments = self.command(formatter.fix)
        name = os.path.basename(program)
        if shutil.which(name) == program:
            program = name
        command = shlex.join([program, *arguments])
        if folder == Path(self.event.cwd).resolve():
            return command
        return f"(cd {shlex.quote(str(folder))} && {command})"


def _changes(file: Path, formatted: str) -> str:
    """A diff, which is empty if the file is formatted."""
    original = file.read_bytes().decode(errors="replace")
    if original == formatted:  # The usual case, which difflib is slow to find in a long file.
        return ""
    lines = list(difflib.unified_diff(original.split("\n"), formatted.split("\n"), lineterm=""))
    return "\n".join(lines[_DIFF_HEADER_LINES:])


def _folder_of_prettierignore(folders: list[Path]) -> Path | None:
    """Prettier reads that file from its working directory only."""
    for folder in folders:
        if (folder / ".prettierignore").exists():
            return folder
    return None


def _rust_edition(folders: list[Path]) -> str:
    """A crate may take its edition from the workspace above it."""
    for folder in folders:
        for name in ("Cargo.toml", "rustfmt.toml"):
            if setting := re.search(_RUST_EDITION_SETTING, read(folder / name)):
                return setting[1]
    return _DEFAULT_RUST_EDITION


def _black_excludes(folder: Path, file: Path) -> bool:
    """Black applies its `exclude` patterns only to the files that it finds by itself."""
    from_table_on = read(folder / "pyproject.toml").partition("[tool.black]")[2]
    table = from_table_on.partition("\n[tool.")[0]
    path = f"/{file.relative_to(folder).as_posix()}"
    for quote, pattern in re.findall(_BLACK_EXCLUDE_SETTING, table):
        if '"' in quote:  # TOML doubles a backslash between double quotes.
            pattern = pattern.replace("\\\\", "\\")
        flags = re.VERBOSE if "\n" in pattern else 0  # As black reads a pattern of several lines.
        if re.search(pattern, path, flags):
            return True
    return False
