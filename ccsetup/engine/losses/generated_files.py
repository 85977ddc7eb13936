"""Tells which files are work, and which a tool would make again."""

from __future__ import annotations

import os

from ccsetup.engine.losses.limits import MOST_FILES
from ccsetup.engine.losses.loss import PastLimits
from ccsetup.engine.system.disk import entries_of, is_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from ccsetup.engine.losses.checkout import Checkout

_MADE_BY_TOOLS = {
    *("node_modules", "bower_components", ".pnpm-store", ".next", ".nuxt", ".svelte-kit"),
    *(".turbo", ".parcel-cache", ".vite", ".angular", ".docusaurus", ".nyc_output", ".cache"),
    *("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", "htmlcov"),
    *(".venv", ".tox", ".nox", ".eggs", "_build", ".build", ".gradle", ".dart_tool"),
    *("DerivedData", "CMakeFiles", ".zig-cache", "zig-out", "dist-newstyle"),
}
# Output if git ignores them, or if they stand where a build puts them.
_USUAL_OUTPUT = {"build", "dist", "target", "coverage", "venv", "Pods"}
# Output only if git ignores them.
_POSSIBLE_OUTPUT = {"out", "bin", "obj", "vendor", "deps", "site", "_site", "cache", "generated"}
_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "pom.xml", "CMakeLists.txt")
_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt")
_BY_PRODUCTS = (".pyc", ".pyo", ".o", ".class", ".tsbuildinfo", ".DS_Store", ".eslintcache")


def is_made_by_tools(name: str) -> bool:
    return name in _MADE_BY_TOOLS or name.endswith(".egg-info")


class Work:
    """Paths are relative to the checkout's root, which is itself the empty path."""

    def __init__(self, checkout: Checkout, tracked: Iterable[str] = ()) -> None:
        """A folder that holds one of the `tracked` files is never taken for output."""
        self._checkout = checkout
        self._rebuildable = {"": False}
        for folder in {path.rpartition("/")[0] for path in tracked}:
            while folder not in self._rebuildable:
                self._rebuildable[folder] = False
                folder = folder.rpartition("/")[0]

    def under(self, paths: Iterable[str], but: Iterable[str] = ()) -> list[str]:
        """The files, links and empty folders at or below `paths` that are work."""
        spared = set(but)
        found = set()
        for path in paths:
            for each in self._walk(path.rstrip("/")):
                if each not in spared:
                    found.add(each)
                if len(found) > MOST_FILES:
                    raise PastLimits(f"it takes in more than {MOST_FILES:,} files")
        if all(is_folder(self._checkout.path(path)) for path in found):
            return []  # Empty folders alone are no loss.
        return sorted(found)

    def _walk(self, path: str) -> Iterator[str]:
        self._checkout.clock.check()
        full = self._checkout.path(path)
        if is_folder(full):
            yield from self._walk_folder(path)
        elif (os.path.isfile(full) or os.path.islink(full)) and self._is_work(path):
            yield path

    def _walk_folder(self, top: str) -> Iterator[str]:
        folders = [top]
        while folders:
            self._checkout.clock.check()
            folder = folders.pop()
            if folder == ".git" or self._is_rebuildable(folder):
                continue
            entries = entries_of(self._checkout.path(folder))
            if folder and not entries:
                yield folder
            for entry in entries:
                path = f"{folder}/{entry.name}".removeprefix("/")
                if entry.is_dir(follow_symlinks=False):
                    folders.append(path)
                elif _may_be_work(entry) and path != ".git":
                    yield path

    def _is_work(self, path: str) -> bool:
        return not path.endswith(_BY_PRODUCTS) and not self._is_rebuildable(path.rpartition("/")[0])

    def _is_rebuildable(self, folder: str) -> bool:
        if folder not in self._rebuildable:
            parent = folder.rpartition("/")[0]
            self._rebuildable[folder] = self._is_rebuildable(parent) or self._is_output(folder)
        return self._rebuildable[folder]

    def _is_output(self, folder: str) -> bool:
        parent, _, name = folder.rpartition("/")
        if is_made_by_tools(name) or self._holds(folder, _MARKS):
            return True
        if name not in _USUAL_OUTPUT and name not in _POSSIBLE_OUTPUT:
            return False
        path = self._checkout.path(folder)
        if self._checkout.attempt("check-ignore", "--quiet", "--", path) is not None:
            return True
        is_in_place = not parent or self._holds(parent, _MANIFESTS)
        return name in _USUAL_OUTPUT and is_in_place and not self._has_tracked_files(path)

    def _has_tracked_files(self, path: str) -> bool:
        return bool(self._checkout.attempt("ls-files", "--", f":(literal){path}"))

    def _holds(self, folder: str, names: tuple[str, ...]) -> bool:
        path = self._checkout.path(folder)
        return any(os.path.exists(os.path.join(path, name)) for name in names)


def _may_be_work(entry: os.DirEntry[str]) -> bool:
    """A socket or a pipe is none."""
    return (entry.is_symlink() or entry.is_file()) and not entry.name.endswith(_BY_PRODUCTS)
