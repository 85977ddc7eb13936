"""`ccsetup create`."""

import re
from argparse import Namespace
from collections.abc import Collection
from pathlib import Path
from typing import Any

from ccsetup.agents.claude import host
from ccsetup.base import files
from ccsetup.base.files import File, json_file
from ccsetup.changes import staging
from ccsetup.changes.plan import Plan
from ccsetup.changes.staging import Installed
from ccsetup.commands.writing import carry_out, exclusive
from ccsetup.engine.config.catalog import GENERAL, Catalog
from ccsetup.engine.config.install import DESCRIPTION_SUFFIX, custom_hooks, function_name
from ccsetup.engine.config.options import suggestion
from ccsetup.engine.dispatch.command_hooks.definition import Definition
from ccsetup.engine.system.errors import UserError
from ccsetup.org import draft
from ccsetup.org.standard import HOOKS
from ccsetup.repo import python_scaffolds, shell_scaffolds
from ccsetup.repo.target import CUSTOM, Target
from ccsetup.ui.outcome import Outcome

_NAME = re.compile(r"[a-z][a-z0-9_-]{0,49}")


@exclusive
def run(target: Target, arguments: Namespace) -> Outcome:
    if target.is_org_template:
        return _for_organisation(target.root, arguments)
    installed = Installed.at(target)
    version = installed.version
    event = arguments.event
    name = _free_name(arguments.name, [*version.catalog.hooks, *version.standard.hooks])
    if arguments.language == "sh":
        _check_command_event(event)
        if not installed.runs_commands:
            update = target.command("update")
            raise UserError(f"The installed version runs only Python hooks. Run {update} first.")
        described = shell_scaffolds.description(name, event)
        starter = shell_files(name, event, described)
        rendering = installed.wanted(extra=[Definition(described)])
    else:
        _check_python_event(event, version.catalog)
        starter = _python_files(name, event)
        rendering = staging.wanted(target, version, installed.answers.choices, events=[event])
    folder = target.path(CUSTOM)
    _check_replaces_nothing(name, folder, starter)

    plan = staging.stage(target, installed, rendering)
    for file_name, file in starter.items():
        plan.put(folder / file_name, file)
    advice = f"Edit it and its samples, then run {target.command('test')}."
    return carry_out(plan, arguments, f"Created {name}, on {event}.", advice)


def _for_organisation(root: Path, arguments: Namespace) -> Outcome:
    """The standard is not read, since it may already require the hook."""
    catalog = draft.catalog(root)
    event = arguments.event
    name = _free_name(arguments.name, [*catalog.hooks, "locked"])  # A key beside hooks' options.
    if arguments.language == "sh":
        _check_command_event(event)
        if catalog.format < 2:
            raise UserError(
                "This template runs only Python hooks. Run `ccsetup org upgrade` first."
            )
        starter = shell_files(name, event, shell_scaffolds.description(name, event))
    else:
        _check_python_event(event, catalog)
        starter = _python_files(name, event)
    _check_replaces_nothing(name, root / HOOKS, starter)

    plan = Plan(root)
    for file_name, file in starter.items():
        plan.put(root / HOOKS / file_name, file)
    advice = "Edit it and its samples, then run `ccsetup test` and `ccsetup org release VERSION`."
    return carry_out(plan, arguments, f"Created {name}, on {event}.", advice)


def _free_name(typed: str, taken: Collection[str]) -> str:
    if not _NAME.fullmatch(typed):
        raise UserError("A hook's name is up to 50 small letters, digits and dashes: no-todo.")
    name = typed.replace("_", "-")
    if name in (*taken, "doctor", GENERAL):
        raise UserError(f"The name {name} is taken. Choose another.")
    return name


def _check_python_event(event: str, catalog: Catalog) -> None:
    events = catalog.events
    if event in events:
        return
    if event in host.EVENTS:
        raise UserError(f"A Python hook cannot handle {event}. One made with --language sh can.")
    hint = suggestion(event, events)
    raise UserError(f"A hook cannot handle {event}{hint}. It can handle {', '.join(events)}.")


def _check_command_event(event: str) -> None:
    if event not in host.EVENTS:
        hint = suggestion(event, host.EVENTS)
        raise UserError(f"There is no event {event}{hint}. There are {', '.join(host.EVENTS)}.")


def _python_files(name: str, event: str) -> dict[str, File]:
    module = name.replace("-", "_")
    return {
        f"{module}.py": File(python_scaffolds.script(module, event, function_name(event)).encode()),
        f"{module}.samples.json": json_file(
            python_scaffolds.samples(event, python_scaffolds.EXAMPLES[event])
        ),
    }


def shell_files(name: str, event: str, described: dict[str, Any]) -> dict[str, File]:
    return {
        f"{name}.sh": File(shell_scaffolds.script(name, event).encode(), executable=True),
        f"{name}{DESCRIPTION_SUFFIX}": json_file(described),
        f"{name}.samples.json": json_file(shell_scaffolds.samples(event)),
    }


def _check_replaces_nothing(name: str, folder: Path, starter: dict[str, File]) -> None:
    """The very same files may be there already."""
    present = custom_hooks(str(folder)).get(name)
    if present and Path(present).name not in starter:
        raise UserError(f"There is already a hook called {name}. Edit it, or choose another name.")
    for file_name, file in starter.items():
        if files.read(folder / file_name) not in (None, file.data):
            what = f"a hook called {name}" if present else f"a file called {file_name}"
            raise UserError(f"There is already {what}. Edit it, or choose another name.")
