"""What `ccsetup new` is to install: from its flags, the defaults and the person's answers."""

import json
import os
import shlex
import shutil
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ccsetup.engine.config.catalog import Catalog
from ccsetup.engine.config.install import custom_hooks
from ccsetup.engine.system.errors import UserError
from ccsetup.repo import detection, tuning_file
from ccsetup.repo.detection import Detected, detect
from ccsetup.repo.proposals import (
    BRANCHES_OPTION,
    CHECK_OPTION,
    PATHS_OPTION,
    SETUP_OPTION,
    first_hooks,
    first_tuning,
    open_options,
)
from ccsetup.repo.target import CUSTOM, SETTINGS, Target
from ccsetup.templates.source import Version
from ccsetup.ui import wizard
from ccsetup.ui.outcome import Block, Indented, Styled

_SHELLS = {"powershell": "PowerShell", "sh": "sh, which needs Git Bash on Windows"}
_PURPOSES = {
    CHECK_OPTION: "test before each turn ends",
    SETUP_OPTION: "install dependencies when a cloud session starts",
    PATHS_OPTION: "protect the lock files",
    BRANCHES_OPTION: "protect the default branch",
}


@dataclass(frozen=True)
class Chosen:
    hooks: list[str]
    shell: str
    tuning: dict[str, Any]  # By `hook.option`.
    untold: list[str]  # Files that detection could not read, if the person has not yet been told.
    unoffered: dict[str, Any]  # The tuning that there was nobody to propose to.


def choose(target: Target, version: Version, arguments: Namespace, asks: bool) -> Chosen:
    tuning = assigned_values(arguments.set, _options(target, version))
    detected = Detected([], [], None, []) if target.is_user else detect(target.root)
    if asks:
        wizard.say(*_findings(target, version, detected))
    hooks = _hooks(arguments.hooks, version, detected, asks)
    options = open_options(target, hooks, version.catalog, version.standard) - tuning.keys()
    proposed = first_tuning(target, options, detected, detection.default_branch(target.root))
    if not asks:
        shell = arguments.shell or _shell(asks)
        return Chosen(hooks, shell, tuning, detected.unreadable, proposed)
    tuning |= _agreed(proposed)
    return Chosen(hooks, arguments.shell or _shell(asks), tuning, untold=[], unoffered={})


def assigned_values(assignments: list[str], options: tuning_file.Options) -> dict[str, Any]:
    values = {}
    for assignment in assignments:
        key, equals, typed = assignment.partition("=")
        if not equals:
            raise UserError(f"--set takes KEY=VALUE, as in squeeze.limit=4000, not {assignment}.")
        key = key.strip()
        values[key] = options.parse(key, typed)
    return values


def named_hooks(names: str, catalog: Catalog) -> list[str]:
    if names == "all":
        return list(catalog.hooks)
    return names.replace(",", " ").split()


def _options(target: Target, version: Version) -> tuning_file.Options:
    own_hooks = [*custom_hooks(str(target.path(CUSTOM))), *version.standard.hooks]
    return tuning_file.Options(version.catalog, version.standard, own_hooks)


def _hooks(names: str | None, version: Version, detected: Detected, asks: bool) -> list[str]:
    required = _required(version)
    if names is not None:
        return named_hooks(names, version.catalog) + required
    hooks = first_hooks(version.catalog, version.standard, detected)
    if asks:
        hooks = wizard.choose_hooks(version.catalog, hooks, required)
    return hooks + required


def as_steps(proposed: dict[str, Any]) -> list[str]:
    """The commands that would take up these proposals."""
    steps = []
    for key, value in proposed.items():
        typed = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        steps.append(f"To {_PURPOSES[key]}:\n   ccsetup config set {key} {shlex.quote(typed)}")
    return steps


def _agreed(proposed: dict[str, Any]) -> dict[str, Any]:
    keys = []
    check, setup = proposed.get(CHECK_OPTION), proposed.get(SETUP_OPTION)
    if check and wizard.confirm(f"Run `{check}` before Claude ends a turn?", False):
        keys.append(CHECK_OPTION)
    if setup and wizard.confirm(f"Run `{setup}` when a cloud session starts?", True):
        keys.append(SETUP_OPTION)
    paths = ", ".join(proposed.get(PATHS_OPTION, []))
    branches = [f"the branch {name}" for name in proposed.get(BRANCHES_OPTION, [])]
    protected = " and ".join(filter(None, [paths, *branches]))
    if protected and wizard.confirm(f"Protect {protected}?", True):
        keys += [PATHS_OPTION, BRANCHES_OPTION]
    return {key: value for key, value in proposed.items() if key in keys}


def _required(version: Version) -> list[str]:
    return [hook for hook in version.catalog.hooks if hook in version.standard.required]


def _shell(asks: bool) -> str:
    if os.name != "nt" or _has_git_bash():
        return "sh"
    if asks:
        return wizard.choose("Which shell starts the hooks?", _SHELLS)
    return "powershell"


def _has_git_bash() -> bool:
    # Git for Windows puts git on PATH, and keeps its shell two folders up.
    git_folder = Path(shutil.which("git") or ".").parent.parent
    return bool(shutil.which("sh")) or (git_folder / "bin/sh.exe").exists()


def _findings(target: Target, version: Version, detected: Detected) -> list[Block]:
    found: list[str | Styled] = []
    if detected.formatters:
        found.append(f"Formatters: {', '.join(detected.formatters)}")
    if detected.linters:
        found.append(f"Linters: {', '.join(detected.linters)}")
    if detected.check:
        found.append(f"Tests: {detected.check}")
    if detected.setup:
        found.append(f"Dependencies: {detected.setup}")
    if target.path(SETTINGS).exists():
        found.append("Settings: settings.json is there, and will be merged")
    required = _required(version)
    if required:
        found.append(f"Required by {version.standard.name}: {', '.join(required)}")
    found += [Styled(f"Skipped: {problem}", "warning") for problem in detected.unreadable]
    return [Styled(f"Setting up {target.root}", "heading"), *map(Indented, found)]
