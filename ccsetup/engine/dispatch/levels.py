"""Makes a project's install and the user's act as one.

Claude Code runs both handlers at once, and the last reply wins. So where the project is wired for
an event, the user-level handler stays silent, and the project's also runs the user's other hooks.
Command hooks stay with their own level's handler, which is wired for their timeouts, except where
they may replace a tool's output.
"""

from __future__ import annotations

import os

from ccsetup.engine.config.install import OURS, Install, added_up, is_started_in, is_wired
from ccsetup.engine.system import fast, state
from ccsetup.engine.system.folders import is_same, user_claude_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.api.event import Event
    from ccsetup.engine.config.catalog import Hook
    from ccsetup.engine.dispatch.command_hooks.definition import Definition

    # Each hook to run, and whose copy of it. None stands for the running install's script,
    # although the hook is not on there.
    Hooks = dict[str, Install | None]

# Where the running install is. Failed commands' traps hold these words.
PROJECT = "project"
PERSONAL = "personal"  # The project's, started by the personal wiring.
USER = "user"
PLUGIN = "plugin"

_SHARE_FOR_WAITING = 0.3


class Levels:
    def __init__(self, claude_dir: str, user_level: bool, event: Event) -> None:
        self.running = Install(claude_dir)  # The install that Claude Code started.
        self._user_level = user_level
        self._event = event
        other_dir = project_claude_dir(event.project_dir) if user_level else user_claude_dir()
        self._root = os.path.dirname(other_dir)  # Of the project, for the user level.
        if user_level and not _has_install(other_dir):
            other_dir = state.kept_install(event.session_id) or other_dir
        self._other = other_install(other_dir, claude_dir)
        self._project_replies = False  # Known once `hooks` has been called.

    def having(self, hook: str) -> list[Install]:
        """The installs where `hook` is on, the running one first."""
        return [each for each in (self.running, self._other) if each and each.is_on(hook)]

    def hooks(self) -> Hooks:
        if self._other and self._user_level:
            return self._hooks_beside_project(self._other)
        if self._may_be_awaited():
            from ccsetup.engine.dispatch.presence import announce

            announce(self._event)
        if self._other and self._is_wired(self._other):
            return {**self._hooks_of(self._other), **self._hooks_of(self.running)}
        return self._hooks_of(self.running)

    def _may_be_awaited(self) -> bool:
        """Whether the user level, or a plugin, may look for this handler's mark."""
        if self._user_level or self._event.failed_command:
            return False
        return self._other is not None or self._event.name == "SessionStart"

    def commands(self) -> list[Definition]:
        """The command hooks to run. Call `hooks` first."""
        event = self._event
        if event.failed_command:
            return []
        paths = self.running.commands_for(event.name)
        elsewhere = []
        if self._other and self._project_replies:
            if _runs_users_commands(event, project=self._other, user=self.running):
                return []
            elsewhere = self._other.commands_for(event.name)
        elif self._other and not self._user_level:
            is_ours = _runs_users_commands(event, project=self.running, user=self._other)
            if is_ours and self._is_wired(self._other):
                paths += self._other.commands_for(event.name)
        if not paths:
            return []
        from ccsetup.engine.dispatch.command_hooks.selection import matching

        return matching(paths, elsewhere, event)

    def redaction(self) -> dict[str, Any]:
        """The masking hook's options at all levels, the stricter side of each."""
        name = self.running.catalog.masking_hook.name
        installs = self.having(name)
        levels = [each.tuning.values[name] for each in installs or [self.running]]
        first, last = levels[0], levels[-1]
        patterns = [pattern for level in levels for pattern in level["patterns"]]
        return {
            "enabled": bool(installs),
            "patterns": list(dict.fromkeys(patterns)),
            "allow": [pattern for pattern in first["allow"] if pattern in last["allow"]],
            # A path must match both lists. An install from before this option has none.
            "skip-paths": first.get("skip-paths", []),
            "other-skip-paths": last.get("skip-paths", []),
            "failed-commands": any(level["failed-commands"] for level in levels),
        }

    def added_up(self, hook: Hook) -> dict[str, Any]:
        """The hook's options of all levels together."""
        installs = [each for each in self.having(hook.name) if hook.name in each.chosen]
        return added_up(hook, installs, unloaded=self._other if self._user_level else None)

    def _hooks_beside_project(self, project: Install) -> Hooks:
        event = self._event
        self._project_replies = self._will_reply(project)
        if self._project_replies:
            return {}
        # Claude Code has not loaded the project's hooks. Their code is not ours to run then,
        # but the project's choice of redaction holds.
        hooks = self._hooks_of(self.running)
        masking = self.running.catalog.masking_hook
        if project.is_on(masking.name) and masking.handles(event.name, event.tool_name):
            hooks.setdefault(masking.name, None)
        return hooks

    def _will_reply(self, project: Install) -> bool:
        event = self._event
        if event.failed_command or not self._is_wired(project):
            return False
        if not is_started_in(event.project_dir, self._root):
            return False
        from ccsetup.engine.dispatch.presence import is_loaded

        return is_loaded(project, event, self.timeout() * _SHARE_FOR_WAITING)

    def timeout(self) -> float:
        """For all but command hooks. The user may have shortened it in the settings."""
        running = self.running
        return self.within_wiring(running.catalog.timeout(self._event.name, running.chosen))

    def within_wiring(self, usual: float) -> float:
        """`usual`, or the running handler's timeout if that is shorter."""
        try:
            settings = fast.read_json(os.path.join(self.running.claude_dir, "settings.json"))
            groups = settings["hooks"][self._event.name]
            handlers = [handler for group in groups for handler in group.get("hooks", [])]
            ours = [each for each in handlers if OURS in each.get("command", "")]
            return float(min(usual, *(each.get("timeout") or usual for each in ours)))
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return usual

    def _hooks_of(self, install: Install) -> Hooks:
        hooks = install.hooks_for(self._event.name, self._event.tool_name)
        return {hook: install for hook in hooks if not install.is_command(hook)}

    def _is_wired(self, install: Install) -> bool:
        return is_wired(install.claude_dir, self._event.name, self._event.tool_name)


def _runs_users_commands(event: Event, project: Install, user: Install) -> bool:
    """Format 1 has none. A user level of format 2 leaves them to no project of another format."""
    is_understood = user.catalog.format > 2 or project.catalog.format == 2
    return event.name == "PostToolUse" and project.catalog.format >= 2 and is_understood


def project_claude_dir(folder: str) -> str:
    """The nearest `.claude` with an install, up to the repository's root."""
    while True:
        claude_dir = os.path.join(folder, ".claude")
        parent = os.path.dirname(folder)
        is_root = parent == folder or os.path.exists(os.path.join(folder, ".git"))
        if is_root or _has_install(claude_dir):
            return claude_dir
        folder = parent


def other_install(claude_dir: str, running_dir: str) -> Install | None:
    if not _has_install(claude_dir) or is_same(claude_dir, running_dir):
        return None
    try:
        return Install(claude_dir)
    except (OSError, ValueError, LookupError):
        return None  # Its own handler reports that it is broken.


def _has_install(claude_dir: str) -> bool:
    """A branch switch can leave the folder behind, with ignored files in it."""
    return os.path.isfile(os.path.join(claude_dir, "hooks", "ccsetup", "installed.json"))
