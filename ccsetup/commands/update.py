"""`ccsetup update`."""

import json
from argparse import Namespace
from dataclasses import replace
from typing import Any

from ccsetup.base import git
from ccsetup.base.errors import UserError
from ccsetup.changes import updating
from ccsetup.changes.defaults import changed_defaults
from ccsetup.changes.plan import Plan
from ccsetup.changes.settings_news import changed_settings, rules_left
from ccsetup.changes.staging import Installed
from ccsetup.commands.writing import carry_out, clashes, exclusive
from ccsetup.repo.target import Target
from ccsetup.templates.packing import TEMPLATE_PATHS
from ccsetup.templates.source import MissingTemplate, Source, Version, given_url
from ccsetup.ui import wizard
from ccsetup.ui.outcome import Block, Indented, Outcome, Styled

_MOST_COMMITS = 10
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
    plan = updating.plan_update(installed, new, arguments.conflict)
    if plan.conflicts and _may_ask(arguments):
        wizard.say(*clashes(plan))
        arguments.conflict = wizard.choose("How should the update go on?", _WAYS_ON)
        if arguments.conflict == _STOP:
            return Outcome(["Nothing was changed."], status=1)
        plan = updating.plan_update(installed, new, arguments.conflict)
    if not plan.changes and not plan.conflicts:
        return Outcome([f"Already up to date ({installed.version.name})."])
    news = [*_kept_edits(plan), *_history(installed.version, new), *_offers(installed, new)]
    news += _settings(plan, installed, new)
    defaults = _defaults(installed, new)
    outcome = carry_out(plan, arguments, _headline(installed, new), *news, *defaults)
    if arguments.dry_run:
        return replace(outcome, blocks=[*outcome.blocks, *defaults])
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
        return f"Still at {new.name}, with these files brought in line."
    return f"Updated from {installed.answers.commit} to {new.name}."


def _kept_edits(plan: Plan) -> list[Block]:
    kept = [path for path in plan.kept if path not in plan.conflicts]
    return [f"Kept your edits to {plan.name(path)}." for path in kept]


def _history(old: Version, new: Version) -> list[Block]:
    span = f"{old.commit}..{new.commit}"
    paths = (*TEMPLATE_PATHS, "standard.json")
    log = git.ask(new.repository, "log", "--no-merges", "--format=%s", span, "--", *paths)
    if not log:
        return []
    subjects = log.splitlines()
    if len(subjects) > _MOST_COMMITS:
        subjects[_MOST_COMMITS:] = [f"and {len(subjects) - _MOST_COMMITS} more"]
    return ["What changed:", *map(Indented, subjects)]


def _settings(plan: Plan, installed: Installed, new: Version) -> list[Block]:
    lines = changed_settings(plan, installed.target) + rules_left(plan, installed, new)
    return ["In settings.json, the update:", *map(Indented, lines)] if lines else []


def _defaults(installed: Installed, new: Version) -> list[Block]:
    blocks: list[Block] = []
    for change in changed_defaults(installed, new):
        line = f"{change.key}: {_shown(change.before)} -> {_shown(change.after)}"
        if change.is_overridden:
            line += ", but your own value holds"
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
