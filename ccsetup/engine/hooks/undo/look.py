"""Lists what one checkout holds that git could not give back. It copies nothing."""

from __future__ import annotations

import os

from ccsetup.engine.hooks.undo.disk import survey, version_of
from ccsetup.engine.hooks.undo.records import BRANCHES, Entry
from ccsetup.engine.hooks.undo.repository import SUBMODULE_MODE, Clock, Git, markers_in
from ccsetup.engine.losses import limits
from ccsetup.engine.losses.generated_files import BY_PRODUCTS, is_made_by_tools, is_output
from ccsetup.engine.system.disk import entries_of, is_folder
from ccsetup.engine.system.repository import git_folder, is_linked, shared_git_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

SMALL_FOLDER = 200  # The most files of an ignored folder that is held.
SMALL_PROJECT = 1000  # The same, of a project outside git.
# Rewritten by most runs of a program, and so no reason for a save if git ignores them.
_VOLATILE = (*BY_PRODUCTS, ".log", ".pid", ".coverage", "coverage.xml")
_STATUS = (
    *("status", "--porcelain=2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
    *("--untracked-files=normal", "--ignored=matching", "--ignore-submodules=all"),
)


class Look:
    """One checkout at one moment. Paths are relative to `root`."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.entries: dict[str, Entry] = {}
        self.optional: list[str] = []  # Those of the entries that are held only if they are small.
        self.unheld: list[str] = []  # Files and folders that are there, with no entry.
        self.uncovered: list[str] = []  # Those of them that are work.
        self.nested: list[str] = []  # Other checkouts inside this one.

        self.git_folder = self.repository = ""  # Both are empty outside git.
        self.head = self.head_commit = ""
        self.index = ""  # The name of its copy.
        self.edited: dict[str, list[str]] = {}  # With each one's mode and blob in the index.
        self.staged: dict[str, str] = {}  # With each one's blob.
        self.intents: list[str] = []
        self.markers: dict[str, str] = {}
        # Only the first checkout of a repository has these.
        self.refs: dict[str, str] | None = None
        self.stashes: list[list[str]] = []
        self.settings: list[list[str]] = []

        self.answers: list[str] = []  # The names of git's answers in the store.
        self.pack = ""  # The name of a pack with what is staged and stashed.


def is_checkout(root: str) -> bool:
    """False too for one whose link leads to no repository."""
    return os.path.exists(os.path.join(git_folder(root), "HEAD"))


def look_at(root: str, clock: Clock) -> Look:
    look = Look(root)
    walker = Walker(look, clock)
    if is_checkout(root):
        look.git_folder, look.repository = git_folder(root), shared_git_folder(root)
        look.index = version_of([os.path.join(look.git_folder, "index")])
        look.markers = markers_in(look.git_folder)
        walker.add_listed(*_read_status(look, Git(root, clock).run(*_STATUS)))
    else:
        walker.add_outside_git()
    look.entries = survey(root, [*walker.work, *look.optional])
    return look


def _read_status(look: Look, status: str) -> tuple[list[str], list[str]]:
    """Returns the paths of work, and the ignored ones."""
    work, ignored = [], []
    for line in status.split("\0"):
        kind, _, rest = line.partition(" ")
        if kind == "#":
            _read_header(look, *rest.split(" ", 1))
        elif kind == "!":
            ignored.append(rest.rstrip("/"))
        elif kind == "?":
            work.append(rest.rstrip("/"))
        elif kind == "u":
            work.append(rest.split(" ", 9)[-1])
        elif kind == "1" and SUBMODULE_MODE not in rest.split(" ", 5)[2:5]:
            marks, _, _, mode, _, _, blob, path = rest.split(" ", 7)
            staged, edited = marks[0], marks[1]
            work.append(path)
            if staged not in ".D":
                look.staged[path] = blob
            if edited == "A":
                look.intents.append(path)
            elif edited != ".":
                look.edited[path] = [mode, blob]
    return work, ignored


def _read_header(look: Look, name: str, value: str) -> None:
    if name == "branch.oid":
        look.head_commit = "" if value == "(initial)" else value
    elif name == "branch.head":
        look.head = look.head_commit if value == "(detached)" else BRANCHES + value


class Walker:
    """Finds the files in the folders that git lists as a whole."""

    def __init__(self, look: Look, clock: Clock) -> None:
        self._look = look
        self._clock = clock
        self._ignored: set[str] = set()
        self.work: list[str] = []

    def add_listed(self, work: list[str], ignored: list[str]) -> None:
        self._ignored = set(ignored)
        for path in work:
            found = self._files_at(path, limits.MOST_FILES)
            if found is None:
                self._look.unheld.append(path)
                self._look.uncovered.append(path)
            self.work += found or []
        for path in ignored:
            self.add_if_small(path)
        self._add_nested()

    def add_outside_git(self) -> None:
        root = self._look.root
        is_project = root not in (os.path.realpath(os.path.expanduser("~")), os.path.dirname(root))
        found = self._files_at("", SMALL_PROJECT, skips=is_made_by_tools) if is_project else None
        if found is None:
            self._look.unheld.append("")
            self._look.uncovered.append("")
        self.work += found or []
        self._add_nested()

    def add_if_small(self, path: str, is_named: bool = False) -> None:
        """Output is left out, unless the command names it."""
        full = os.path.join(self._look.root, path)
        is_wanted = is_named or not (
            is_output(full) if is_folder(full) else path.endswith(_VOLATILE)
        )
        found = self._files_at(path, SMALL_FOLDER, skips=_is_disposable) if is_wanted else None
        if found is None:
            self._look.unheld.append(path)
        self._look.optional += found or []

    def _add_nested(self) -> None:
        """A small repository is held whole, in case a command removes its history too."""
        for path in self._look.nested:
            has_own_history = not is_linked(os.path.join(self._look.root, path))
            found = self._files_at(path, SMALL_FOLDER, whole=True) if has_own_history else None
            if found is None:
                self._look.unheld.append(path)
            self._look.optional += found or []

    def _files_at(
        self, top: str, most: int, skips: Callable[[str], bool] | None = None, whole: bool = False
    ) -> list[str] | None:
        """`top`, or the files and empty folders below it. None if there are more than `most`."""
        root = self._look.root
        if not is_folder(os.path.join(root, top)):
            return [top]
        found, folders = [], [top]
        for folder in folders:
            self._clock.seconds_left()
            entries = entries_of(os.path.join(root, folder))
            if folder and not whole and any(entry.name == ".git" for entry in entries):
                self._look.nested.append(folder)
                continue
            found += [] if entries else [folder]
            for entry in entries:
                path = f"{folder}/{entry.name}".removeprefix("/")
                if skips and skips(entry.name):
                    self._look.unheld.append(path)
                elif path not in self._ignored:
                    (folders if entry.is_dir(follow_symlinks=False) else found).append(path)
            if len(found) + len(folders) > 2 * most or len(found) > most:
                return None
        return found


def _is_disposable(name: str) -> bool:
    return is_made_by_tools(name) or name.endswith(_VOLATILE)
