"""`ccsetup create`."""

import json
import re
from argparse import Namespace

from ccsetup.base import files
from ccsetup.base.errors import UserError
from ccsetup.changes import staging
from ccsetup.changes.staging import Installed
from ccsetup.commands.writing import carry_out, exclusive
from ccsetup.repo import starters
from ccsetup.repo.target import CUSTOM, Target
from ccsetup.ui.outcome import Outcome
from runtime.install import custom_hooks, function_name
from runtime.options import suggestion

_NAME = re.compile(r"[a-z][a-z0-9_-]{0,49}")


@exclusive
def run(target: Target, arguments: Namespace) -> Outcome:
    installed, event = Installed.at(target), arguments.event
    version, events = installed.version, installed.version.catalog.events
    if not _NAME.fullmatch(arguments.name):
        raise UserError("A hook's name is up to 50 small letters, digits and dashes: no-todo.")
    name, module = arguments.name.replace("_", "-"), arguments.name.replace("-", "_")
    if name in (*version.catalog.hooks, *version.standard.hooks, "doctor"):
        raise UserError(f"The name {name} is taken. Choose another.")
    if event not in events:
        hint = suggestion(event, events)
        raise UserError(f"A hook cannot handle {event}{hint}. It can handle {', '.join(events)}.")

    script, samples = (target.path(f"{CUSTOM}{module}{end}") for end in (".py", ".samples.json"))
    wanted = {
        script: starters.script(module, event, function_name(event)).encode(),
        samples: f"{json.dumps(starters.samples(event), indent=2)}\n".encode(),
    }
    taken = name in custom_hooks(str(script.parent)) and not script.exists()
    if taken or any(files.read(path) not in (None, data) for path, data in wanted.items()):
        raise UserError(f"There is already a hook called {name}. Edit it, or choose another name.")

    needed = [*target.custom_events(events), event]
    rendering = staging.wanted(target, version, installed.answers.choices, needed)
    plan = staging.stage(target, installed, rendering)
    for path, data in wanted.items():
        plan.put(path, data)
    advice = f"Edit it and its samples, then run {target.command('test')}."
    return carry_out(plan, arguments, f"Created {name}, on {event}.", advice)
