"""`ccsetup create`."""

import json
import re
from argparse import Namespace
from pathlib import Path

from ccsetup.base import files
from ccsetup.base.errors import UserError
from ccsetup.changes import staging
from ccsetup.changes.staging import Installed
from ccsetup.commands.writing import carry_out, exclusive
from ccsetup.repo import starters
from ccsetup.repo.target import CUSTOM, Target
from ccsetup.templates.source import Version
from ccsetup.ui.outcome import Outcome
from runtime.install import custom_hooks, function_name
from runtime.options import suggestion

_NAME = re.compile(r"[a-z][a-z0-9_-]{0,49}")


@exclusive
def run(target: Target, arguments: Namespace) -> Outcome:
    installed = Installed.at(target)
    version = installed.version
    events = version.catalog.events
    event = arguments.event
    name = _free_name(arguments.name, version)
    if event not in events:
        hint = suggestion(event, events)
        raise UserError(f"A hook cannot handle {event}{hint}. It can handle {', '.join(events)}.")
    starter = _starter_files(target, name, event)

    rendering = staging.wanted(target, version, installed.answers.choices, events=[event])
    plan = staging.stage(target, installed, rendering)
    for path, data in starter.items():
        plan.put(path, data)
    advice = f"Edit it and its samples, then run {target.command('test')}."
    return carry_out(plan, arguments, f"Created {name}, on {event}.", advice)


def _free_name(typed: str, version: Version) -> str:
    if not _NAME.fullmatch(typed):
        raise UserError("A hook's name is up to 50 small letters, digits and dashes: no-todo.")
    name = typed.replace("_", "-")
    if name in (*version.catalog.hooks, *version.standard.hooks, "doctor"):
        raise UserError(f"The name {name} is taken. Choose another.")
    return name


def _starter_files(target: Target, name: str, event: str) -> dict[Path, bytes]:
    """The script and its samples, unless they would replace a hook that differs."""
    module = name.replace("-", "_")
    script = target.path(f"{CUSTOM}{module}.py")
    samples = target.path(f"{CUSTOM}{module}.samples.json")
    wanted = {
        script: starters.script(module, event, function_name(event)).encode(),
        samples: f"{json.dumps(starters.samples(event), indent=2)}\n".encode(),
    }
    is_in_another_file = name in custom_hooks(str(script.parent)) and not script.exists()
    differs = any(files.read(path) not in (None, data) for path, data in wanted.items())
    if is_in_another_file or differs:
        raise UserError(f"There is already a hook called {name}. Edit it, or choose another name.")
    return wanted
