"""Reads paths as a given platform does, whichever platform this runs on."""

from __future__ import annotations

import os
import sys

from ccsetup.engine.system.fast import Regex

_LONGEST_PATH = 4096
_LONG_PATH_PREFIX = Regex(r"(?i)[\\/]{2}\?[\\/](UNC[\\/])?")
# How Git Bash, Cygwin and WSL spell a drive. Only WSL's spelling means one on Linux.
_MOUNTED_DRIVE = Regex(r"/(?:mnt/|cygdrive/)?([A-Za-z])(?:/|$)")
_SYSTEMS_THAT_IGNORE_CASE = ("win32", "darwin")
_WSL_DRIVE = Regex(r"/mnt/([a-z])(?:/|$)")


class Flavour:
    """What a platform makes of a path."""

    def __init__(self, *, is_windows: bool, ignores_case: bool) -> None:
        self.is_windows = is_windows
        self.ignores_case = ignores_case

    def join(self, cwd: str, path: str) -> str:
        """`path` as seen from `cwd`. Outside Windows `..` stays, since it may follow a link."""
        if self.is_windows:
            return _join_on_windows(_from_git_bash(cwd), _from_git_bash(path))
        if is_windows_path(path) or (is_windows_path(cwd) and not path.startswith("/")):
            return _join_on_windows(cwd, path)
        if path.startswith("/"):
            return path
        return f"{cwd.rstrip('/')}/{path}"

    def resolve(self, cwd: str, path: str) -> str:
        joined = self.join(cwd, path)
        if self.is_windows or is_windows_path(joined):
            return joined
        return "/" + "/".join(_without_dots(joined.split("/")))

    def parts(self, path: str) -> list[str]:
        """The names in an absolute path, equal for every spelling of it. A drive is the first."""
        path = self.resolve("/", path[:_LONGEST_PATH])
        if drive := _WSL_DRIVE.match(path):
            path = f"{drive[1]}:/{path[drive.end() :]}"
        if self.is_windows or is_windows_path(path):
            path = path.replace("\\", "/").lower()
        elif self.ignores_case:
            path = path.lower()
        return [name for name in path.split("/") if name]

    def is_on_this_machine(self, path: str) -> bool:
        """Whether the file system may be asked about `path`. Asking a share can take long."""
        if self.is_windows:
            return os.name == "nt" and not path.startswith("\\\\")
        return not is_windows_path(path)


LINUX = Flavour(is_windows=False, ignores_case=False)
MACOS = Flavour(is_windows=False, ignores_case=True)
WINDOWS = Flavour(is_windows=True, ignores_case=True)


def flavour_at(cwd: str) -> Flavour:
    """The flavour of the machine on which a command runs in `cwd`."""
    if sys.platform == "win32" or is_windows_path(cwd):
        return WINDOWS
    return MACOS if sys.platform == "darwin" else LINUX


def folded(path: str) -> str:
    """Equal for names that this machine's usual file system takes for the same."""
    return path.lower() if sys.platform in _SYSTEMS_THAT_IGNORE_CASE else path


def as_on_disk(cwd: str, word: str) -> str:
    """A path from a command line, as this machine's programs take it and as git lists it."""
    if sys.platform not in _SYSTEMS_THAT_IGNORE_CASE:
        return word
    if os.name == "nt":
        word = _from_git_bash(word).replace("\\", "/")
    spelled = ""
    for name in word.split("/"):
        spelled += _listed_name(os.path.join(cwd, spelled), name) + "/"
    return spelled.removesuffix("/")


def _listed_name(folder: str, name: str) -> str:
    try:
        names = os.listdir(folder)
    except OSError:
        return name
    if name in names or not os.path.lexists(os.path.join(folder, name)):
        return name
    return next((each for each in names if each.lower() == name.lower()), name)


def is_windows_path(path: str) -> bool:
    """Whether it starts with a drive or a network share."""
    return path.startswith("\\\\") or (path[:1].isalpha() and path[1:3] in (":", ":/", ":\\"))


def _join_on_windows(cwd: str, path: str) -> str:
    import ntpath

    if prefix := _LONG_PATH_PREFIX.match(path):
        start = "\\\\" if prefix[1] else ""
        path = start + path[prefix.end() :]
    if path.endswith(":") and is_windows_path(path):
        path += "\\"  # The drive's current folder cannot be known, and is its root at first.
    return ntpath.normpath(ntpath.join(cwd, path))


def _from_git_bash(path: str) -> str:
    if drive := _MOUNTED_DRIVE.match(path):
        return f"{drive[1].upper()}:/{path[drive.end() :]}"
    if path == "/tmp" or path.startswith("/tmp/"):
        return os.environ.get("TEMP", "C:/Windows/Temp") + path.removeprefix("/tmp")
    return path


def _without_dots(names: list[str]) -> list[str]:
    kept: list[str] = []
    for name in names:
        if name == "..":
            del kept[-1:]
        elif name not in ("", "."):
            kept.append(name)
    return kept
