"""`ccsetup list`, `add`, `remove` and `uninstall`."""

from argparse import Namespace
from typing import Any

from ccsetup.base.errors import UserError
from ccsetup.changes import staging
from ccsetup.changes.plan import Plan
from ccsetup.changes.staging import Installed
from ccsetup.commands.writing import carry_out, exclusive
from ccsetup.repo.target import CUSTOM, SYNC_RECORD, TUNING, Target
from ccsetup.templates.source import first_version
from ccsetup.ui.outcome import Outcome, Styled, Table
from runtime.install import custom_hooks
from runtime.options import suggestion
from runtime.standard import NO_STANDARD


def list_hooks(arguments: Namespace) -> Outcome:
    target = Target.around(arguments)
    install = target.install() if target.is_set_up else None
    catalog = install.catalog if install else first_version(None, None).catalog
    standard = install.standard if install else NO_STANDARD
    summaries = {name: hook.summary for name, hook in catalog.hooks.items()}
    for name in install.custom if install else ():
        is_theirs = name in standard.hooks
        summaries[name] = f"One of {standard.name}'s hooks" if is_theirs else "A hook of your own"
    hooks: list[dict[str, Any]] = [
        {
            "name": name,
            "summary": summary,
            "installed": bool(install and name in (*install.chosen, *install.custom)),
            "enabled": bool(install and install.is_on(name)),
            "required": name in standard.required,
        }
        for name, summary in summaries.items()
    ]
    rows = [(hook["name"], _state(hook), hook["summary"]) for hook in hooks]
    hint = [] if install else [f"Nothing is set up here yet. Run {target.command('new')}."]
    return Outcome([Table(("Hook", "State", "Job"), rows), *hint], {"hooks": hooks})


def _state(hook: dict[str, Any]) -> Styled:
    if hook["enabled"]:
        return Styled("required" if hook["required"] else "on", "good")
    return Styled("off", "warning") if hook["installed"] else Styled("available", "faint")


def _names(arguments: Namespace) -> list[str]:
    return list(dict.fromkeys(" ".join(arguments.hooks).replace(",", " ").split()))


@exclusive
def add(target: Target, arguments: Namespace) -> Outcome:
    installed = Installed.at(target)
    new = [name for name in _names(arguments) if name not in installed.answers.hooks]
    if not new:
        return Outcome([f"Already installed: {', '.join(_names(arguments))}."])
    rendering = installed.wanted(hooks=installed.answers.hooks + new)
    plan = staging.stage(target, installed, rendering)
    return carry_out(plan, arguments, f"Added {', '.join(new)}.")


@exclusive
def remove(target: Target, arguments: Namespace) -> Outcome:
    installed, names = Installed.at(target), _names(arguments)
    catalog, standard = installed.version.catalog, installed.version.standard
    custom = custom_hooks(str(target.path(CUSTOM)))
    for name in names:
        if name in standard.required:
            raise UserError(f"{standard.name}'s standard requires {name}, so it stays.")
        if name in custom and name not in catalog.hooks:
            restore = target.command("restore")
            raise UserError(f"{name} is your own hook. Delete {custom[name]}, then run {restore}.")
        if name in standard.hooks:
            turn_off = target.command(f"config set {name}.enabled false")
            raise UserError(f"{name} comes with {standard.name}'s template. Use {turn_off}.")
        if name not in catalog.hooks:
            raise UserError(f"There is no hook called {name}{suggestion(name, catalog.hooks)}.")
    gone = [name for name in names if name in installed.answers.hooks]
    if not gone:
        return Outcome([f"Not installed: {', '.join(names)}."])
    rendering = installed.wanted(hooks=[h for h in installed.answers.hooks if h not in gone])
    plan = staging.stage(target, installed, rendering, "theirs" if arguments.force else None)
    return carry_out(_keeping_edits(plan, target), arguments, f"Removed {', '.join(gone)}.")


@exclusive
def uninstall(target: Target, arguments: Namespace) -> Outcome:
    if not target.is_set_up:
        return Outcome([f"ccsetup is not set up in {target.root}."])
    installed = Installed.at(target)
    standard = installed.version.standard
    if standard.required and not arguments.force:
        required = ", ".join(standard.required)
        raise UserError(f"{standard.name}'s standard requires {required}. --force overrules it.")
    plan = staging.stage(target, installed, None, "theirs" if arguments.force else None)
    if target.is_user:
        plan.put(target.path(SYNC_RECORD), None)
    left = [plan.name(path) for path in map(target.path, (TUNING, CUSTOM)) if path.exists()]
    left += ["the deny rules in settings.json"] * bool(installed.pristine.wiring.deny)
    notes = [f"Left in place: {', '.join(left)}."] if left else []
    return carry_out(_keeping_edits(plan, target), arguments, "Uninstalled.", *notes)


def _keeping_edits(plan: Plan, target: Target) -> Plan:
    if plan.conflicts:
        raise UserError(
            f"Your edits to {', '.join(map(plan.name, plan.conflicts))} would be lost. "
            f"{target.command('diff')} shows them, and --force discards them."
        )
    return plan
