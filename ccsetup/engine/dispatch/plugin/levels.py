"""Makes a plugin act as one with a project's install and the user's, which know nothing of it.

The plugin runs the hooks that they do not, and those that they would run more laxly.
"""

from __future__ import annotations

import os

from ccsetup.engine.config.install import added_up, is_started_in
from ccsetup.engine.dispatch.levels import PROJECT, USER, Levels, other_install
from ccsetup.engine.dispatch.plugin import managed, other_installs
from ccsetup.engine.dispatch.plugin.install import PluginInstall, tuned_claude_dir
from ccsetup.engine.system.folders import is_same, user_claude_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.api.event import Event
    from ccsetup.engine.config.catalog import Hook
    from ccsetup.engine.config.install import Install
    from ccsetup.engine.dispatch.command_hooks.definition import Definition
    from ccsetup.engine.dispatch.levels import Hooks


class PluginLevels(Levels):
    running: PluginInstall

    def __init__(self, root: str, event: Event) -> None:
        self._event = event
        self._claude_dir = tuned_claude_dir(event.project_dir)
        self._is_confined = managed.allows_only_managed_hooks()
        self._dropped: list[str] = []
        self._project: Install | None = None
        self._user: Install | None = None
        if self._is_confined:
            self._dropped = managed.confine(_claude_dirs_up_from(event.project_dir))
        else:
            self._find_neighbours()
        self.running = PluginInstall(root, self._claude_dir, self._is_confined)
        self.started: list[Install] = []  # By Claude Code, for this event. `hooks` finds them.
        self._working: list[Install] = []

    def _find_neighbours(self) -> None:
        self._user = _readable_install(user_claude_dir())
        if not is_same(self._claude_dir, user_claude_dir()):
            self._project = _readable_install(self._claude_dir)

    def having(self, hook: str) -> list[Install]:
        installs = (self.running, self._project, self._user)
        return [each for each in installs if each and each.is_on(hook)]

    def added_up(self, hook: Hook) -> dict[str, Any]:
        """Without the items that another install's handler already acts on."""
        installs = [each for each in self.having(hook.name) if hook.name in each.chosen]
        options = added_up(hook, installs)
        runner = self._runner_of(hook.name)
        if (
            runner in installs
            and hook.needed_for
            and not other_installs.has_failed(hook.name, self._event)
        ):
            theirs = added_up(hook, [each for each in installs if each in self._working])
            items = options[hook.needed_for]
            options[hook.needed_for] = [
                each for each in items if each not in theirs[hook.needed_for]
            ]
        return options

    def ignored(self) -> list[str]:
        """What the repository asks for, and managed settings do not allow."""
        if not self._is_confined:
            return []
        unused = managed.unused_code(self._claude_dir, self.running)
        return list(dict.fromkeys([*self.running.ignored, *unused, *self._dropped]))

    def hooks(self) -> Hooks:
        own = self._hooks_of(self.running)
        self._find_started()
        if self._event.failed_command:  # Only the plugin's trap runs.
            return {**self.hooks_on_output(), **own}
        kept = {hook for hook in own if self._sets_the_trap(hook) or not self._is_left(hook)}
        kept |= {other for hook in kept for other in self.running.catalog.hook(hook).runs_with}
        return {hook: install for hook, install in own.items() if hook in kept}

    def hooks_on_output(self) -> Hooks:
        """The built-in hooks by which the other handlers change this output."""
        hooks: Hooks = {}
        for hook in sorted(self.running.catalog.hooks.values(), key=lambda hook: hook.order):
            if hook.masks_secrets and self.having(hook.name):
                hooks[hook.name] = None
            elif hook.sees_failed_commands and (install := self._runner_of(hook.name)):
                hooks[hook.name] = install
        return hooks

    def commands(self) -> list[Definition]:
        event = self._event
        paths = self.running.commands_for(event.name)
        if event.failed_command or not paths:
            return []
        from ccsetup.engine.dispatch.command_hooks.selection import matching

        elsewhere = [path for each in self._working for path in self._commands_left_to(each)]
        return matching(paths, elsewhere, event)

    def _commands_left_to(self, other: Install) -> list[str]:
        shared = [hook for hook in self.running.custom if hook in other.custom]
        laxer = [
            hook for hook in shared if not other_installs.is_as_strict(other, self.running, hook)
        ]
        laxer_paths = [other.custom[hook] for hook in laxer]
        return [path for path in other.commands_for(self._event.name) if path not in laxer_paths]

    def _find_started(self) -> None:
        event = self._event
        is_started = is_started_in(event.project_dir, os.path.dirname(self._claude_dir))
        levels = ((self._project if is_started else None, PROJECT), (self._user, USER))
        for install, source in levels:
            if (
                install
                and self._is_wired(install)
                and other_installs.is_loaded(install, source, event)
            ):
                self.started.append(install)
        for install in self.started:
            if not other_installs.works(install, event):
                break  # The user level leaves its hooks to a project's handler, even a broken one.
            self._working.append(install)

    def _runner_of(self, hook: str) -> Install | None:
        event = self._event
        for install in self._working:
            if hook in install.hooks_for(event.name, event.tool_name):
                return install
        return None

    def _is_left(self, hook: str) -> bool:
        """Whether another install can be left to run this hook."""
        runner = self._runner_of(hook)
        if runner is None:
            return False
        if hook in self.running.standard.required and other_installs.has_failed(hook, self._event):
            return False
        if other_installs.may_relent(runner, self.running, hook, self._event):
            return False
        return other_installs.is_as_strict(runner, self.running, hook)

    def _sets_the_trap(self, hook: str) -> bool:
        is_start = self._event.name == "SessionStart"
        return is_start and self.running.catalog.hook(hook).sees_failed_commands


def _readable_install(claude_dir: str) -> Install | None:
    try:
        return other_install(claude_dir, os.devnull)
    except Exception:  # However it is broken, that must not stop the plugin.
        return None


def _claude_dirs_up_from(folder: str) -> list[str]:
    """Those whose settings may be loaded, up to the repository's root. Not the user's own."""
    found = []
    while folder != os.path.dirname(folder):
        found.append(os.path.join(folder, ".claude"))
        if os.path.exists(os.path.join(folder, ".git")):
            return found
        folder = os.path.dirname(folder)
    return found[:1]
