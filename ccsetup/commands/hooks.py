"""`ccsetup list`, `add`, `remove` and `uninstall`."""

from argparse import Namespace
from dataclasses import asdict, dataclass

from ccsetup.adopt import descriptions
from ccsetup.adopt.give_back import Returned, give_back
from ccsetup.changes import forced_uninstall, staging
from ccsetup.changes.plan import Plan
from ccsetup.changes.reconcile import DISCARD
from ccsetup.changes.staging import Installed
from ccsetup.commands.questions import as_steps
from ccsetup.commands.writing import carry_out, exclusive
from ccsetup.engine.config.install import Install, custom_hooks
from ccsetup.engine.config.options import suggestion
from ccsetup.engine.dispatch.command_hooks.definition import Definition, definitions
from ccsetup.engine.secrets.masking import mask
from ccsetup.engine.system.errors import UserError
from ccsetup.org.trial import itself_or_sample
from ccsetup.repo.detection import default_branch, detect
from ccsetup.repo.proposals import first_tuning, open_options
from ccsetup.repo.target import ACCEPTED, CUSTOM, SYNC_RECORD, TUNING, Target
from ccsetup.templates import bundle
from ccsetup.templates.render import Rendering
from ccsetup.templates.source import MissingTemplate, first_version
from ccsetup.ui.outcome import Block, Outcome, Styled, Table, one_line


@dataclass(frozen=True)
class _Listed:
    name: str
    summary: str
    installed: bool = False
    enabled: bool = False
    required: bool = False


def list_hooks(arguments: Namespace) -> Outcome:
    target = Target.around(arguments)
    hints: list[Block] = []
    if target.is_set_up:
        hooks = _all_listed(target.install())
    elif target.is_org_template:
        hooks = _as_teams_start(target)
        hints.append("This is how a new repository starts. Edit standard.toml to change it.")
    else:
        on_offer = first_version(None, None).catalog.hooks.values()
        hooks = [_Listed(hook.name, hook.summary) for hook in on_offer]
        hints.append(f"Nothing is set up here yet. Run {target.command('new')}.")
    rows = [(hook.name, _state(hook), hook.summary) for hook in hooks]
    data = {"hooks": [asdict(hook) for hook in hooks]}
    return Outcome([Table(("Hook", "State", "Job"), rows), *hints], data)


def _as_teams_start(template: Target) -> list[_Listed]:
    with itself_or_sample(template) as sample:
        install = sample.install()
        hooks = _all_listed(install)
    standard = install.standard
    given = {*standard.required, *standard.default, *standard.hooks}
    return [hook if hook.name in given else _Listed(hook.name, hook.summary) for hook in hooks]


def _all_listed(install: Install) -> list[_Listed]:
    commands = definitions(install.custom_folder)
    return [_listed(name, install, commands) for name in (*install.catalog.hooks, *install.custom)]


def _listed(name: str, install: Install, commands: dict[str, Definition]) -> _Listed:
    standard = install.standard
    if name in install.catalog.hooks:
        summary = install.catalog.hooks[name].summary
    elif name in standard.hooks:
        summary = f"One of {standard.name}'s hooks"
    elif command := commands.get(name):
        kind = "Adopted" if command.is_adopted else "Your own"
        summary = f"{kind}, on {command.event}: {one_line(mask(' '.join(command.words)))}"
    else:
        summary = "A hook of your own"
    return _Listed(
        name,
        summary,
        installed=name in install.hooks,
        enabled=install.is_on(name),
        required=name in standard.required,
    )


def _state(hook: _Listed) -> Styled:
    if hook.enabled:
        return Styled("required" if hook.required else "on", "good")
    if hook.installed:
        return Styled("off", "warning")
    return Styled("available", "faint")


def _names(arguments: Namespace) -> list[str]:
    typed = " ".join(arguments.hooks).replace(",", " ").split()
    return list(dict.fromkeys(typed))


@exclusive
def add(target: Target, arguments: Namespace) -> Outcome:
    installed = Installed.at(target)
    names = _names(arguments)
    new = [name for name in names if name not in installed.answers.hooks]
    if not new:
        return Outcome([f"Already installed: {', '.join(names)}."])
    _check_not_newer(new, installed)
    rendering = installed.wanted(hooks=installed.answers.hooks + new)
    plan = staging.stage(target, installed, rendering)
    options = open_options(target, new, installed.version.catalog, installed.version.standard)
    proposed = first_tuning(target, options, detect(target.root), default_branch(target.root))
    return carry_out(plan, arguments, f"Added {', '.join(new)}.", *as_steps(proposed))


