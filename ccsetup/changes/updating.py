"""Plans the move of one install to another version, for `update` and `fleet update`."""

from collections.abc import Callable
from contextlib import suppress

from packaging.version import InvalidVersion
from packaging.version import Version as Number

from ccsetup.changes import script_check, staging
from ccsetup.changes.plan import Plan
from ccsetup.changes.reconcile import THEIRS, Reconciler
from ccsetup.changes.staging import Installed
from ccsetup.engine.system.errors import UserError
from ccsetup.repo.target import Target
from ccsetup.templates.render import Rendering
from ccsetup.templates.source import Source, Version

# Runs edited scripts in a new install, and says for each that fails why it does.
Trial = Callable[[Target, Rendering, dict[str, bytes]], dict[str, str]]


def destination(old: Version, source: Source, ref: str | None) -> Version:
    """The version to move to. It is the installed one if the latest release is no newer."""
    new = source.wanted(ref)
    if not is_older(source, new, old):
        return new
    if ref:
        raise UserError(
            f"{new.name} is older than the installed {old.name}; there is no downgrade."
        )
    return Version(source.url, old.repository, old.commit)


def is_older(source: Source, version: Version, other: Version) -> bool:
    if version.commit == other.commit:
        return False
    # Without a dot, a commit's id that is all digits would pass for a version number.
    if version.url == other.url and "." in version.name and "." in other.name:
        with suppress(InvalidVersion):
            return Number(version.name) < Number(other.name)
    return source.is_behind(version, other)


def plan_update(
    installed: Installed, version: Version, conflict: str | None = None, trial: Trial | None = None
) -> Plan:
    """Without a `trial`, none of the repository's code is run."""
    target, new = installed.target, installed.wanted(version)
    plan = staging.stage(target, installed, new, conflict)
    if version.commit == installed.version.commit:
        return plan
    scripts = _edited_scripts(plan, target, new)
    faults = _faults_in_source(scripts, installed.pristine, new)
    if trial and (sound := {name: scripts[name] for name in scripts if name not in faults}):
        faults |= trial(target, new, sound)
    reconciler = Reconciler(plan, target.path, installed.pristine.files, new.files, conflict)
    for name, fault in faults.items():
        if conflict == THEIRS:
            reconciler.set_edit_aside(name)
        else:
            plan.conflicts[target.path(name)] = (
                f"With your edit it cannot run: {fault}.\n"
                "--conflict theirs takes the new file, and keeps your edit as a patch."
            )
    return plan


def _edited_scripts(plan: Plan, target: Target, new: Rendering) -> dict[str, bytes]:
    """As they would be after the update."""
    merged = set(plan.kept) - plan.conflicts.keys()
    names = [name for name in new.files if name.endswith((".py", "/run"))]
    paths = {name: target.path(name) for name in names}
    return {name: plan.content(path) or b"" for name, path in paths.items() if path in merged}


def _faults_in_source(scripts: dict[str, bytes], old: Rendering, new: Rendering) -> dict[str, str]:
    found = {}
    for name in (name for name in scripts if name.endswith(".py")):
        modules = script_check.modules_in(old.files), script_check.modules_in(new.files)
        if fault := next(script_check.faults(scripts[name], *modules), None):
            found[name] = fault
    return found


def waiting(installed: Installed) -> Version | None:
    """A newer version, as far as the last fetch knows."""
    latest, current = installed.source.known(None), installed.version
    if latest is None or latest.commit == current.commit:
        return None
    if is_older(installed.source, latest, current):
        return None
    return latest
