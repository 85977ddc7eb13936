"""Reports formatting faults with the command that fixes them.

It never rewrites a file: Claude's next edit would no longer match what is on disk.
"""

from __future__ import annotations

import difflib
import os
import re
import shlex
import shutil
from pathlib import Path

from format_check_tools import FILE, FORMATTERS, Formatter, black_excludes, rust_edition
from runtime import Event, Result, add_context, tell_person
from runtime.process import git, run
from runtime.programs import repository_root

_DETAIL_CHARACTERS = 1500
_OWN_COPIES = (".venv/bin", "venv/bin", ".venv/Scripts", "venv/Scripts", "node_modules/.bin")


def post_tool_use(event: Event) -> list[Result]:
    file = Path(event.cwd, event.file_path).resolve()
    folders = _folders_above(file, event) if file.is_file() else []
    chosen = _formatters(file, folders, event) if folders else []
    if not chosen or git(str(file.parent), "check-ignore", "--", file.name):
        return []
    findings, results = [], []
    for formatter, folder in chosen:
        program = _find(formatter.check[0], folders)
        if program:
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


def _folders_above(file: Path, event: Event) -> list[Path]:
    """From the file's folder up to the root of the project or worktree; none for a file outside."""
    roots = [repository_root(event.cwd), repository_root(event.project_dir), event.project_dir]
    for root in (Path(root).resolve() for root in roots if root):
        if root in file.parents:
            return list(file.parents)[: list(file.parents).index(root) + 1]
    return []


def _formatters(file: Path, folders: list[Path], event: Event) -> list[tuple[Formatter, Path]]:
    """The formatters to run, each with the folder whose configuration it should see."""
    root, named = folders[-1], event.options["formatters"]
    relative = str(file.relative_to(root))
    own = [Formatter(**entry) for entry in event.options["custom"]]
    known = [
        each
        for each in FORMATTERS
        if each.covers(relative)
        and (each.name in named or not named)
        and each.name not in [formatter.name for formatter in own]
    ]
    configured = ((each, f) for f in folders for each in known if each.is_configured_in(f))
    found = next(configured, (known[0], root) if known and named else None)
    if found and found[0].name == "black" and black_excludes(found[1], file):
        found = None
    if found and found[0].name == "prettier":  # It reads this file from its working directory only.
        found = found[0], next((f for f in folders if (f / ".prettierignore").exists()), found[1])
    return ([found] if found else []) + [(each, root) for each in own if each.covers(relative)]


def _find(program: str, folders: list[Path]) -> str | None:
    """The repository's own copy before any other. Nothing is ever downloaded."""
    if "/" in program:
        return shutil.which(str(folders[-1] / program))
    own = os.pathsep.join(str(folder / place) for folder in folders for place in _OWN_COPIES)
    return shutil.which(program, path=own) or shutil.which(program)


def _command(words: list[str], file: Path, folders: list[Path]) -> list[str]:
    edition = rust_edition(folders) if "{edition}" in words else ""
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
