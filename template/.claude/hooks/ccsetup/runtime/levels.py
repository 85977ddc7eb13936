"""Makes a project's install and the user's act as one.

Claude Code runs both handlers at once, and the last reply wins. So where the project is wired for
an event, the user-level handler stays silent, and the project's also runs the user's other hooks.
"""

from __future__ import annotations

import os

from runtime.install import Install, is_wired

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from runtime.event import Event


def user_claude_dir() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")


class Levels:
    def __init__(self, claude_dir: str, user_level: bool, event: Event) -> None:
        self.own = Install(claude_dir)
        self._user_level = user_level
        self._event = event
        other_dir = _project_claude_dir(event.project_dir) if user_level else user_claude_dir()
        self._other = _other_install(other_dir, claude_dir)

    def hooks(self) -> dict[str, Install | None]:
        """Each hook to run, and whose copy of it. None stands for the runtime's own redaction."""
        name, tool, other = self._event.name, self._event.tool_name, self._other
        hooks: dict[str, Install | None] = dict.fromkeys(self.own.hooks_for(name, tool), self.own)
        if other is None:
            return hooks
        if not self._user_level:
            if is_wired(other.claude_dir, name, tool):
                return {**dict.fromkeys(other.hooks_for(name, tool), other), **hooks}
            return hooks
        loaded = _same(os.path.dirname(other.claude_dir), self._event.project_dir)
        if loaded and is_wired(other.claude_dir, name, tool) and not self._event.failed_command:
            return {}
        # Started in a subfolder, Claude Code does not load the project's hooks. Their code is not
        # ours to run then, but the project's choice of redaction holds.
        if other.is_on("redact") and self.own.catalog.hook("redact").handles(name, tool):
            hooks.setdefault("redact", None)
        return hooks

    def redaction(self) -> dict[str, Any]:
        """The `redact` options of both levels, the stricter side of each."""
        installs = [each for each in (self.own, self._other) if each and each.is_on("redact")]
        levels = [install.tuning.values["redact"] for install in installs or [self.own]]
        return {
            "enabled": bool(installs),
            "patterns": list({text: None for level in levels for text in level["patterns"]}),
            "allow": [text for text in levels[0]["allow"] if text in levels[-1]["allow"]],
            "failed-commands": any(level["failed-commands"] for level in levels),
        }


def _project_claude_dir(folder: str) -> str:
    """The nearest `.claude` with an install, up to the repository's root."""
    while True:
        claude_dir, parent = os.path.join(folder, ".claude"), os.path.dirname(folder)
        found = os.path.isdir(f"{claude_dir}/hooks/ccsetup") or os.path.exists(f"{folder}/.git")
        if found or parent == folder:
            return claude_dir
        folder = parent


def _other_install(claude_dir: str, own_dir: str) -> Install | None:
    try:
        present = os.path.isdir(f"{claude_dir}/hooks/ccsetup") and not _same(claude_dir, own_dir)
        return Install(claude_dir) if present else None
    except (OSError, ValueError, LookupError):
        return None  # Its own handler reports that it is broken.


def _same(one: str, other: str) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)