def _check_not_newer(names: list[str], installed: Installed) -> None:
    version = installed.version
    newer = bundle.catalog().hooks.keys() - {*version.catalog.hooks, *version.standard.hooks}
    for name in names:
        if name in newer:
            update = installed.target.command("update")
            raise UserError(f"The installed version has no hook called {name}. Run {update} first.")


@exclusive
def remove(target: Target, arguments: Namespace) -> Outcome:
    installed = Installed.at(target)
    names = _names(arguments)
    for name in names:
        _check_removable(name, installed)
    gone = [name for name in names if name in installed.answers.hooks]
    if not gone:
        return Outcome([f"Not installed: {', '.join(names)}."])
    left = [name for name in installed.answers.hooks if name not in gone]
    plan = _plan_removal(installed, installed.wanted(hooks=left), arguments.force)
    return carry_out(plan, arguments, f"Removed {', '.join(gone)}.")


def _check_removable(name: str, installed: Installed) -> None:
    target = installed.target
    built_in = installed.version.catalog.hooks
    standard = installed.version.standard
    if name in standard.required:
        raise UserError(f"{standard.name}'s standard requires {name}, so it stays.")
    if name in built_in:
        return
    if name in descriptions.adopted_in(target):
        turn_off = target.command(f"config set {name}.enabled false")
        raise UserError(f"{name} is a handler that you adopted. Use {turn_off}.")
    if script := custom_hooks(str(target.path(CUSTOM))).get(name):
        restore = target.command("restore")
        raise UserError(f"{name} is your own hook. Delete {script}, then run {restore}.")
    if name in standard.hooks:
        turn_off = target.command(f"config set {name}.enabled false")
        raise UserError(f"{name} comes with {standard.name}'s template. Use {turn_off}.")
    raise UserError(f"There is no hook called {name}{suggestion(name, built_in)}.")


@exclusive
def uninstall(target: Target, arguments: Namespace) -> Outcome:
    if not target.is_set_up:
        return Outcome([f"ccsetup is not set up in {target.root}."])
    try:
        installed = Installed.at(target)
    except MissingTemplate as error:
        if not arguments.force:
            raise UserError(f"{error} --force uninstalls anyway, and drops edits.") from None
        plan = forced_uninstall.plan_removal(target)
        leaves_rules = False
    else:
        _check_nothing_is_required(installed, arguments.force)
        plan = _plan_removal(installed, None, arguments.force)
        leaves_rules = _has_unrecorded_rules(installed)
    returned = give_back(plan, target)
    plan.put(target.path(ACCEPTED), None)
    if target.is_user:
        plan.put(target.path(SYNC_RECORD), None)
    notes = [*_given_back(returned), *_left_in_place(plan, target, leaves_rules)]
    return carry_out(plan, arguments, "Uninstalled.", *notes)


def _has_unrecorded_rules(installed: Installed) -> bool:
    """A deny rule with no record of who added it may be the team's."""
    recorded = [record.item for record in installed.answers.settings_added]
    return any(rule not in recorded for rule in installed.pristine.wiring.deny)


def _given_back(returned: Returned) -> list[Block]:
    notes: list[Block] = []
    if returned.names:
        notes.append(f"Given back to settings.json: {', '.join(returned.names)}.")
    for name in returned.left_off:
        notes.append(Styled(f"{name} is turned off, so it stays in custom/, unused.", "warning"))
    for name in returned.back_on:
        notes.append(
            Styled(f"{name} was off only in your personal tuning, and now runs again.", "warning")
        )
    return notes


def _left_in_place(plan: Plan, target: Target, leaves_rules: bool) -> list[Block]:
    tuning, custom = target.path(TUNING), target.path(CUSTOM)
    names = [plan.name(tuning)] if tuning.exists() else []
    if any(path not in plan.changes for path in custom.glob("*")):
        names.append(plan.name(custom))
    if leaves_rules:
        names.append("the deny rules in settings.json")
    return [f"Left in place: {', '.join(names)}."] if names else []


def _check_nothing_is_required(installed: Installed, force: bool) -> None:
    standard = installed.version.standard
    if standard.required and not force:
        required = ", ".join(standard.required)
        raise UserError(f"{standard.name}'s standard requires {required}. --force overrules it.")


def _plan_removal(installed: Installed, left: Rendering | None, force: bool) -> Plan:
    target = installed.target
    plan = staging.stage(target, installed, left, DISCARD if force else None)
    if plan.conflicts:
        raise UserError(
            f"Your edits to {', '.join(map(plan.name, plan.conflicts))} would be lost. "
            f"{target.command('diff')} shows them, and --force discards them."
        )
    return plan
