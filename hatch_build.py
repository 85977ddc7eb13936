"""Puts the template, with its git history, into the sdist and the wheel."""

import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root, included = Path(self.root), build_data["force_include"]
        self._scratch = tempfile.TemporaryDirectory()
        if not (root / "ccsetup/_bundle").exists():  # An sdist has it already.
            sys.path.insert(0, self.root)  # A build does not have the package on its path.
            import_module("ccsetup.templates.packing").pack(root, Path(self._scratch.name))
            included[self._scratch.name] = "ccsetup/_bundle"
        if self.target_name == "wheel":
            hooks = root / "template/.claude/hooks/ccsetup"
            for path in (hooks / "catalog.json", *hooks.glob("*.py")):
                included[str(path)] = f"ccsetup/_scripts/{path.name}"
