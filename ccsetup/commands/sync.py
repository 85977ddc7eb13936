"""`ccsetup sync`: makes the user level's running copy the same as this repository's hooks."""

import hashlib
import json
from argparse import Namespace
from collections.abc import Mapping

from ccsetup.base import cache, files
from ccsetup.base.errors import UserError
from ccsetup.base.files import File
from ccsetup.base.jsondoc import Document
from ccsetup.changes import staging
from ccsetup.changes.plan import Plan
from ccsetup.changes.staging import Installed
from ccsetup.commands.writing import carry_out
from ccsetup.repo.target import CUSTOM, SCRIPTS, SYNC_RECORD, TUNING, Target
from ccsetup.ui.outcome import Outcome, Styled, Table

_IN_SYNC = "The running copy is in sync."


def run(arguments: Namespace) -> Outcome:
    project, user = Target.around(arguments), Target.user()
    if project.is_user:
        raise UserError("`ccsetup sync` copies from a repository. Run it in one, without --user.")
    with cache.lock(project.root), cache.lock(user.root):
        plan, changed = _plan(Installed.at(project), user)
        differences = [{"file": name, "changed": side} for name, side in changed.items()]
        data = {"in_sync": not changed, "differences": differences}
        at_risk = {"running copy", "both"} & set(changed.values())
        if arguments.check and not changed:
            return Outcome([Styled(_IN_SYNC, "good")], data)
        if arguments.check and not user.is_set_up:
            return Outcome(["There is no running copy yet. Run `ccsetup sync`."], data, status=1)
        if arguments.check or (at_risk and not arguments.force):
            advice = "Run `ccsetup sync`."
            if at_risk:
                advice = (
                    f"Copy what you want to keep from {user.root}, or run `ccsetup sync --force`."
                )
            return Outcome(
                [Table(("Differs", "Changed in"), list(changed.items())), advice], data, 1
            )
        done = f"Synced to {user.root}." if changed else _IN_SYNC
        outcome = carry_out(plan, arguments, done, "Cloud sessions ignore user-level hooks.")
        return Outcome(outcome.blocks, {**data, "in_sync": not (changed and arguments.dry_run)})


def _plan(installed: Installed, user: Target) -> tuple[Plan, dict[str, str]]:
    """The plan, and for each file that differs, the side that changed it."""
    wanted = _hook_files(installed.target)
    for name in installed.pristine.files:
        if name.startswith(SCRIPTS) and name not in wanted:
            raise UserError(f"{name} is missing here. Run `ccsetup restore` first.")
    here, there, last = _digests(wanted), _digests(_hook_files(user)), _last_synced(user)
    plan, changed = Plan(user.root), {}
    for name in sorted(here | there):
        if here.get(name) != there.get(name):
            changed[name] = _side(here.get(name), there.get(name), last.get(name))
            plan.put(
                user.path(name), files.runnable(name, wanted[name]) if name in wanted else None
            )
    events = installed.target.custom_events(installed.version.catalog.events)
    rendering = staging.wanted(user, installed.version, installed.answers.choices, events)
    staging.record(plan, user, user.answers() if user.is_set_up else None, rendering, rewire=True)
    if not changed:
        changed = {plan.name(path): "version or wiring" for path in plan.changes}
    plan.put(user.path(SYNC_RECORD), f"{json.dumps(here, indent=2)}\n".encode())
    return plan, changed


def _hook_files(target: Target) -> dict[str, File]:
    found = files.read_folder(target.path(SCRIPTS), SCRIPTS)
    found |= files.read_folder(target.path(CUSTOM), CUSTOM)
    tuning = files.read(target.path(TUNING))
    return found if tuning is None else {**found, TUNING: File(tuning)}


def _digests(found: Mapping[str, File]) -> dict[str, str]:
    return {
        name: hashlib.sha256(files.plain(file.data)).hexdigest() for name, file in found.items()
    }


def _last_synced(user: Target) -> dict[str, str]:
    """What the running copy held when ccsetup last wrote it."""
    path = user.path(SYNC_RECORD)
    if path.exists():
        return dict(Document(files.read(path), path).get())
    return _digests(Installed.at(user).pristine.files) if user.is_set_up else {}


def _side(here: str | None, there: str | None, last: str | None) -> str:
    return "repository" if there == last else "running copy" if here == last else "both"
