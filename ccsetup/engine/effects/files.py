"""Tells whether a path is protected, by any of the names that lead to it."""

from __future__ import annotations

import os

from ccsetup.engine.effects.project import Folder, Project
from ccsetup.engine.system.disk import entries_of, is_within, relative
from ccsetup.engine.system.gitignore import IgnorePatterns
from ccsetup.engine.system.paths import flavour_at
from ccsetup.engine.toolchain.lock_files import LOCK_FILES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.api import Event

WILDCARDS = "*?["


class Protected:
    def __init__(self, root: str, path: str, pattern: str, is_folder: bool) -> None:
        self.root = root  # Of its checkout.
        self.path = path  # From there.
        self.is_folder = is_folder
        self.pattern = pattern
        commands = LOCK_FILES.get(os.path.basename(path))
        self.own_command = commands.write if commands else None


class ProtectedFiles:
    def __init__(self, event: Event, lists: list[list[str]], root: str = "") -> None:
        self.flavour = flavour_at(event.cwd)
        self._project = Folder(root) if root else Project(event.project_dir)
        self._levels = [IgnorePatterns(map(self._folded, lines)) for lines in lists]
        self._lines = {self._folded(line): line for lines in lists for line in lines}
        self._links: dict[str, dict[str, str]] = {}  # For each root.

    def written(self, cwd: str, name: str) -> Protected | None:
        """For a change to a file's content, which goes through a link."""
        path = self.flavour.join(cwd, name)
        if not self.is_reachable(path):
            return None
        return self.entry(path) or self._by_real_path(os.path.realpath(path), os.path.isdir(path))

    def entry(self, path: str, is_folder: bool = False) -> Protected | None:
        """For the removal or replacement of a name, which leaves what a link leads to."""
        is_folder = is_folder or os.path.isdir(path)
        if ".." not in path and (found := self._by_name(os.path.normpath(path), is_folder)):
            return found
        return self._by_real_path(located(path), is_folder)

    def is_reachable(self, path: str) -> bool:
        return "\0" not in path and self.flavour.is_on_this_machine(path)

    def is_named(self, folder_name: str) -> bool:
        """Whether a pattern spells out this folder's name."""
        return any(self._folded(folder_name) in line.split("/") for line in self._lines)

    def _by_real_path(self, path: str, is_folder: bool) -> Protected | None:
        if found := self._by_name(path, is_folder):
            return found
        root = self._project.root_for(path) or self._project.root
        for link, target in self._links_in(root).items():
            other_name = link + path[len(target) :]
            if is_within(path, target) and (found := self._by_name(other_name, is_folder)):
                return found
        return None

    def _by_name(self, path: str, is_folder: bool) -> Protected | None:
        root = self._project.root_for(path)
        if root is None or is_within(root, path):
            return None
        name = relative(path, root)
        for patterns in self._levels:
            if line := patterns.matching_line(self._folded(name), is_folder):
                return Protected(root, name, self._lines[line], is_folder)
        return None

    def _links_in(self, root: str) -> dict[str, str]:
        """The links at the places that the patterns spell out, each with what it leads to."""
        if root not in self._links:
            present = {self._folded(entry.name) for entry in entries_of(root)}
            lines = [line for folded, line in self._lines.items() if _starts_in(present, folded)]
            starts = {_spelled_out(root, line) for line in lines}
            links = [link for start in starts for link in _links_at(start)]
            self._links[root] = {link: os.path.realpath(link) for link in links}
        return self._links[root]

    def _folded(self, text: str) -> str:
        return text.lower() if self.flavour.ignores_case else text


def located(path: str) -> str:
    """With the links among its folders followed. A last name is followed only before a slash."""
    folder, last = os.path.split(path)
    if last in ("", ".", ".."):
        return os.path.realpath(path)
    return os.path.join(os.path.realpath(folder), last)


def _starts_in(names: set[str], pattern: str) -> bool:
    first = pattern.lstrip("/").partition("/")[0]
    return first in names or any(mark in first for mark in WILDCARDS)


def _spelled_out(root: str, pattern: str) -> str:
    """The path that a pattern names before its first wildcard."""
    path = root
    for name in filter(None, pattern.split("/")):
        if any(mark in name for mark in WILDCARDS):
            break
        path = os.path.join(path, name)
    return path


def _links_at(path: str) -> list[str]:
    """`path` if a link is on the way to it, and the links right inside it."""
    links = []
    try:
        if os.path.realpath(path) != path:
            links.append(path)
        with os.scandir(path) as entries:
            links += [entry.path for entry in entries if entry.is_symlink()]
    except (OSError, ValueError):
        pass  # It is no folder.
    return links
