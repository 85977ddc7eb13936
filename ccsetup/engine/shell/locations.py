"""Tells where a path lies: in the project, at home, in a temporary folder or elsewhere.

Paths are compared as lists of names (`Flavour.parts`), and may hold wildcards.
"""

from __future__ import annotations

import os

from ccsetup.engine.shell.expansion import UNKNOWN
from ccsetup.engine.system.folders import user_claude_dir
from ccsetup.engine.system.paths import flavour_at
from ccsetup.engine.system.repository import repository_root

_LONGEST_PATH = 4096
_LONGEST_NAME = 255
_ALL_NAMES = ("*", "**")
_FOLDERS_OF_HOMES = ("home", "users")
_TEMPORARY_FOLDERS = ("/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders")
_SYSTEM_FOLDERS = (
    "/bin /boot /etc /lib /lib64 /opt /sbin /srv /usr/bin /usr/lib /usr/local /var/lib C:/Windows "
    "/var/lib/postgresql/data /var/lib/mysql /var/lib/docker/volumes /data/db"
)


class Location:
    """A path that a command deletes."""

    def __init__(self, path: str, parts: list[str]) -> None:
        self.shown = path.replace(UNKNOWN, "...")
        self.parts = parts
        self.is_contents = bool(parts) and parts[-1] in _ALL_NAMES
        # Deleting all that is in a folder is as bad as deleting the folder.
        self.folder = parts[:-1] if self.is_contents else parts

    def covers(self, path: list[str]) -> bool:
        """Whether deleting this deletes `path`."""
        return len(self.folder) <= len(path) and all(map(_matches, self.folder, path))


