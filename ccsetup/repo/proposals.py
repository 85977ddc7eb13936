"""What a new install starts with, whether the wizard or a rollout makes it."""

from ccsetup.repo.detection import Detected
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


def is_left_open(key: str, hooks: list[str], standard: Standard) -> bool:
    """Whether this option is of one of these hooks, and the standard has not settled it."""
    hook, _, option = key.partition(".")
    is_settled = option in standard.options.get(hook, {}) or standard.locks(key)
    return hook in hooks and not is_settled
