"""Formats a file, or says how to."""

from __future__ import annotations

import difflib
import os
import shlex
from collections.abc import Iterator

from ccsetup.engine.api import Event
from ccsetup.engine.hooks.format_check.choice import choose
from ccsetup.engine.hooks.format_check.pending import take_all
from ccsetup.engine.hooks.format_check.run import Check
from ccsetup.engine.system.bounded import UNREAD_MARK
from ccsetup.engine.system.executables import find_on_path
from ccsetup.engine.system.process import run
from ccsetup.engine.toolchain.installed import find_program

_DIFF_HEADER_LINES = 2


def failed_checks(event: Event) -> Iterator[Check]:
    """Of the files that wait for the turn's end. Each check sees the fixes made before it."""
    for file in take_all(event):
        if not file.is_ignored_by_git():
            for choice in choose(file, event.options):
                check = Check(choice, file, event.options["timeout"])
                if check.outcome != "passed":
                    yield check


def fix(check: Check) -> bool:
    formatter = check.formatter
    if formatter.name == "rustfmt" and formatter.is_known:
        return _write_output(check)  # Given a file, it would also format each module named in it.
    if not find_program(formatter.fix[0], check.file):
        return False
    return run(check.command(formatter.fix), check.folder, check.seconds).status == 0


def _write_output(check: Check) -> bool:
    if not check.output or UNREAD_MARK in check.output:
        return False
    try:
        with open(check.file.path, "wb") as file:
            file.write(check.output.encode())
    except PermissionError:
        return False
    return True


def changes(check: Check) -> str:
    """A diff. Line ends are named apart, or every line would differ for no visible reason."""
    if not check.formatter.compare:
        return check.output
    original, formatted = check.original(), check.output
    before, after = (text.replace("\r\n", "\n").split("\n") for text in (original, formatted))
    lines = list(difflib.unified_diff(before, after, lineterm=""))[_DIFF_HEADER_LINES:]
    wanted = "CRLF" if "\r\n" in formatted else "LF"
    if not lines or ("\r\n" in original) != ("\r\n" in formatted):
        lines.insert(0, f"Its lines should end in {wanted}.")
    return "\n".join(lines)


def fix_command(check: Check, cwd: str) -> str:
    """A command that works from where Claude is now."""
    program, *arguments = check.command(check.formatter.fix)
    name = os.path.basename(program)
    if find_on_path(name) == program:
        program = name
    command = shlex.join([program, *arguments])
    if check.folder == os.path.realpath(cwd):
        return command
    return f"(cd {shlex.quote(check.folder)} && {command})"
