"""`ccsetup update`."""

from argparse import Namespace

from ccsetup.base import git
from ccsetup.changes import updating
from ccsetup.changes.staging import Installed
from ccsetup.commands.writing import carry_out, clashes, exclusive
from ccsetup.repo.target import Target
from ccsetup.templates.packing import TEMPLATE_PATHS
from ccsetup.templates.source import Source, Version, given_url
from ccsetup.ui import wizard
from ccsetup.ui.outcome import Block, Indented, Outcome, Styled

_MOST_COMMITS = 10
_WAYS_ON = {
    "stop": "Stop, and change nothing",
    "mine": "Keep mine where they clash",
    "theirs": "Take theirs where they clash",
    "markers": "Write conflict markers",
}


@exclusive
def run(target: Target, arguments: Namespace) -> Outcome:
    installed = Installed.at(target)
    source = Source(given_url(arguments.template)) if arguments.template else installed.source
    old, new = installed.version, updating.destination(installed.version, source, arguments.ref)
    plan = updating.plan_update(installed, new, arguments.conflict)
    decided = arguments.conflict or arguments.dry_run or arguments.yes
    if plan.conflicts and wizard.has_terminal() and not decided:
        wizard.say(*clashes(plan))
        arguments.conflict = wizard.choose("How should the update go on?", _WAYS_ON)
        if arguments.conflict == "stop":
            return Outcome(["Nothing was changed."], status=1)
        plan = updating.plan_update(installed, new, arguments.conflict)
    if not plan.changes and not plan.conflicts:
        return Outcome([f"Already up to date ({old.name})."])
    kept = [f"Kept your edits to {plan.name(p)}." for p in plan.kept if p not in plan.conflicts]
    done = f"Updated from {installed.answers.commit} to {new.name}."
    if old.commit == new.commit:
        done = f"Still at {new.name}, with these files brought in line."
    return carry_out(plan, arguments, done, *kept, *_history(old, new), *_offers(installed, new))


def _history(old: Version, new: Version) -> list[Block]:
    span, paths = f"{old.commit}..{new.commit}", (*TEMPLATE_PATHS, "standard.json")
    log = git.ask(new.repository, "log", "--no-merges", "--format=%s", span, "--", *paths)
    subjects = (log or "").splitlines()
    if len(subjects) > _MOST_COMMITS:
        subjects[_MOST_COMMITS:] = [f"and {len(subjects) - _MOST_COMMITS} more"]
    return ["What changed:", *map(Indented, subjects)] if subjects else []


def _offers(installed: Installed, new: Version) -> list[Block]:
    had, blocks = installed.answers.hooks, list[Block]()
    for name, hook in new.catalog.hooks.items():
        if name in new.standard.required and name not in had:
            blocks.append(Styled(f"{new.standard.name} now requires {name}.", "warning"))
        elif name not in installed.version.catalog.hooks:
            add = installed.target.command(f"add {name}")
            blocks.append(f"New hook on offer: {name}. {hook.summary}. Run {add}.")
    return blocks
