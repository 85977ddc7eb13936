"""The ways in which a repository falls short of its organisation's standard."""

from collections.abc import Iterator

from packaging.version import Version as Number

from ccsetup.changes.staging import Installed
from ccsetup.doctor import disabled_hooks
from ccsetup.engine.config.install import hook_name
from ccsetup.repo.target import ENGINE, MODULE, ORG_HOOKS, SCRIPTS
from ccsetup.templates.source import version_tags

_RUN_EVERY_HOOK = [
    ENGINE,
    *(SCRIPTS + name for name in ("run", "run.ps1", "dispatch.py", "catalog.json")),
]
_STANDARD_FILE = f"{SCRIPTS}installed.json"


def is_required(installed: Installed, name: str) -> bool:
    """Whether the standard depends on this file being as it was released."""
    standard = installed.version.standard
    if name in (*_RUN_EVERY_HOOK, _STANDARD_FILE):
        return bool(standard.name)
    if name.startswith((f"{MODULE}hooks/", f"{MODULE}.claude-plugin/")):
        return "redact" in standard.required
    hook = _hook_of(name)
    if name.startswith(ORG_HOOKS) and hook not in standard.hooks:  # Any of them may use a helper.
        return any(each in standard.required for each in standard.hooks)
    return hook in standard.required


def _hook_of(name: str) -> str:
    return hook_name(name.rpartition("/")[2])


def of_files(installed: Installed, changed: list[str], missing: list[str]) -> Iterator[str]:
    standard = installed.version.standard
    gone = list(map(_hook_of, missing))
    for hook in standard.required:
        if hook in gone or hook not in (*installed.answers.hooks, *standard.hooks):
            yield f"{hook}, which {standard.name} requires, is not installed"
    lacking = [name for name in missing if _hook_of(name) not in standard.required]
    for name in (*changed, *lacking):
        if is_required(installed, name):
            yield f"{name}, which {standard.name}'s standard relies on, is changed"


def of_settings(installed: Installed, wiring_faults: list[str]) -> Iterator[str]:
    standard = installed.version.standard
    if not standard.required:
        return
    if wiring_faults:
        yield f"the hooks that {standard.name} requires are not fully wired"
    for cause in disabled_hooks.causes(installed.target, standard):
        yield f"{cause}, which can stop the hooks that {standard.name} requires"


def of_version(installed: Installed) -> Iterator[str]:
    """The minimum is that of the latest release, which the installed one knows nothing of."""
    latest, version = installed.source.known(None), installed.version
    if latest and (minimum := latest.standard.minimum_version):
        contained = version_tags(version.repository, f"--merged={version.commit}")
        if not any(number >= Number(minimum) for number in contained):
            yield f"{version.name} is below {latest.standard.name}'s minimum version, {minimum}"
