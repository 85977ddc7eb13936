"""What newly chosen hooks start with, whether the wizard, `add` or a rollout installs them."""

from typing import Any

from ccsetup.base import files
from ccsetup.base.jsondoc import Document
from ccsetup.repo.detection import Detected, lock_files
from ccsetup.repo.target import TUNING, Target
from runtime.catalog import Catalog
from runtime.standard import Standard

CHECK_OPTION = "stop-check.command"
SETUP_OPTION = "session-start.setup"
PATHS_OPTION = "protect.paths"
BRANCHES_OPTION = "protect.branches"


def first_hooks(catalog: Catalog, standard: Standard, detected: Detected) -> list[str]:
    if standard.name:
        wanted = {*standard.required, *standard.default}
    else:
        wanted = {name for name, hook in catalog.hooks.items() if hook.is_default}
        if detected.formatters:
            wanted.add("format-check")
        if detected.linters:
            wanted.add("lint")
    return [name for name in catalog.hooks if name in wanted]


def first_tuning(
    target: Target, hooks: list[str], standard: Standard, detected: Detected, branch: str | None
) -> dict[str, Any]:
    """For options that neither the standard nor the team has set. `branch` is the default one."""
    if target.is_user:
        return {}
    found = {
        CHECK_OPTION: detected.check,
        SETUP_OPTION: detected.setup,
        PATHS_OPTION: lock_files(target.root),
        BRANCHES_OPTION: [branch] if branch else [],
    }
    path = target.path(TUNING)
    tuned = Document(files.read(path), path)
    values = {}
    for key, value in found.items():
        hook, _, option = key.partition(".")
        is_standard = option in standard.options.get(hook, {}) or standard.locks(key)
        if value and hook in hooks and not is_standard and tuned.get(hook, option) is None:
            values[key] = value
    return values
