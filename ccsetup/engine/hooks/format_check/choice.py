"""Picks the formatters that a repository has chosen for a file."""

from __future__ import annotations

import os

from ccsetup.engine.hooks.format_check.formatters import FORMATTERS, RUFF, Choice, Formatter
from ccsetup.engine.toolchain.detection import has_sign, names_in, pre_commit_config

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.toolchain.edited import EditedFile


# Where a repository keeps the commands that it runs: files, and folders of them.
_SCRIPTS = {
    *("Makefile", "makefile", "GNUmakefile", "justfile", "Justfile", ".justfile"),
    *("Taskfile.yml", "Taskfile.yaml", "mise.toml", ".mise.toml", "package.json"),
    *("pyproject.toml", "hatch.toml", "pixi.toml", "tox.ini", "tox.toml", "noxfile.py", "tasks.py"),
    *(".gitlab-ci.yml", "azure-pipelines.yml", "Jenkinsfile", "lefthook.yml", ".lefthook.yml"),
    *(".github", ".circleci", ".buildkite", ".ci", "ci", "scripts", "script", ".husky"),
}


def is_configured_in(formatter: Formatter, folder: str) -> bool:
    is_chosen = _chosen_in(folder, [formatter]) is not None
    return is_chosen and not _is_switched_off(formatter, [folder], None)


def choose(file: EditedFile, options: dict[str, Any]) -> list[Choice]:
    """At most one formatter that we know, and each of the user's own that covers the file."""
    path = file.from_root
    named = options["formatters"]
    own = [Formatter(**entry) for entry in options["custom"]]
    # An entry of the user's own takes the place of ours with the same name.
    wanted = set(named or (each.name for each in FORMATTERS)) - {each.name for each in own}
    candidates = [each for each in FORMATTERS if each.name in wanted and each.covers(path)]
    choices = [Choice(formatter, file.root) for formatter in own if formatter.covers(path)]
    return _first_that_applies(candidates, file, are_named=bool(named)) + choices


def _first_that_applies(
    candidates: list[Formatter], file: EditedFile, are_named: bool
) -> list[Choice]:
    while candidates:
        choice = _nearest_chosen(candidates, file.folders)
        if not choice and not are_named:  # One that the user names needs no configuration.
            break
        choice = choice or Choice(candidates[0], file.root)
        if applied := _as_the_repository_runs_it(choice, file):
            return [applied]
        candidates = [each for each in candidates if each is not choice.formatter]
    return []


def _nearest_chosen(candidates: list[Formatter], folders: list[str]) -> Choice | None:
    for folder in folders:
        if formatter := _chosen_in(folder, candidates):
            return Choice(formatter, folder)
    return None


def _chosen_in(folder: str, candidates: list[Formatter]) -> Formatter | None:
    """One that the repository runs comes before one whose configuration may be left over."""
    names = names_in(folder)
    if pre_commit_config(folder):
        from ccsetup.engine.hooks.format_check.commit_hooks import first_with_a_hook

        if formatter := first_with_a_hook(candidates, folder):
            return formatter
    configured = next((each for each in candidates if has_sign(folder, each.signs)), None)
    if RUFF in candidates and configured is not RUFF and _runs_ruff_format(folder, names):
        return RUFF
    return configured


def _runs_ruff_format(folder: str, names: list[str]) -> bool:
    scripts = [name for name in names if name in _SCRIPTS or name.endswith(".sh")]
    if not scripts:
        return False
    from ccsetup.engine.hooks.format_check.scripts import runs_ruff_format

    return any(runs_ruff_format(os.path.join(folder, name)) for name in scripts)


def _as_the_repository_runs_it(choice: Choice, file: EditedFile) -> Choice | None:
    """None if the repository keeps this formatter off this file."""
    if _is_switched_off(choice.formatter, file.folders, file):
        return None
    for folder in file.folders:
        if pre_commit_config(folder):
            from ccsetup.engine.hooks.format_check.commit_hooks import as_its_hook_runs_it

            return as_its_hook_runs_it(choice, file, folder)
    return choice


def _is_switched_off(formatter: Formatter, folders: list[str], file: EditedFile | None) -> bool:
    if formatter.name != "biome":
        return False
    from ccsetup.engine.hooks.format_check.biome import formats

    return not formats(folders, file)
