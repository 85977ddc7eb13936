"""`ccsetup create`."""

import json
import re
from argparse import Namespace
from pathlib import Path
from typing import Any

from ccsetup.base import files
from ccsetup.base.errors import UserError
from ccsetup.base.files import File
from ccsetup.changes import staging
from ccsetup.changes.staging import Installed
from ccsetup.claude import host
from ccsetup.commands.writing import carry_out, exclusive
from ccsetup.repo import shell_starters, starters
from ccsetup.repo.target import CUSTOM, Target
from ccsetup.templates.source import Version
from ccsetup.ui.outcome import Outcome
from runtime.commands.definition import Definition
from runtime.install import DESCRIPTION_SUFFIX, custom_hooks, function_name
from runtime.options import suggestion

_NAME = re.compile(r"[a-z][a-z0-9_-]{0,49}")


@exclusive
def run(target: Target, arguments: Namespace) -> Outcome:
    installed = Installed.at(target)
    version = installed.version
    event = arguments.event
    name = _free_name(arguments.name, version)
    if arguments.language == "sh":
        _check_command_event(event, installed)
        described = shell_starters.description(name, event)
        starter = shell_files(name, event, described)
        rendering = installed.wanted(extra=[Definition(described)])
    else:
        _check_python_event(event, version)
        starter = _python_files(name, event)
        rendering = staging.wanted(target, version, installed.answers.choices, events=[event])
    folder = target.path(CUSTOM)
    _check_replaces_nothing(name, folder, starter)

    plan = staging.stage(target, installed, rendering)
    for file_name, file in starter.items():
        plan.put(folder / file_name, file)
    advice = f"Edit it and its samples, then run {target.command('test')}."
    return carry_out(plan, arguments, f"Created {name}, on {event}.", advice)


def _free_name(typed: str, version: Version) -> str:
    if not _NAME.fullmatch(typed):
        raise UserError("A hook's name is up to 50 small letters, digits and dashes: no-todo.")
    name = typed.replace("_", "-")
    if name in (*version.catalog.hooks, *version.standard.hooks, "doctor"):
        raise UserError(f"The name {name} is taken. Choose another.")
    return name


def _check_python_event(event: str, version: Version) -> None:
    events = version.catalog.events
    if event in events:
        return
    if event in host.EVENTS:
        raise UserError(f"A Python hook cannot handle {event}. One made with --language sh can.")
    hint = suggestion(event, events)
    raise UserError(f"A hook cannot handle {event}{hint}. It can handle {', '.join(events)}.")


def _check_command_event(event: str, installed: Installed) -> None:
    if event not in host.EVENTS:
        hint = suggestion(event, host.EVENTS)
        raise UserError(f"There is no event {event}{hint}. There are {', '.join(host.EVENTS)}.")
    if not installed.runs_commands:
        update = installed.target.command("update")
        raise UserError(f"The installed version runs only Python hooks. Run {update} first.")


def _python_files(name: str, event: str) -> dict[str, File]:
    module = name.replace("-", "_")
    return {
        f"{module}.py": File(starters.script(module, event, function_name(event)).encode()),
        f"{module}.samples.json": _json(starters.samples(event, starters.STARTERS[event])),
    }


def shell_files(name: str, event: str, described: dict[str, Any]) -> dict[str, File]:
    return {
        f"{name}.sh": File(shell_starters.script(name, event).encode(), executable=True),
        f"{name}{DESCRIPTION_SUFFIX}": _json(described),
        f"{name}.samples.json": _json(shell_starters.samples(event)),
    }


def _json(value: dict[str, Any]) -> File:
    return File(f"{json.dumps(value, indent=2)}\n".encode())


def _check_replaces_nothing(name: str, folder: Path, starter: dict[str, File]) -> None:
    """The very same files may be there already."""
    present = custom_hooks(str(folder)).get(name)
    if present and Path(present).name not in starter:
        raise UserError(f"There is already a hook called {name}. Edit it, or choose another name.")
    for file_name, file in starter.items():
        if files.read(folder / file_name) not in (None, file.data):
            what = f"a hook called {name}" if present else f"a file called {file_name}"
            raise UserError(f"There is already {what}. Edit it, or choose another name.")
