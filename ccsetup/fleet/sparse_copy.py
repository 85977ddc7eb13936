"""A copy of as much of a commit as planning reads, for where there is no working tree of it."""

import os
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from ccsetup.base import files, git
from ccsetup.base.files import File
from ccsetup.changes import cspell_words
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.toolchain.lock_files import LOCK_FILES
from ccsetup.repo.target import (
    ANSWERS,
    CUSTOM,
    OUR_FOLDERS,
    SECOND_ANSWERS,
    SETTINGS,
    TUNING,
    Target,
)

_OURS = (ANSWERS, SECOND_ANSWERS, SETTINGS, TUNING, *OUR_FOLDERS, CUSTOM)
# What tells of a repository's tools.
_CONFIGURATION = (
    *(".*", "*.toml", "*.cfg", "*.ini", "*.yml", "*.yaml", "*.config.*", "*file", "*.sh"),
    *("package.json", "biome.json*", "cspell.json*", "deno.json*", "go.mod", "_clang-format"),
    *("conftest.py", "noxfile.py", "tasks.py"),
)
_WORKSPACE_DEPTH = 3  # As in packages/web/package.json.
_REGULAR_MODES = ("100644", "100755")
_FOLDER_MODE = "040000"
_LINK_MODE = "120000"


class Outline:
    def __init__(self, checkout: Path, commit: str, folder: Path) -> None:
        self.commit = commit
        self.target = Target(folder.resolve())
        self._checkout = checkout
        self._copied: dict[str, File] = {}
        self._left_out: set[str] = set()
        modes = self._list(".", TUNING, cspell_words.FILE)
        links = [name for name in modes if modes[name] == _LINK_MODE and _leads_to_ours(name)]
        for name in links:
            self._copy_link(name)
        ours = tuple(map(self.stored_name, _OURS))
        if links:
            modes |= self._list(".", *ours)
        self._copy(ours, modes)

    def add_workspaces(self) -> None:
        """Only detection looks below the top folder."""
        modes = self._list("-r")
        self._copy((), {name: modes[name] for name in modes if name.count("/") < _WORKSPACE_DEPTH})

    def stored_name(self, name: str) -> str:
        """The path in the commit that `name` leads to, through any links."""
        root = self.target.root
        return Path(os.path.realpath(root / name)).relative_to(root).as_posix()

    def is_executable(self, name: str) -> bool:
        return name in self._copied and self._copied[name].executable

    def check_writable(self, name: str) -> None:
        """A plan that never saw a file must not replace it."""
        path = PurePosixPath(name)
        for each in map(str, (path, *path.parents)):
            if each in self._left_out:
                raise UserError(
                    f"{each} is a link that cannot be followed, or cannot be read here."
                )

    def _list(self, *words: str) -> dict[str, str]:
        """The mode of each entry that is no folder."""
        listing = git.output(self._checkout, "ls-tree", "-z", self.commit, *words, may_fetch=True)
        modes = {}
        for row in filter(None, os.fsdecode(listing).split("\0")):
            details, _, name = row.partition("\t")
            modes[name] = details.split()[0]
        return {name: mode for name, mode in modes.items() if mode != _FOLDER_MODE}

    def _copy_link(self, name: str) -> None:
        """As from .claude/skills to a folder that other agents share. None may lead outside."""
        words = ("cat-file", "blob", f"{self.commit}:./{name}")
        root, link = self.target.root, self.target.root / name
        text = git.run(self._checkout, *words, may_fetch=True)
        goal = Path(os.path.normpath(link.parent / text))
        if root in goal.parents and _is_in_the_tree(goal.relative_to(root).as_posix()):
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(goal)

    def _copy(self, paths: tuple[str, ...], modes: dict[str, str]) -> None:
        regular = [name for name in modes if _is_regular(name, modes[name])]
        locks = [name for name in regular if os.path.basename(name) in LOCK_FILES]
        wanted = [*paths, *(name for name in regular if _is_read(name) and name not in locks)]
        if wanted:
            read = git.read_tree(self._checkout, self.commit, *wanted, may_fetch=True)
            files.write_folder(self.target.root, read)
            self._copied |= read
        # Lock files are large, and only their names count.
        files.write_folder(self.target.root, dict.fromkeys(locks, File(b"")))
        self._left_out |= modes.keys() - self._copied.keys()


def _leads_to_ours(name: str) -> bool:
    return any(PurePosixPath(ours).is_relative_to(name) for ours in _OURS)


def _is_regular(name: str, mode: str) -> bool:
    return mode in _REGULAR_MODES and _is_in_the_tree(name)


def _is_in_the_tree(name: str) -> bool:
    return not {"..", ".git"} & set(name.lower().split("/"))


def _is_read(name: str) -> bool:
    base = os.path.basename(name)
    return any(fnmatchcase(base, pattern) for pattern in _CONFIGURATION)
