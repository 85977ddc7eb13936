"""Tells which files are work, and which a tool would make again."""

from __future__ import annotations

import os

from ccsetup.engine.losses.limits import MOST_FILES
from ccsetup.engine.losses.loss import PastLimits
from ccsetup.engine.system.disk import entries_of, is_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ccsetup.engine.losses.checkout import Checkout

_MADE_BY_TOOLS = {
    *("node_modules", "bower_components", ".pnpm-store", ".next", ".nuxt", ".svelte-kit"),
    *(".turbo", ".parcel-cache", ".vite", ".angular", ".docusaurus", ".nyc_output", ".cache"),
    *("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", "htmlcov"),
    *(".venv", ".tox", ".nox", ".eggs", "_build", ".build", ".gradle", ".dart_tool"),
    *("DerivedData", "CMakeFiles", ".zig-cache", "zig-out", "dist-newstyle"),
}
_OUTPUT = {
    *("build", "dist", "target", "coverage", "venv", "Pods", "out", "bin", "obj", "vendor", "deps"),
    *("site", "_site", "cache", "generated"),
}
_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt")
BY_PRODUCTS = (".pyc", ".pyo", ".o", ".class", ".tsbuildinfo", ".DS_Store", ".eslintcache")


def is_made_by_tools(name: str) -> bool:
    return name in _MADE_BY_TOOLS or name.endswith(".egg-info")


def is_output(folder: str) -> bool:
    """Whether a tool would make this folder again. Ask only about one that git ignores."""
    name = os.path.basename(folder)
    has_mark = any(os.path.exists(os.path.join(folder, mark)) for mark in _MARKS)
    return is_made_by_tools(name) or name in _OUTPUT or has_mark


class Work:
    """Paths are relative to the checkout's root, which is itself the empty path."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._is_output = {"": False}
        self.left_out: list[str] = []  # The output and the empty folders that `under` came upon.

    def under(self, paths: Iterable[str], but: Iterable[str] = ()) -> list[str]:
        """The files and links at or below `paths` that are work."""
        spared = set(but)
        found = set()
        waiting = [path.rstrip("/") for path in paths]
        while waiting:
            self._checkout.clock.check()
            path = waiting.pop()
            full = self._checkout.path(path)
            if self._is_in_output(path if is_folder(full) else path.rpartition("/")[0]):
                self.left_out.append(path)
            elif is_folder(full) and path != ".git":
                inside = [f"{path}/{entry.name}".removeprefix("/") for entry in entries_of(full)]
                waiting += inside
                self.left_out += [] if inside else [path]
            elif (os.path.isfile(full) or os.path.islink(full)) and not path.endswith(BY_PRODUCTS):
                found.update({path} - spared - {".git"})
            if len(found) > MOST_FILES:
                raise PastLimits(f"it takes in more than {MOST_FILES:,} files")
        return sorted(found)

    def _is_in_output(self, folder: str) -> bool:
        if folder not in self._is_output:
            is_inside = self._is_in_output(folder.rpartition("/")[0])
            self._is_output[folder] = is_inside or self._is_ignored_output(folder)
        return self._is_output[folder]

    def _is_ignored_output(self, folder: str) -> bool:
        path = self._checkout.path(folder)
        if not is_output(path):
            return False
        if not os.path.exists(self._checkout.path(".git")):
            return is_made_by_tools(os.path.basename(folder))
        unignored = ("--cached", "--others", "--exclude-standard", "--", f":(literal){path}")
        return all(name.endswith(BY_PRODUCTS) for name in self._checkout.files(*unignored))
