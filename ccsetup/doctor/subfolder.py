"""What a session that starts in a subfolder goes without."""

from collections.abc import Iterator
from pathlib import Path

from ccsetup.base import files
from ccsetup.doctor.findings import Finding, SettingsFile
from ccsetup.engine.config import personal_wiring
from ccsetup.engine.config.install import is_wired_personally
from ccsetup.engine.config.wiring import handlers
from ccsetup.engine.system.text import count
from ccsetup.repo.target import Target

_NOT_LOADED = "Claude Code does not load this file when it starts in a subfolder"
_AT_THE_ROOT = "Start Claude Code at the repository's root"


def has_hooks(target: Target, folder: Path) -> bool:
    """Whether the target's ccsetup hooks start in a session that begins in `folder`."""
    if target.is_user or folder == target.root:
        return True
    root = target.root
    return is_wired_personally(str(root)) and personal_wiring.launcher_of(root).exists()


def check(target: Target, folder: Path, file: SettingsFile) -> Iterator[Finding]:
    if file.scope != "project" or folder == target.root:
        return
    ours = [each for each in handlers(file.value) if each.is_ours]
    others = [each for each in handlers(file.value) if not each.is_ours]
    if ours and not has_hooks(target, folder):
        message = f"{_NOT_LOADED}, so no ccsetup hook runs here."
        yield file.finding("not-loaded-here", "error", ours[0].place, message, _fix(target))
    if others:
        message = f"{_NOT_LOADED}, so it skips {count(len(others), 'handler')} of yours here."
        fix = f"{_AT_THE_ROOT}, or let `ccsetup adopt` take them over."
        yield file.finding("not-loaded-here", "warning", others[0].place, message, fix)


def _fix(target: Target) -> str:
    try:
        can_be_wired = personal_wiring.changes(target.root, True, files.read)
    except personal_wiring.LeftAlone as cause:
        return f"{_AT_THE_ROOT}. Your personal settings cannot be wired, because {cause}."
    if not can_be_wired:
        return f"{_AT_THE_ROOT}."
    return "Run `ccsetup restore`, with the option ccsetup.personal-wiring on."
