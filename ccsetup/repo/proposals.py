"""What newly chosen hooks start with, whether the wizard, `add` or a rollout installs them."""

from typing import Any

from ccsetup.engine.config.catalog import Catalog
from ccsetup.engine.config.standard import Standard
from ccsetup.engine.config.tuning import SHARED_FILE, Tuning
from ccsetup.repo.detection import Detected, lock_files
from ccsetup.repo.target import TUNING, Target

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


def open_options(
    target: Target, hooks: list[str], catalog: Catalog, standard: Standard
) -> set[str]:
    """Those of these hooks that neither the standard nor the team has settled."""
    if target.is_user:
        return set()
    tuning = Tuning(catalog, standard)
    tuning.load_file(str(target.path(TUNING)), SHARED_FILE)
    keys = {f"{hook}.{option}" for hook in hooks for option in catalog.hook(hook).options}
    return {key for key in keys if key not in tuning.origins and not standard.locks(key)}


def first_tuning(
    target: Target, options: set[str], detected: Detected, default_branch: str | None
) -> dict[str, Any]:
    found = {
        CHECK_OPTION: detected.check,
        SETUP_OPTION: detected.setup,
        PATHS_OPTION: lock_files(target.root),
        BRANCHES_OPTION: [default_branch] if default_branch else [],
    }
    return {key: value for key, value in found.items() if value and key in options}
