"""How an install differs from what its version of the template gives."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from ccsetup.base import files
from ccsetup.changes import accepted, breaches
from ccsetup.changes.merging import has_markers
from ccsetup.changes.staging import Installed
from ccsetup.engine.config.install import custom_hooks, report_unused_lists
from ccsetup.engine.config.tuning import Tuning
from ccsetup.engine.system.errors import UserError
from ccsetup.repo import ignoring, unused_files
from ccsetup.repo.settings import Settings
from ccsetup.repo.target import CUSTOM, ENGINE, ORG_HOOKS, SETTINGS

_NO_FAULTS = ("accepted", "sharing")


@dataclass(frozen=True)
class Drift:
    edited: list[str]
    accepted: list[str]  # Edits that are meant, and so no drift.
    missing: list[str]
    broken: list[str]  # Scripts that cannot run as they are.
    descriptions: list[str]  # Of the repository's own command hooks, which `restore` leaves alone.
    wiring: list[str]
    tuning: list[str]
    breaches: list[str]
    sharing: ignoring.Sharing  # Only its gaps are drift.
    lacks_entries: bool  # Of the standard's, in settings.json. Each is also among the breaches.

    def __bool__(self) -> bool:
        faults = [found for kind, found in vars(self).items() if kind not in _NO_FAULTS]
        return any([*faults, self.sharing.gaps])

    @property
    def is_restorable(self) -> bool:
        """Whether `ccsetup restore` has something to put back."""
        return bool(self.missing or self.broken or self.wiring or self.lacks_entries)


@dataclass
class _Scripts:
    edited: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)  # The edited ones, and the engine.


def find_drift(installed: Installed, with_minimum: bool = True) -> Drift:
    scripts = _compare_scripts(installed)
    wiring, lacking = _compare_settings(installed)
    tuning = _load_tuning(installed)
    unmet = [
        *tuning.breaches,
        *lacking,
        *breaches.of_files(installed, scripts.changed, scripts.missing),
        *breaches.of_settings(installed, wiring),
        *(breaches.of_version(installed) if with_minimum else []),
    ]
    needed = ignoring.needed(installed.target, installed.pristine.files)
    optional = [name for name in scripts.edited if not breaches.is_required(installed, name)]
    meant = accepted.among(installed, optional)
    return Drift(
        edited=[name for name in scripts.edited if name not in meant],
        accepted=meant,
        missing=scripts.missing,
        broken=scripts.broken,
        descriptions=list(map(str, unused_files.bad_descriptions(installed.target.path(CUSTOM)))),
        wiring=wiring,
        tuning=[problem.text for problem in tuning.problems],
        breaches=unmet,
        sharing=ignoring.sharing(installed.target, needed),
        lacks_entries=bool(lacking),
    )


def _compare_scripts(installed: Installed) -> _Scripts:
    scripts = _Scripts()
    for name, file in installed.pristine.files.items():
        path = installed.target.path(name)
        found = files.read(path)
        if found and _has_lost_its_mode(name, file, path):
            scripts.broken.append(f"{name} is not executable")
        if found == file.data:
            continue
        if found is None:
            scripts.missing.append(name)
            continue
        if name == ENGINE:
            scripts.broken.append(f"{name} is not the template's")
            scripts.changed.append(name)
            continue
        if files.plain(found) != files.plain(file.data):
            scripts.edited.append(name)
            scripts.changed.append(name)
        if has_markers(found):
            scripts.broken.append(f"{name} has conflict markers")
        elif found != files.runnable(name, files.File(found)).data:
            scripts.broken.append(f"{name} has CRLF line ends or a BOM, which sh cannot run")
    return scripts


def _has_lost_its_mode(name: str, file: files.File, path: Path) -> bool:
    return name.startswith(ORG_HOOKS) and file.executable and not os.access(path, os.X_OK)


def _compare_settings(installed: Installed) -> tuple[list[str], list[str]]:
    """The faults in the wiring, and a breach for each entry of the standard that is not there."""
    try:
        settings = Settings(installed.target.path(SETTINGS), {})
        wanted = installed.wanted().wiring
        return settings.faults(wanted), settings.lacking(wanted)
    except UserError as error:
        return [str(error).rstrip(".")], []


def _load_tuning(installed: Installed) -> Tuning:
    target = installed.target
    version = installed.version
    own_hooks = [*custom_hooks(str(target.path(CUSTOM))), *version.standard.hooks]
    catalog = version.catalog.beside(own_hooks, installed.answers.hooks)
    tuning = Tuning(catalog, version.standard, own_hooks).load(str(target.claude_dir))
    report_unused_lists(tuning, catalog, installed.answers.hooks)
    return tuning
