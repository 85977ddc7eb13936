"""How an install differs from what its version of the template gives."""

from dataclasses import dataclass

from ccsetup.base import files
from ccsetup.base.errors import UserError
from ccsetup.changes.merging import has_markers
from ccsetup.changes.staging import Installed
from ccsetup.repo.settings import Settings
from ccsetup.repo.target import CUSTOM, SCRIPTS, SETTINGS
from runtime.install import custom_hooks
from runtime.tuning import Tuning


@dataclass(frozen=True)
class Drift:
    edited: list[str]
    missing: list[str]
    broken: list[str]  # Scripts that cannot run as they are.
    wiring: list[str]
    tuning: list[str]
    breaches: list[str]

    def __bool__(self) -> bool:
        return any(vars(self).values())


def find_drift(installed: Installed) -> Drift:
    target, version = installed.target, installed.version
    edited, missing, broken = [], [], []
    for name, file in installed.pristine.files.items():
        found = files.read(target.path(name))
        if found is None:
            missing.append(name)
        elif found != file.data:
            if files.plain(found) != files.plain(file.data):
                edited.append(name)
            if has_markers(found):
                broken.append(f"{name} has conflict markers")
            elif found != files.runnable(name, files.File(found)).data:
                broken.append(f"{name} has CRLF line ends or a BOM, which sh cannot run")
    try:
        settings, wanted = Settings(target.path(SETTINGS), {}), installed.wanted().wiring
        wiring, lacking = settings.faults(wanted), settings.lacking(wanted)
    except UserError as error:
        wiring, lacking = [str(error).rstrip(".")], []
    standard = version.standard
    own = [*custom_hooks(str(target.path(CUSTOM))), *standard.hooks]
    tuning = Tuning(version.catalog, standard, own).load(str(target.claude_dir))
    breaches = tuning.breaches + [f"settings.json lacks the deny rule {rule}" for rule in lacking]
    if standard.name:
        breaches += _unmet(installed, edited, missing, wiring)
    problems = [problem.text for problem in tuning.problems]
    return Drift(edited, missing, broken, wiring, problems, breaches)


def _unmet(
    installed: Installed, edited: list[str], missing: list[str], wiring: list[str]
) -> list[str]:
    """The ways in which required hooks may not be running."""
    standard = installed.version.standard
    breaches = []
    for hook in standard.required:
        module = installed.version.catalog.hook(hook).module
        is_gone = any(name.endswith(f"/{module}.py") for name in missing)
        if is_gone or hook not in (*installed.answers.hooks, *standard.hooks):
            breaches.append(f"{hook}, which {standard.name} requires, is not installed")
    if f"{SCRIPTS}installed.json" in edited + missing:
        breaches.append(f"installed.json, which holds {standard.name}'s standard, is changed")
    if wiring and standard.required:
        breaches.append(f"the hooks that {standard.name} requires are not fully wired")
    return breaches
