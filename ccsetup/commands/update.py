"""`ccsetup update`."""

import json
from argparse import Namespace
from dataclasses import replace
from typing import Any

from ccsetup.changes import personal, updating
from ccsetup.changes.defaults import changed_defaults
from ccsetup.changes.plan import Plan
from ccsetup.changes.settings_summary import changed_settings, rules_left
from ccsetup.changes.staging import Installed
from ccsetup.commands.writing import carry_out, clashes, exclusive
from ccsetup.engine.system.errors import UserError
from ccsetup.org.trial import try_scripts
from ccsetup.repo.target import Target
from ccsetup.templates import changelog
from ccsetup.templates.source import MissingTemplate, Source, Version, given_url
from ccsetup.ui import wizard
from ccsetup.ui.outcome import Block, Indented, Outcome, Styled

_STOP = "stop"
_WAYS_ON = {
    _STOP: "Stop, and change nothing",
    "mine": "Keep mine where they clash",
    "theirs": "Take theirs where they clash",
    "markers": "Write conflict markers",
}


@exclusive
def run(target: Target, arguments: Namespace) -> Outcome:
    installed, new = _versions(target, arguments)
    trial = None if arguments.dry_run else try_scripts
    plan = updating.plan_update(installed, new, arguments.conflict, trial)
    if plan.conflicts and _may_ask(arguments):
        wizard.say(*clashes(plan))
        arguments.conflict = wizard.choose("How should the update go on?", _WAYS_ON)
        if arguments.conflict == _STOP:
            return Outcome(["Nothing was changed."], status=1)
        plan = updating.plan_update(installed, new, arguments.conflict, trial)
    warnings = personal.follow(plan)
    if not plan.changes and not plan.conflicts:
        return Outcome([f"Already up to date ({installed.version.name}).", *warnings])
    done = [*_kept_edits(plan), *_offers(installed, new), *_settings(plan, installed, new)]
    news = [*_changelog(installed.version, new), *_defaults(installed, new)]
    outcome = carry_out(plan, arguments, _headline(installed, new), *done, *news)
    if arguments.dry_run:
        return replace(outcome, blocks=[*outcome.blocks, *news])
    return outcome


def _versions(target: Target, arguments: Namespace) -> tuple[Installed, Version]:
    """What is installed, and the version to move to."""
    moved_to = Source(given_url(arguments.template)) if arguments.template else None
    try:
        installed = Installed.at(target, moved_to=moved_to)
        new = updating.destination(installed.version, moved_to or installed.source, arguments.ref)
    except MissingTemplate as error:
        if moved_to:
            raise
        advice = f"If it has moved, run {target.command('update --template NEW')}."
        raise UserError(f"{error} {advice}") from None
    return installed, new


def _may_ask(arguments: Namespace) -> bool:
    is_decided = arguments.conflict or arguments.dry_run or arguments.yes
    return wizard.has_terminal() and not is_decided


def _headline(installed: Installed, new: Version) -> str:
    if installed.version.commit == new.commit:
        return f"Still at {new.name}, but these files needed to change."
    return f"Updated from {installed.version.title} to {new.title}."


def _kept_edits(plan: Plan) -> list[Block]:
    kept = [path for path in plan.kept if path not in plan.conflicts]
    return [f"Kept your edits to {plan.name(path)}." for path in kept]


def _changelog(old: Version, new: Version) -> list[Block]:
    blocks: list[Block] = []
    for heading, entries in changelog.news(old, new).items():
        blocks += [f"New in {heading}:", *(Indented(f"- {entry}") for entry in entries)]
    return blocks


def _settings(plan: Plan, installed: Installed, new: Version) -> list[Block]:
    lines = changed_settings(plan, installed.target) + rules_left(plan, installed, new)
    return ["In settings.json, the update:", *map(Indented, lines)] if lines else []


def _defaults(installed: Installed, new: Version) -> list[Block]:
    blocks: list[Block] = []
    for change in changed_defaults(installed, new):
        remark = ", but your own value holds" if change.is_overridden else ""
        if items := change.changed_items():
            blocks += [Indented(f"{change.key}: {item}{remark}") for item in items]
        else:
            line = f"{change.key}: {_shown(change.before)} -> {_shown(change.after)}{remark}"
            blocks.append(Indented(f"{line}. {change.description}".rstrip()))
    return ["Defaults that change:", *blocks] if blocks else []


def _shown(value: Any) -> str:
    return "unset" if value is None else json.dumps(value, ensure_ascii=False)


def _offers(installed: Installed, new: Version) -> list[Block]:
    blocks: list[Block] = []
    for name, hook in new.catalog.hooks.items():
        if name in new.standard.required and name not in installed.answers.hooks:
            blocks.append(Styled(f"{new.standard.name} now requires {name}.", "warning"))
        elif name not in installed.version.catalog.hooks:
            add = installed.target.command(f"add {name}")
            blocks.append(f"New hook on offer: {name}. {hook.summary}. Run {add}.")
    return blocks