class Places:
    """The folders that matter on the machine where a command runs."""

    def __init__(self, project_dir: str, cwd: str, reads_disk: bool) -> None:
        """Without `reads_disk`, the machine may be another, and only the names count."""
        self._flavour = flavour_at(cwd)
        self._reads_disk = reads_disk
        self._own_home = self._parts(os.path.expanduser("~"))
        self._home = self._own_home
        if not reads_disk:
            self._home = _home_above(self._parts(cwd)) or self._own_home
        roots = [self._parts(root) for root in self._roots(project_dir, cwd)]
        self._projects = [root for root in roots if not _is_within(self._home, root)]

    def locate(self, target: str, cwd: str, is_remote: bool = False) -> Location | None:
        """None if the command line does not say in which folder `target` is."""
        path = self._absolute(target, cwd)
        if path is None:
            return None
        if self._reads_disk and not is_remote:
            path = self._through_links(path, target)
        path = self._flavour.resolve("/", path)
        parts = self._flavour.parts(path)
        if _is_within(parts, self._own_home) and not _is_within(parts, self._home):
            parts = self._home + parts[len(self._own_home) :]  # ~ was spelled out as ours.
        return Location(path, parts)

    def covers_a_home(self, location: Location) -> bool:
        """The user's home, or any user's profile on a Windows drive."""
        folder = location.folder
        is_profile = _has_drive(folder) and _home_above(folder) == folder
        return is_profile or location.covers(self._home)

    def covers_a_remote_home(self, location: Location) -> bool:
        folder = location.folder
        is_named_as_one = folder == ["home"] or _home_above(folder) == folder
        return is_named_as_one or location.covers(self._home)

    def covers_a_system_folder(self, location: Location) -> bool:
        return any(location.covers(self._flavour.parts(each)) for each in _SYSTEM_FOLDERS.split())

    def covers_the_project(self, location: Location) -> bool:
        return any(location.covers(project) for project in self._projects)

    def covers_the_history(self, location: Location) -> bool:
        return any(
            location.covers([*project, ".git", name])
            for project in self._projects
            for name in ("objects", "refs")
        )

    def is_outside(self, location: Location) -> bool:
        if any(_is_within(location.parts, project) for project in self._projects):
            return False
        is_at_home = _is_within(location.parts, self._home)
        is_deep = len(location.folder) > len(self._home) + 1
        if is_at_home and is_deep and not self._projects:  # The session was started at home.
            return False
        if any(_is_inside(location.folder, self._parts(each)) for each in self._disposable()):
            return False
        return not self._is_temporary(location.parts[:-1], is_at_home)

    def is_visible_at_home(self, location: Location) -> bool:
        """Whether it is below the home folder, and in no hidden folder there."""
        folders = location.parts[len(self._home) : -1]
        is_hidden = any(name.startswith(".") for name in folders)
        return _is_inside(location.parts, self._home) and not is_hidden

    def _disposable(self) -> list[str]:
        """Folders whose entries can be made again: the caches, and Claude Code's lists of work."""
        home = "/" + "/".join(self._home) if not self._reads_disk else os.path.expanduser("~")
        caches = [f"{home}/.cache", f"{home}/Library/Caches", os.environ.get("XDG_CACHE_HOME")]
        own = [f"{home}/.claude", user_claude_dir()]
        return [*filter(None, caches), *(f"{a}/{b}" for a in own for b in ("teams", "tasks"))]

    def is_scratch(self, path: str) -> bool:
        """Whether `path` is in a temporary folder, and neither in the project nor above it."""
        parts = self._parts(path)
        if any(_is_within(parts, root) or _is_within(root, parts) for root in self._projects):
            return False
        return self._is_temporary(parts, is_at_home=_is_within(parts, self._home))

    def _is_temporary(self, folder: list[str], is_at_home: bool) -> bool:
        for temporary in self._temporary_folders():
            # Home itself may lie in the temporary folder, as it does in some sandboxes.
            is_scratch = not is_at_home or _is_within(temporary, self._home)
            if is_scratch and _is_within(folder, temporary):
                return True
        return False

    def _absolute(self, target: str, cwd: str) -> str | None:
        known, unknown, rest = target[:_LONGEST_PATH].partition(UNKNOWN)
        if not known or ".." in rest:
            return None
        if unknown:  # Something in that folder, though not which.
            known = known[: max(known.rfind("/"), known.rfind("\\")) + 1]
        path = self._flavour.join(cwd, known)
        if UNKNOWN in path:
            return None
        return self._flavour.join(path, UNKNOWN) if unknown else path

    def _through_links(self, path: str, target: str) -> str:
        if not self._flavour.is_on_this_machine(path):
            return path
        folder, name = os.path.split(path)
        if name in ("", ".", "..") or (target.endswith("/") and name != UNKNOWN):
            return os.path.realpath(path)
        return os.path.join(os.path.realpath(folder), name)  # A link is removed, not followed.

    def _parts(self, folder: str) -> list[str]:
        folder = self._flavour.resolve("/", folder)
        if self._reads_disk and self._flavour.is_on_this_machine(folder):
            folder = os.path.realpath(folder)
        return self._flavour.parts(folder)

    def _roots(self, project_dir: str, cwd: str) -> list[str]:
        roots = [project_dir]
        if not self._reads_disk:
            return roots
        repository = repository_root(project_dir)
        if repository and repository != project_dir:
            roots.append(repository)
        # Claude may have moved to a worktree, whose `.git` is a file.
        current = repository_root(cwd)
        if current and os.path.isfile(os.path.join(current, ".git")):
            roots.append(current)
        return roots

    def _temporary_folders(self) -> list[list[str]]:
        folders = [*_TEMPORARY_FOLDERS]
        folders += filter(None, map(os.environ.get, ("TMPDIR", "TEMP")))
        found = [self._parts(folder) for folder in folders]
        if _has_drive(self._home):
            found.append([*self._home, "appdata", "local", "temp"])
        return [parts for parts in found if parts]


def _has_drive(path: list[str]) -> bool:
    return bool(path) and path[0].endswith(":")


def _home_above(path: list[str]) -> list[str] | None:
    """The home folder that `path` is in, going by the names alone."""
    if path[:1] == ["root"]:
        return path[:1]
    at = 1 if _has_drive(path) else 0
    if len(path) > at + 1 and path[at].lower() in _FOLDERS_OF_HOMES:
        return path[: at + 2]
    return None


def _is_inside(parts: list[str], folder: list[str]) -> bool:
    return len(parts) > len(folder) and _is_within(parts, folder)


def _is_within(path: list[str], folder: list[str]) -> bool:
    return path[: len(folder)] == folder


def _matches(pattern: str, name: str) -> bool:
    if pattern == name or not any(char in pattern for char in "*?["):
        return pattern == name
    from fnmatch import fnmatchcase

    is_visible = pattern.startswith(".") or not name.startswith(".")
    return is_visible and fnmatchcase(name, pattern[:_LONGEST_NAME].replace("[^", "[!"))
