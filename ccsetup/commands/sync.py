"""`ccsetup sync`: makes the user level's running copy the same as this repository's hooks."""

import hashlib
from argparse import Namespace
from collections.abc import Mapping
from enum import Enum
from typing import Any

from ccsetup.base import cache, files
from ccsetup.base.files import File
from ccsetup.changes import staging
from ccsetup.changes.plan import Plan
from ccsetup.changes.staging import Installed
from ccsetup.commands.writing import carry_out
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.jsondoc import Document
from ccsetup.repo.target import CUSTOM, MODULE, OUR_FOLDERS, SCRIPTS, SYNC_RECORD, TUNING, Target
from ccsetup.ui.outcome import Outcome, Styled, Table

_IN_SYNC = "The user level is in sync with this repository."


class Side(Enum):
    """Where a file changed since the last sync. The values are part of --json."""

    REPOSITORY = "repository"
    RUNNING_COPY = "running copy"
    BOTH = "both"
    VERSION = "version or wiring"


Differences = dict[str, Side]


def run(arguments: Namespace) -> Outcome:
    project = Target.around(arguments)
    user = Target.user()
    if project.is_user:
        raise UserError("`ccsetup sync` copies from a repository. Run it in one, without --user.")
    with cache.lock(project.root), cache.lock(user.root):
        plan, changed = _plan(Installed.at(project), user)
        if arguments.check:
            return _check(changed, user)
        if _would_lose_edits(changed) and not arguments.force:
            return _report(changed, user)
        done = f"Synced to {user.root}." if changed else _IN_SYNC
        outcome = carry_out(plan, arguments, done, *_warnings(project))
        still_differs = changed and arguments.dry_run
        return Outcome(outcome.blocks, _data(changed, in_sync=not still_differs))


def _warnings(project: Target) -> list[str]:
    warnings = ["Cloud sessions ignore user-level hooks."]
    for hook in project.command_hooks():
        if not hook.is_from_a_project and "CLAUDE_PROJECT_DIR" in " ".join(hook.words):
            warnings.append(
                f"{hook.name} names a path in the project, and now runs in every project."
                f" If others lack that path, run `ccsetup config set {hook.name}.enabled false"
                " --user --local`."
            )
    return warnings


def _would_lose_edits(changed: Differences) -> bool:
    return any(side in (Side.RUNNING_COPY, Side.BOTH) for side in changed.values())


def _check(changed: Differences, user: Target) -> Outcome:
    if not changed:
        return Outcome([Styled(_IN_SYNC, "good")], _data(changed, in_sync=True))
    if not user.is_set_up:
        advice = "The user level has no hooks yet. Run `ccsetup sync`."
        return Outcome([advice], _data(changed, in_sync=False), status=1)
    return _report(changed, user)


def _report(changed: Differences, user: Target) -> Outcome:
    advice = "Run `ccsetup sync`."
    if _would_lose_edits(changed):
        advice = f"Copy what you want to keep from {user.root}, or run `ccsetup sync --force`."
    rows = [(name, side.value) for name, side in changed.items()]
    table = Table(("Differs", "Changed in"), rows)
    return Outcome([table, advice], _data(changed, in_sync=False), status=1)


def _data(changed: Differences, in_sync: bool) -> dict[str, Any]:
    differences = [{"file": name, "changed": side.value} for name, side in changed.items()]
    return {"in_sync": in_sync, "differences": differences}


def _plan(installed: Installed, user: Target) -> tuple[Plan, Differences]:
    wanted = _hook_files(installed.target)
    _check_complete(installed, wanted)
    here = _digests(wanted)
    present = _hook_files(user)
    changed = _lacking_mode(wanted, present) | _differences(here, _digests(present), user)
    plan = Plan(user.root)
    for name in changed:
        if name in wanted:
            plan.put(user.path(name), files.runnable(name, wanted[name]))
        else:
            plan.put(user.path(name), None)
    _record_version(plan, installed, user)
    if not changed:
        changed = {plan.name(path): Side.VERSION for path in plan.changes}
    plan.put(user.path(SYNC_RECORD), files.json_file(here))
    return plan, changed


def _check_complete(installed: Installed, found: Mapping[str, File]) -> None:
    for name in installed.pristine.files:
        if name.startswith(OUR_FOLDERS) and name not in found:
            raise UserError(f"{name} is missing here. Run `ccsetup restore` first.")


def _lacking_mode(wanted: Mapping[str, File], present: Mapping[str, File]) -> Differences:
    plain = [name for name, file in present.items() if not file.executable]
    return {name: Side.REPOSITORY for name in plain if name in wanted and wanted[name].executable}


def _differences(here: dict[str, str], there: dict[str, str], user: Target) -> Differences:
    last = _last_synced(user)
    changed = {}
    for name in sorted(here | there):
        if here.get(name) != there.get(name):
            changed[name] = _side(here.get(name), there.get(name), last.get(name))
    return changed


def _record_version(plan: Plan, installed: Installed, user: Target) -> None:
    choices = installed.answers.choices
    rendering = staging.wanted(user, installed.version, choices, hooks_from=installed.target)
    recorded = user.answers() if user.is_set_up else None
    staging.record(plan, user, recorded, rendering, rewire=True)


def _hook_files(target: Target) -> dict[str, File]:
    found = files.read_folder(target.path(SCRIPTS), SCRIPTS)
    found |= files.read_folder(target.path(CUSTOM), CUSTOM)
    found |= files.read_folder(target.path(MODULE), MODULE)
    tuning = files.read(target.path(TUNING))
    if tuning is not None:
        found[TUNING] = File(tuning)
    return found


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


def _side(here: str | None, there: str | None, last: str | None) -> Side:
    if there == last:
        return Side.REPOSITORY
    if here == last:
        return Side.RUNNING_COPY
    return Side.BOTH
