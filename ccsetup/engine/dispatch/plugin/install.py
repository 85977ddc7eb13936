"""The plugin as an install: its own scripts and standard, under a project's tuning."""

from __future__ import annotations

import os

from ccsetup.engine.config.install import Install
from ccsetup.engine.config.tuning import PERSONAL_FILE, SHARED_FILE, Tuning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SIGNS_OF_A_PROJECT = (SHARED_FILE, PERSONAL_FILE, "hooks/ccsetup", "hooks/custom")


class PluginInstall(Install):
    def __init__(self, root: str, project_claude_dir: str, is_confined: bool) -> None:
        """`is_confined` says that the repository may have no code run."""
        self._project_claude_dir = project_claude_dir
        self._is_confined = is_confined
        self.ignored: list[str] = []  # The repository's values that would run commands.
        super().__init__(root)

    def tuned(self, tuning: Tuning) -> Tuning:
        tuning.load_file(os.path.join(self.claude_dir, SHARED_FILE), f"the plugin's {SHARED_FILE}")
        tuning.screen = self._screened
        return tuning.load(self._project_claude_dir)

    def _screened(self, layer: Any, origin: str) -> Any:
        """A project's file also tunes hooks that only its own install has."""
        if not isinstance(layer, dict):
            return layer
        ours = [hook for hook in layer if hook in self.hooks]
        return {hook: self._screened_section(hook, layer[hook], origin) for hook in ours}

    def _screened_section(self, hook: str, section: Any, origin: str) -> Any:
        if not isinstance(section, dict):
            return section
        kept = dict(section)
        for name, option in self.catalog.hook(hook).options.items():
            if option.is_part_of_required and hook in self.standard.required:
                kept.pop(name, None)
        if not self._is_confined:
            return kept
        allowed = {name: self._without_commands(hook, name, value) for name, value in kept.items()}
        cut = [name for name, value in kept.items() if value and value != allowed[name]]
        self.ignored += [f"{hook}.{name} in {origin}" for name in cut]
        return {name: value for name, value in allowed.items() if value is not None}

    def _without_commands(self, hook: str, name: str, value: Any) -> Any:
        if hook in self.custom and name != "enabled":
            return None  # Nothing says what such a hook does with its options.
        option = self.catalog.hook(hook).options.get(name)
        return option.without_commands(value) if option else value


def tuned_claude_dir(folder: str) -> str:
    """The nearest `.claude` with anything of ours, up to the repository's root."""
    start = folder
    while True:
        claude_dir = os.path.join(folder, ".claude")
        parent = os.path.dirname(folder)
        if os.path.exists(os.path.join(folder, ".git")):
            return claude_dir
        if parent == folder or folder == os.path.expanduser("~"):
            return os.path.join(start, ".claude")
        if any(os.path.exists(os.path.join(claude_dir, sign)) for sign in _SIGNS_OF_A_PROJECT):
            return claude_dir
        folder = parent
