"""Makes a project's install and the user's act as one.

Claude Code runs both handlers at once, and the last reply wins. So where the project is wired for
an event, the user-level handler stays silent, and the project's also runs the user's other hooks.
Command hooks stay with their own level's handler, which is wired for their timeouts, except where
they may replace a tool's output.
"""

from __future__ import annotations

import os

from runtime import fast
from runtime.install import OURS, Install, is_wired

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from runtime.commands.definition import Definition
    from runtime.event import Event

    # Each hook to run, and whose copy of it. None stands for the runtime's own redaction.
    Hooks = dict[str, Install | None]

_SHARE_FOR_WAITING = 0.3


def user_claude_dir() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")


class Levels:
    def __init__(self, claude_dir: str, user_level: bool, event: Event) -> None:
        self.running = Install(claude_dir)  # The install that Claude Code started.
        self._user_level = user_level
        self._event = event
        other_dir = _project_claude_dir(event.project_dir) if user_level else user_claude_dir()
        self._other = _other_install(other_dir, claude_dir)
        self._project_replies = False  # Known once `hooks` has been called.

    def hooks(self) -> Hooks:
        if self._other is None:
            return self._hooks_of(self.running)
        if self._user_level:
            return self._hooks_beside_project(self._other)
        if not self._event.failed_command:
            from runtime.presence import announce

            announce(self._event)
        if self._is_wired(self._other):
            return {**self._hooks_of(self._other), **self._hooks_of(self.running)}
        return self._hooks_of(self.running)

    def commands(self) -> list[Definition]:
        """The command hooks to run. Call `hooks` first."""
        event = self._event
        if event.failed_command:
            return []
        paths = self.running.commands_for(event.name)
        elsewhere = []
        if self._other and self._project_replies:
            if self._runs_users_commands(self._other):
                return []
            elsewhere = self._other.commands_for(event.name)
        elif self._other and not self._user_level and self._runs_users_commands(self.running):
            paths += self._other.commands_for(event.name) if self._is_wired(self._other) else []
        if not paths:
            return []
        from runtime.commands.choosing import matching

        return matching(paths, elsewhere, event)

    def _runs_users_commands(self, project: Install) -> bool:
        if self._event.name != "PostToolUse":
            return False
        return os.path.exists(os.path.join(project.folder, "runtime", "commands", "running.py"))

    def redaction(self) -> dict[str, Any]:
        """The `redact` options of both levels, the stricter side of each."""
        installs = [each for each in (self.running, self._other) if each and each.is_on("redact")]
        redacting = installs or [self.running]
        first = redacting[0].tuning.values["redact"]
        second = redacting[-1].tuning.values["redact"]
        return {
            "enabled": bool(installs),
            "patterns": list(dict.fromkeys(first["patterns"] + second["patterns"])),
            "allow": [pattern for pattern in first["allow"] if pattern in second["allow"]],
            # A path must match both lists. An install from before this option has none.
            "skip-paths": first.get("skip-paths", []),
            "other-skip-paths": second.get("skip-paths", []),
            "failed-commands": first["failed-commands"] or second["failed-commands"],
        }

    def protection(self) -> dict[str, Any]:
        """The `protect` options of both levels together."""
        from runtime.protected_lists import added_up

        installs = [each for each in (self.running, self._other) if each and each.is_on("protect")]
        return added_up(installs)

    def _hooks_beside_project(self, project: Install) -> Hooks:
        event = self._event
        self._project_replies = self._will_reply(project)
        if self._project_replies:
            return {}
        # Claude Code has not loaded the project's hooks, as in a subfolder. Their code is not ours
        # to run then, but the project's choice of redaction holds.
        hooks = self._hooks_of(self.running)
        redact = self.running.catalog.hook("redact")
        if project.is_on("redact") and redact.handles(event.name, event.tool_name):
            hooks.setdefault("redact", None)
        return hooks

    def _will_reply(self, project: Install) -> bool:
        event = self._event
        is_at_root = _same(os.path.dirname(project.claude_dir), event.project_dir)
        if event.failed_command or not is_at_root or not self._is_wired(project):
            return False
        from runtime.presence import is_loaded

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


def _project_claude_dir(folder: str) -> str:
    """The nearest `.claude` with an install, up to the repository's root."""
    while True:
        claude_dir = os.path.join(folder, ".claude")
        parent = os.path.dirname(folder)
        is_root = parent == folder or os.path.exists(os.path.join(folder, ".git"))
        if is_root or _has_install(claude_dir):
            return claude_dir
        folder = parent


def _other_install(claude_dir: str, running_dir: str) -> Install | None:
    if not _has_install(claude_dir) or _same(claude_dir, running_dir):
        return None
    try:
        return Install(claude_dir)
    except (OSError, ValueError, LookupError):
        return None  # Its own handler reports that it is broken.


def _has_install(claude_dir: str) -> bool:
    return os.path.isdir(os.path.join(claude_dir, "hooks", "ccsetup"))


def _same(one: str, other: str) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)
