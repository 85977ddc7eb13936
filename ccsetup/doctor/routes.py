"""The routes by which a secret can reach the model, and which are closed, from files alone."""

import os
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

from ccsetup.base import git
from ccsetup.doctor import policy, subfolder
from ccsetup.doctor.examine import settings_paths
from ccsetup.engine.config.install import Install, is_wired
from ccsetup.engine.dispatch.plugin.managed import settings_in
from ccsetup.repo.target import BROKEN_INSTALL, MODULE, SCRIPTS, Target

_MODULE_FILES = (
    f"{MODULE}.claude-plugin/plugin.json",
    f"{MODULE}hooks/hooks.json",
    f"{MODULE}hooks/register.js",
    f"{SCRIPTS}dispatch.py",
)
_UNTRUSTED = "the hooks module loads only in a trusted folder; start `claude` here, and accept"
_NOT_HERE = "a project's hooks module loads only when Claude Code starts at the root"
_BYPASSED = "under managed settings, Claude Code bypasses the hooks module"


class Route(Enum):
    """The values are part of --json."""

    TOOL_OUTPUT = "tool-output"
    FAILED_COMMAND = "failed-command"
    LATER_TRAP = "later-exit-trap"
    KILLED_COMMAND = "killed-command"
    CHANGED_FILE = "changed-on-disk"
    MENTIONED_FILE = "mentioned-file"
    MONITOR = "monitor"
    SKILL_COMMAND = "skill-command"
    MCP_ERROR = "mcp-error"
    PROMPT = "prompt"


@dataclass(frozen=True)
class State:
    route: Route
    why_open: str = ""  # Empty for a closed route.


@dataclass(frozen=True)
class Level:
    """An install that has `redact`."""

    target: Target
    install: Install

    def knows(self, option: str) -> bool:
        return option in self.install.catalog.hook("redact").options

    def has(self, option: str) -> bool:
        return bool(self.install.tuning.values["redact"].get(option))


def levels_of(target: Target) -> list[Level]:
    """Those that act in `target`, its own first."""
    levels = []
    for each in dict.fromkeys([target, Target.user()]):
        with suppress(*BROKEN_INSTALL):
            install = Install(str(each.claude_dir))
            if "redact" in install.chosen:
                levels.append(Level(each, install))
    return levels


def routes_of(target: Target, folder: Path | None = None) -> list[State]:
    """For a session that starts in `folder`, or at the root.

    Nothing where `redact` is not installed, or a managed plugin runs in its place.
    """
    folder = folder or target.root
    installed = levels_of(target)
    if not installed or policy.our_plugin(policy.loaded()):
        return []
    levels = [level for level in installed if level.install.is_on("redact")]
    cause = _why_no_hook_runs(target) if levels else "redact is turned off"
    if not cause and not any(subfolder.has_hooks(level.target, folder) for level in levels):
        cause = "no hook runs in this subfolder"
    if cause:
        return [State(route, cause) for route in Route]
    return [State(route, fault) for route, fault in _faults(levels, folder).items()]


def _why_no_hook_runs(target: Target) -> str:
    if switch := policy.switch_against_hooks(policy.loaded()):
        return f"managed settings set {switch.key}"
    return "disableAllHooks is set" if _setting(target, "disableAllHooks") is True else ""


def _faults(levels: list[Level], folder: Path) -> dict[Route, str]:
    module = _module_fault(levels, folder)
    faults = dict.fromkeys(Route, module)
    if not any(level.has("prompts") for level in levels):
        faults[Route.PROMPT] = "redact.prompts is off"
    if module:
        faults[Route.TOOL_OUTPUT] = _beside(_wiring_fault(levels), module)
        faults[Route.MENTIONED_FILE] = _beside(_wiring_fault(levels, "UserPromptSubmit"), module)
        faults[Route.FAILED_COMMAND] = _beside(_trap_fault(levels), module)
    return faults


def why_not_loaded(level: Level) -> str:
    """Empty if Claude Code is expected to load this level's module."""
    target = level.target
    if not level.knows("module"):
        return f"this version has no hooks module; run {target.command('update')}"
    for name in _MODULE_FILES:
        if not target.path(name).is_file():
            return f"{name} is missing; run {target.command('restore')}"
    return "" if target.is_user or is_trusted(target.root) else _UNTRUSTED


def is_trusted(folder: Path) -> bool:
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home())
    projects = settings_in(str(home / ".claude.json")).get("projects")
    entry = projects.get(_trusted_as(folder).as_posix()) if isinstance(projects, dict) else None
    return isinstance(entry, dict) and entry.get("hasTrustDialogAccepted") is True


def _trusted_as(folder: Path) -> Path:
    """Claude Code trusts a repository as a whole, with its subfolders and worktrees."""
    shared = (folder / (git.ask(folder, "rev-parse", "--git-common-dir") or "")).resolve()
    return shared.parent if shared.name == ".git" else folder


def _module_fault(levels: list[Level], folder: Path) -> str:
    faults = [
        why_not_loaded(level) if level.target.is_user or folder == level.target.root else _NOT_HERE
        for level in levels
    ]
    is_wanted = any(level.has("module") for level in levels)
    if levels[0].knows("module") and not is_wanted:
        return "redact.module is off"
    if policy.loaded():
        return _BYPASSED
    return faults[0] if all(faults) else ""


def _wiring_fault(levels: list[Level], event: str = "PostToolUse") -> str:
    if any(is_wired(level.install.claude_dir, event, "Bash") for level in levels):
        return ""
    return f"{event} is not wired"


def _trap_fault(levels: list[Level]) -> str:
    if not any(level.has("failed-commands") for level in levels):
        return "redact.failed-commands is off"
    if all(level.target.path(f"{SCRIPTS}run.ps1").exists() for level in levels):
        return "PowerShell has no trap for failed commands"
    return _wiring_fault(levels, "SessionStart")


def _beside(first_line: str, module: str) -> str:
    """For a route that a settings hook closes too."""
    return f"{first_line}, and {module}" if first_line else ""


def _setting(target: Target, key: str) -> Any:
    values = [settings_in(str(path)).get(key) for path in settings_paths(target).values()]
    return next((value for value in reversed(values) if value is not None), None)
