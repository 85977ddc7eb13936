"""Runs the chosen formatters in check mode, and words what they found."""

from __future__ import annotations

import difflib
import os
import re
import shlex
import shutil
from pathlib import Path

from format_check_tools import FILE, Formatter, read
from runtime import Event, Result, add_context, tell_person
from runtime.process import git, run

_DETAIL_CHARACTERS = 1500
_OWN_COPIES = (".venv/bin", "venv/bin", ".venv/Scripts", "venv/Scripts", "node_modules/.bin")


def report(
    path: str, above: list[str], chosen: list[tuple[Formatter, str]], event: Event
) -> list[Result]:
    file, folders = Path(path), [Path(folder) for folder in above]
    if git(str(file.parent), "check-ignore", "--", file.name):
        return []
    findings, results = [], []
    for formatter, place in chosen:
        folder = Path(place)
        if formatter.name == "black" and _black_excludes(folder, file):
            continue
        if formatter.name == "prettier":  # It reads this file from its working directory only.
            folder = next((each for each in folders if (each / ".prettierignore").exists()), folder)
        if _find(formatter.check[0], folders):
            findings.append(_check(formatter, file, folder, folders, event))
        elif event.session_store.get(f"missing {formatter.name}") is None:
            event.session_store.set(f"missing {formatter.name}", True)
            missing = f"{formatter.name} is this repository's formatter, but it is not installed"
            findings.append(f"{missing}, so {file.name} was not checked.")
            results.append(tell_person(f"ccsetup: {missing}. Install it to have edits checked."))
    if message := "\n\n".join(filter(None, findings)):
        event.log(message.partition("\n")[0])
        results.insert(0, add_context(f"[FORMAT-CHECK] {message}"))
    return results


def _find(program: str, folders: list[Path]) -> str | None:
    """The repository's own copy before any other. Nothing is ever downloaded."""
    if "/" in program:
        return shutil.which(str(folders[-1] / program))
    own = os.pathsep.join(str(folder / place) for folder in folders for place in _OWN_COPIES)
    return shutil.which(program, path=own) or shutil.which(program)


def _command(words: list[str], file: Path, folders: list[Path]) -> list[str]:
    edition = _rust_edition(folders) if "{edition}" in words else ""
    filled = [word.replace("{edition}", edition).replace(FILE, str(file)) for word in words]
    return [_find(words[0], folders) or words[0], *filled[1:]]


def _check(
    formatter: Formatter, file: Path, folder: Path, folders: list[Path], event: Event
) -> str | None:
    name, shown, seconds = formatter.name, file.relative_to(folders[-1]), event.options["timeout"]
    names_file = any(FILE in word for word in formatter.check)
    command = _command(formatter.check, file, folders)
    done = run(command, str(folder), seconds, os.devnull if names_file else str(file))
    details = f"{done.stdout}\n{done.stderr}"
    if done.status is None:
        return f"{name} did not finish checking {shown} in {seconds} s."
    if done.status == 0:
        original = file.read_bytes().decode(errors="replace")
        if not formatter.compare or done.stdout == original:
            return None
        changes = difflib.unified_diff(original.split("\n"), done.stdout.split("\n"), lineterm="")
        details = "\n".join(list(changes)[2:])
    elif formatter.compare or not re.search(formatter.fault, details, re.MULTILINE):
        cause = "most likely a syntax error, not a formatting fault"
        return f"{name} could not check {shown}: {cause}.\n{_cut(details, event)}"
    fix = _fix_command(_command(formatter.fix, file, folders), folder, event)
    return f"{shown} is not formatted as {name} would. This fixes it: {fix}\n{_cut(details, event)}"


def _fix_command(words: list[str], folder: Path, event: Event) -> str:
    """A command that works from where Claude is now."""
    if shutil.which(name := os.path.basename(words[0])) == words[0]:
        words[0] = name
    command = shlex.join(words)
    elsewhere = folder != Path(event.cwd).resolve()
    return f"(cd {shlex.quote(str(folder))} && {command})" if elsewhere else command


def _cut(details: str, event: Event) -> str:
    text = event.mask(details).strip()
    return text if len(text) <= _DETAIL_CHARACTERS else f"{text[:_DETAIL_CHARACTERS]}\n[...]"


def _rust_edition(folders: list[Path]) -> str:
    """A crate may take its edition from the workspace above it."""
    texts = (read(folder / name) for folder in folders for name in ("Cargo.toml", "rustfmt.toml"))
    editions = (re.search(r"""(?m)^\s*edition\s*=\s*["'](\d{4})""", text) for text in texts)
    return next((found[1] for found in editions if found), "2015")


def _black_excludes(folder: Path, file: Path) -> bool:
    """Black applies its `exclude` patterns only to the files that it finds by itself."""
    table = read(folder / "pyproject.toml").partition("[tool.black]")[2].partition("\n[tool.")[0]
    setting = r"""(?ms)^\s*(?:extend[-_])?exclude\s*=\s*('''|\"\"\"|'|")(.+?)\1"""
    return any(
        re.search(
            pattern.replace("\\\\", "\\") if '"' in quote else pattern,
            f"/{file.relative_to(folder).as_posix()}",
            re.VERBOSE if "\n" in pattern else 0,
        )
        for quote, pattern in re.findall(setting, table)
    )
