"""Words what the formatters found."""

from __future__ import annotations

import difflib
import os
import shlex

from ccsetup.engine.api import Event, Result, add_context
from ccsetup.engine.hooks.format_check.run import MISCONFIGURED, MISSING, TIMED_OUT, UNPARSED, Check
from ccsetup.engine.system.executables import find_on_path
from ccsetup.engine.toolchain.installed import Notice, is_first_time, missing_notice

_DETAIL_CHARACTERS = 1500
_DIFF_HEADER_LINES = 2

# These are the repository's to put right, not the file's.
SETUP_FAULTS = (MISSING, MISCONFIGURED)


def findings(failed: list[Check], event: Event) -> list[Result]:
    """One message for Claude, and what the person has to know."""
    texts = []
    for_person = []
    for check in failed:
        if check.outcome not in SETUP_FAULTS:
            texts.append(_finding(check, event))
        elif notice := setup_notice(check, event):
            texts.append(notice.for_claude)
            for_person.append(notice.for_person)
    if not texts:
        return []
    message = "\n\n".join(texts)
    event.log(message.partition("\n")[0])
    return [add_context(f"[FORMAT-CHECK] {message}"), *for_person]


def setup_notice(check: Check, event: Event) -> Notice | None:
    """None if this session has been told."""
    name = check.formatter.name
    if check.outcome == MISSING:
        return missing_notice(name, "formatter", check.file, event)
    details = _excerpt(check.output, event)
    if not is_first_time(f"broken {name} {details.replace(check.file.path, '')}", event):
        return None
    broken = f"{name} cannot run: its configuration or installation is broken"
    return Notice(
        for_claude=f"{broken}. {check.file.from_root} was not checked.\n{details}",
        for_person=f"{broken}, so edits are not checked.\n{details}",
    )


def _finding(check: Check, event: Event) -> str:
    name = check.formatter.name
    path = check.file.from_root
    if check.outcome == TIMED_OUT:
        return f"{name} did not finish checking {path} in {check.seconds} s."
    if check.outcome == UNPARSED:
        return (
            f"{name} could not check {path}: most likely a syntax error, not a formatting fault.\n"
            f"{_excerpt(check.output, event)}"
        )
    details = check.output
    if check.formatter.compare:
        details = _changes(check.original(), check.output)
    return (
        f"{path} is not formatted as {name} would. "
        f"This fixes it: {_fix_command(check, event)}\n{_excerpt(details, event)}"
    )


def _excerpt(details: str, event: Event) -> str:
    text = event.mask(details).strip()
    if len(text) <= _DETAIL_CHARACTERS:
        return text
    return f"{text[:_DETAIL_CHARACTERS]}\n[...]"


def _changes(original: str, formatted: str) -> str:
    """A diff. Line ends are named apart, or every line would differ for no visible reason."""
    before, after = (text.replace("\r\n", "\n").split("\n") for text in (original, formatted))
    lines = list(difflib.unified_diff(before, after, lineterm=""))[_DIFF_HEADER_LINES:]
    wanted = "CRLF" if "\r\n" in formatted else "LF"
    if not lines or ("\r\n" in original) != ("\r\n" in formatted):
        lines.insert(0, f"Its lines should end in {wanted}.")
    return "\n".join(lines)


def _fix_command(check: Check, event: Event) -> str:
    """A command that works from where Claude is now."""
    program, *arguments = check.command(check.formatter.fix)
    name = os.path.basename(program)
    if find_on_path(name) == program:
        program = name
    command = shlex.join([program, *arguments])
    if check.folder == os.path.realpath(event.cwd):
        return command
    return f"(cd {shlex.quote(check.folder)} && {command})"
