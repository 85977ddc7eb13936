"""`ccsetup accept`."""

from argparse import Namespace
from pathlib import Path

from ccsetup.base import files
from ccsetup.changes import accepted, breaches
from ccsetup.changes.drift import find_drift
from ccsetup.changes.merging import has_markers
from ccsetup.changes.plan import Plan
from ccsetup.changes.staging import Installed
from ccsetup.commands.writing import carry_out, exclusive
from ccsetup.engine.system.errors import UserError
from ccsetup.repo import json_style
from ccsetup.repo.target import ACCEPTED, ENGINE, SCRIPTS, Target
from ccsetup.ui.outcome import Outcome


@exclusive
def run(target: Target, arguments: Namespace) -> Outcome:
    installed = Installed.at(target)
    drift = find_drift(installed, with_minimum=False)
    named = [_name_of(typed, installed, Path(arguments.directory)) for typed in arguments.files]
    new = [name for name in drift.edited if name in named or not named]
    for name in new:
        _check_acceptable(name, installed)

    plan = Plan(target.root)
    path = target.path(ACCEPTED)
    # An entry for an edit that is gone would let it come back unseen.
    record = {name: accepted.digest(installed, name) for name in sorted(drift.accepted + new)}
    if record != accepted.recorded(target):
        plan.put(
            path, json_style.in_repository(target.root, path).dumps(record) if record else None
        )
    if not new:
        return carry_out(plan, arguments, "There is no new edit to accept.")
    advice = f"Commit {plan.name(path)}. `status --check` passes until you edit these files again."
    return carry_out(plan, arguments, f"Accepted your edits to {', '.join(new)}.", advice)


def _name_of(typed: str, installed: Installed, start: Path) -> str:
    """A file is given by its path, or by its name in the folder of the scripts."""
    target = installed.target
    meant = [
        path.resolve() for path in (start / typed, target.path(typed), target.path(SCRIPTS + typed))
    ]
    name = next(
        (each for each in installed.pristine.files if target.path(each).resolve() in meant), None
    )
    if name is None:
        raise UserError(f"{typed} is not one of ccsetup's files. See {target.command('status')}.")
    if name == ENGINE or not target.path(name).exists():
        raise UserError(f"{name} cannot be accepted as it is. Run {target.command('restore')}.")
    return name


def _check_acceptable(name: str, installed: Installed) -> None:
    if breaches.is_required(installed, name):
        owner = installed.version.standard.name
        raise UserError(
            f"The edit to {name} is a breach of {owner}'s standard, and cannot be accepted. "
            f"Take the edit out, or ask {owner} to make that change."
        )
    if has_markers(files.read(installed.target.path(name)) or b""):
        raise UserError(f"{name} has conflict markers. Resolve them first.")
