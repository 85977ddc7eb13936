"""What it means for an install when git ignores it."""

from ccsetup.base import git
from ccsetup.repo.target import SCRIPTS, SETTINGS, Target

_LAUNCHER = f"{SCRIPTS}run"
_NOT_SHARED = "Git ignores .claude here, so teammates and cloud sessions will not get it."
_COPIER_HARMS = (
    "Git ignores the scripts, so plain `copier update` loses edits to them and can delete them. "
    "Use `ccsetup update`."
)


def sharing_warnings(target: Target) -> list[str]:
    return [_NOT_SHARED] if _ignores_any(target, _LAUNCHER, SETTINGS) else []


def update_warnings(target: Target) -> list[str]:
    return [_COPIER_HARMS] if _ignores_any(target, _LAUNCHER) else []


def _ignores_any(target: Target, *names: str) -> bool:
    """A tracked file is never ignored, whatever the patterns say."""
    return not target.is_user and bool(git.ask(target.root, "check-ignore", *names))
