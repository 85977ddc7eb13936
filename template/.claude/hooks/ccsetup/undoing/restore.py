"""Made by ccsetup: puts back what its undo hook saved.

    python3 restore.py [ID] [--list] [--dry-run]

A copy lies beside the saves, and must work when ccsetup and the project's hooks are gone. So this
one file holds their format, the writing and the restoring, and needs only Python 3.9 and git.

A save is one zip file: a record of how some paths and refs stood, the files' bytes, and git packs.
"""

from __future__ import annotations

import argparse
import hashlib
import io
import json
import math
import os
import shutil
import stat
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

MOST_SAVES = 200
MOST_BYTES_KEPT = 1_000_000_000
KEEP_DAYS = 14

_PRIVATE_FOLDER = 0o700
_SIGNATURE = b"A save made by ccsetup undo, in format 1.\n"  # A zip file may start with anything.
_RECORD = "save.json"
_SUFFIX = ".zip"
_DRAFT = ".draft"

# Files that git can give back are copied too while that is cheap, since a checkout can change
# their line ends.
_MOST_SPARE_COPIES = 500
_LARGEST_SPARE_COPY = 100_000

_STASH = "refs/stash"
_BRANCHES = "refs/heads/"
_SUBMODULE_MODE = "160000"
_LINK_MODE = "120000"
# By these files, git knows that a merge or the like is under way.
_MARKERS = ("MERGE_HEAD", "MERGE_MODE", "MERGE_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD")

FILE, LINK, FOLDER, ABSENT = "file", "link", "folder", "absent"


class UndoError(Exception):
    """The message is for the person."""


# What a save holds.


class Entry(NamedTuple):
    """What is at one path."""

    kind: str
    mode: int = 0
    target: str = ""  # A link's.
    copy: str = ""  # The member of the zip file with a file's bytes,
    blob: str = ""  # or else git's object.
    size: int = 0
    modified: int = 0


class Staged(NamedTuple):
    """One line of the index."""

    mode: str
    blob: str
    stage: str
    is_intent: bool = False  # As after `git add --intent-to-add`.


class Stash(NamedTuple):
    commit: str
    message: str


class Checkout(NamedTuple):
    """How part of one work tree and its repository stood."""

    root: str
    entries: dict[str, Entry]
    repository: str  # Git's common folder, or nothing outside git.
    head: str  # A ref's name, or a commit.
    head_commit: str
    moves_head: bool
    staged: dict[str, list[Staged]]
    refs: dict[str, str]  # Nothing, for one that did not exist.
    settings: list[list[str]]  # Those branches' keys and values in git's configuration.
    markers: dict[str, str | None]
    stashes: list[Stash]  # All of them, newest first.
    touched_stashes: list[str]
    packs: list[str]


class Save(NamedTuple):
    path: str
    time: float
    project: str
    command: str
    files: list[str]
    checkouts: list[Checkout]

    @property
    def id(self) -> str:
        return Path(self.path).stem


class Scope:
    """The parts of one checkout that are about to change."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.files: set[str] = set()
        self.spare_files: set[str] = set()  # The index has their content, or they are absent.
        self.staged: set[str] = set()
        self.spare_staged: set[str] = set()  # Lines of the index that hold no work.
        self.refs: set[str] = set()
        self.commits: set[str] = set()  # Those that no ref will hold.
        self.stashes: set[str] = set()
        self.markers: set[str] = set()
        self.moves_head = False

    def include_markers(self) -> None:
        self.markers.update(_MARKERS)

    @property
    def parts(self) -> list[str]:
        """Their names, for a person."""
        names = sorted(self.files | self.staged) + sorted(self.refs) + sorted(self.markers)
        if self.moves_head:
            names.append("HEAD")
        if self.stashes:
            names.append(_STASH)
        return names


class Budget:
    def __init__(self, size: float = math.inf, seconds: float = 3600) -> None:
        self._size = size
        self._seconds = seconds
        self._spent = 0
        self._deadline = time.monotonic() + seconds

    def spend(self, size: int) -> None:
        self._spent += size
        if self._spent > self._size:
            raise UndoError(f"it is larger than {self._size / 1e6:g} MB")
        self.seconds_left()

    def seconds_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise UndoError(f"it takes longer than {self._seconds:g} seconds")
        return left


# Reading a checkout.


class Git:
    def __init__(self, root: str, budget: Budget | None = None) -> None:
        self.root = root
        self._budget = budget or Budget()

    def run(
        self,
        *words: str,
        given: bytes = b"",
        check: bool = True,
        env: dict[str, str] | None = None,
        output: IO[bytes] | None = None,
    ) -> str:
        unattended = ["-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false"]
        try:
            done = subprocess.run(
                ["git", "--no-optional-locks", "--literal-pathspecs", *unattended, *words],
                cwd=self.root,
                input=given,
                stdout=output or subprocess.PIPE,
                stderr=subprocess.PIPE,
                env={**os.environ, "GIT_NO_LAZY_FETCH": "1", **(env or {})},
                timeout=self._budget.seconds_left(),
            )
        except subprocess.TimeoutExpired:
            raise UndoError(f"git {words[0]} takes too long") from None
        if check and done.returncode:
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise UndoError(f"git {words[0]} failed ({cause})")
        return os.fsdecode(done.stdout or b"").removesuffix("\n")

    def repository(self) -> str:
        if not os.path.lexists(os.path.join(self.root, ".git")):
            return ""
        return os.path.realpath(os.path.join(self.root, self.run("rev-parse", "--git-common-dir")))

    def resolve(self, name: str) -> str:
        return self.run("rev-parse", "--quiet", "--verify", name, check=False)

    def head(self) -> str:
        return self.run("symbolic-ref", "--quiet", "HEAD", check=False) or self.resolve("HEAD")

    def refs(self, names: Iterable[str]) -> dict[str, str]:
        return {name: self.resolve(name) for name in names}

    def stashes(self) -> list[Stash]:
        lines = self.run("stash", "list", "-z", "--format=%H %gs").split("\0")
        return [Stash(*line.split(" ", 1)) for line in lines if line]

    def settings(self, refs: Iterable[str]) -> list[list[str]]:
        sections = {f"branch.{ref.removeprefix(_BRANCHES)}" for ref in refs}
        if not sections:
            return []
        pairs = [each.split("\n", 1) for each in self.run("config", "--local", "-lz").split("\0")]
        return [pair for pair in pairs if pair[0].rpartition(".")[0] in sections]

    def own_folder(self) -> Path:
        return Path(self.run("rev-parse", "--absolute-git-dir"))

    def markers(self, names: Iterable[str]) -> dict[str, str | None]:
        found: dict[str, str | None] = dict.fromkeys(names)
        if found:
            for path in self.own_folder().iterdir():
                if path.name in found:
                    found[path.name] = os.fsdecode(path.read_bytes())
        return found

    def index(self, paths: Iterable[str]) -> dict[str, list[Staged]]:
        found: dict[str, list[Staged]] = {path: [] for path in paths}
        if not found:
            return found
        for line in self.run("ls-files", "--stage", "-z").split("\0"):
            fields, _, path = line.partition("\t")
            if path in found:
                mode, blob, stage = fields.split()
                found[path].append(Staged(mode, blob, stage))
        for path in self._intents(found):
            found[path] = [found[path][0]._replace(is_intent=True)]
        return found

    def _intents(self, index: dict[str, list[Staged]]) -> set[str]:
        """The index lists them as empty files, and only a diff tells the two apart."""
        empty_trees = {
            digest(b"blob 0\0").hexdigest(): digest(b"tree 0\0").hexdigest()
            for digest in (hashlib.sha1, hashlib.sha256)
        }
        empty = {
            path: empty_trees[lines[0].blob]
            for path, lines in index.items()
            if len(lines) == 1 and lines[0].blob in empty_trees
        }
        if not empty:
            return set()
        tree = next(iter(empty.values()))
        flags = ("--cached", "--ita-invisible-in-index", "--name-only", "-z")
        return empty.keys() - self.run("diff-index", *flags, tree).split("\0")

    def parents(self, revisions: Iterable[str], *flags: str) -> dict[str, list[str]]:
        listed = self.run("rev-list", "--parents", "--stdin", *flags, given=_lines(revisions))
        return {line.split()[0]: line.split()[1:] for line in listed.splitlines()}


def _lines(texts: Iterable[str], end: str = "\n") -> bytes:
    return os.fsencode("".join(text + end for text in texts))


def _with_folders(paths: Iterable[str]) -> list[str]:
    """`paths` and the folders above them, each folder before what it holds."""
    found = set()
    for path in paths:
        while path and path not in found:
            found.add(path)
            path = path.rpartition("/")[0]
    return sorted(found)


def _survey(root: str, paths: Iterable[str]) -> dict[str, Entry]:
    """What is at `paths` and above them. What lies beyond a link counts as absent."""
    entries: dict[str, Entry] = {}
    for path in _with_folders(paths):
        if os.path.isabs(path) or ".." in PurePosixPath(path).parts:
            raise UndoError(f"{path} is outside {root}")
        parent = path.rpartition("/")[0]
        if parent and entries[parent].kind != FOLDER:
            entries[path] = Entry(ABSENT)
        else:
            entries[path] = _entry(os.path.join(root, path))
    return entries


def _entry(path: str) -> Entry:
    try:
        status = os.lstat(path)
    except FileNotFoundError:
        return Entry(ABSENT)
    mode = stat.S_IMODE(status.st_mode)
    if stat.S_ISLNK(status.st_mode):
        return Entry(LINK, target=os.readlink(path))
    if stat.S_ISDIR(status.st_mode):
        return Entry(FOLDER, mode)
    if stat.S_ISREG(status.st_mode):
        return Entry(FILE, mode, size=status.st_size, modified=status.st_mtime_ns)
    raise UndoError(f"{path} is not a file, a link or a folder")


# Writing a save.


class _Writer:
    def __init__(self, archive: zipfile.ZipFile, budget: Budget) -> None:
        self._archive = archive
        self._budget = budget
        self._members = 0
        self._spare_copies = 0

    def checkout(self, scope: Scope) -> Checkout:
        git = Git(scope.root, self._budget)
        repository = git.repository()
        if not repository:
            return self._plain_folder(scope)
        staged = scope.staged | scope.spare_staged
        index = git.index(staged | scope.spare_files)
        stashes = git.stashes() if scope.stashes else []
        tips = scope.commits | scope.stashes.intersection(each.commit for each in stashes)
        return Checkout(
            root=scope.root,
            entries=self._entries(scope, index),
            repository=repository,
            head=git.head(),
            head_commit=git.resolve("HEAD"),
            moves_head=scope.moves_head,
            staged={path: index[path] for path in staged},
            refs=git.refs(scope.refs),
            settings=git.settings(scope.refs),
            markers=git.markers(scope.markers),
            stashes=stashes,
            touched_stashes=sorted(scope.stashes),
            packs=[*self._pack_commits(git, tips), *self._pack_blobs(git, index)],
        )

    def _plain_folder(self, scope: Scope) -> Checkout:
        if scope.staged or scope.commits or scope.stashes:
            raise UndoError(f"the repository of {scope.root} is kept elsewhere")
        entries = self._entries(scope, {})
        return Checkout(scope.root, entries, "", "", "", False, {}, {}, [], {}, [], [], [])

    def _entries(self, scope: Scope, index: dict[str, list[Staged]]) -> dict[str, Entry]:
        entries = _survey(scope.root, scope.files | scope.spare_files)
        for path, entry in entries.items():
            if entry.kind != FILE:
                continue
            is_spare = path not in scope.files and len(index.get(path, [])) == 1
            if is_spare and not self._has_room_for_spare(entry):
                entries[path] = entry._replace(blob=index[path][0].blob)
                continue
            with open(os.path.join(scope.root, path), "rb") as file:
                entries[path] = entry._replace(copy=self._add(file))
        return entries

    def _has_room_for_spare(self, entry: Entry) -> bool:
        self._spare_copies += 1
        return self._spare_copies <= _MOST_SPARE_COPIES and entry.size <= _LARGEST_SPARE_COPY

    def _add(self, file: IO[bytes]) -> str:
        self._budget.spend(os.fstat(file.fileno()).st_size)
        self._members += 1
        name = str(self._members)
        with self._archive.open(name, "w", force_zip64=True) as member:
            shutil.copyfileobj(file, member)
        return name

    def _pack_commits(self, git: Git, tips: set[str]) -> list[str]:
        """Down to the commits that a branch or tag goes on holding."""
        if not tips:
            return []
        parents = git.parents(tips, "--no-walk")
        parents.update(git.parents(tips, "--not", "--branches", "--tags", "--remotes"))
        held = {parent for each in parents.values() for parent in each} - parents.keys()
        return [self._pack(git, [*tips, *(f"^{commit}" for commit in held)])]

    def _pack_blobs(self, git: Git, index: dict[str, list[Staged]]) -> list[str]:
        """Those that HEAD lacks."""
        lines = [line for each in index.values() for line in each if not line.is_intent]
        blobs = {line.blob for line in lines if line.mode != _SUBMODULE_MODE}
        if not blobs:
            return []
        tree = git.resolve("HEAD^{tree}")
        if tree:
            blobs.add(f"^{tree}")
        return [self._pack(git, blobs)]

    def _pack(self, git: Git, revisions: Iterable[str]) -> str:
        flags = ("--revs", "--stdout", "--quiet", "--window=0", "--compression=1")
        with tempfile.TemporaryFile() as pack:
            git.run("pack-objects", *flags, given=_lines(revisions), output=pack)
            pack.seek(0)
            return self._add(pack)


def write_save(
    folder: str, project: str, command: str, scopes: list[Scope], budget: Budget
) -> Save:
    """The save appears whole, or not at all."""
    name = os.path.join(folder, os.urandom(4).hex())
    files = sorted({path for scope in scopes for path in scope.files | scope.staged})
    descriptor, draft = tempfile.mkstemp(_DRAFT, dir=folder)
    try:
        with open(descriptor, "wb") as file:
            file.write(_SIGNATURE)
            with zipfile.ZipFile(file, "w") as archive:
                writer = _Writer(archive, budget)
                checkouts = [writer.checkout(scope) for scope in scopes]
                save = Save(name + _SUFFIX, time.time(), project, command, files, checkouts)
                archive.writestr(_RECORD, json.dumps(save._asdict()))
        os.replace(draft, save.path)
    except BaseException:
        os.remove(draft)
        raise
    return save


# The folder of saves.


def starts_with(path: str, start: bytes) -> bool:
    """False for a link too, which is never ours."""
    with suppress(OSError):
        if stat.S_ISREG(os.lstat(path).st_mode):
            with open(path, "rb") as file:
                return file.read(len(start)) == start
    return False


def _our_files(folder: str, *suffixes: str) -> list[str]:
    paths = [str(path) for suffix in suffixes for path in Path(folder).glob(f"*{suffix}")]
    return [path for path in paths if starts_with(path, _SIGNATURE)]


def saves_in(*folders: str) -> list[Save]:
    """Newest first. One that is damaged is left out."""
    saves = []
    for folder in folders:
        for path in _our_files(folder, _SUFFIX):
            with suppress(OSError, ValueError, LookupError, TypeError, zipfile.BadZipFile):
                saves.append(_read_save(path))
    return sorted(saves, key=lambda save: save.time, reverse=True)


def _read_save(path: str) -> Save:
    with zipfile.ZipFile(path) as archive:
        save = Save(**json.loads(archive.read(_RECORD)))
    return save._replace(path=path, checkouts=[_read_checkout(each) for each in save.checkouts])


def _read_checkout(fields: Iterable[Any]) -> Checkout:
    """JSON holds each record as a list."""
    plain = Checkout(*fields)
    return plain._replace(
        entries={path: Entry(*entry) for path, entry in plain.entries.items()},
        staged={path: [Staged(*line) for line in lines] for path, lines in plain.staged.items()},
        stashes=[Stash(*stash) for stash in plain.stashes],
    )


def choose(saves: list[Save], wanted: str | None) -> Save:
    if not saves:
        raise UndoError("nothing has been saved for this project")
    for save in saves:
        if wanted in (None, save.id):
            return save
    raise UndoError(f"no save has the ID {wanted}; --list shows them")


def prune(folder: str) -> None:
    """Delete the oldest saves, until the rest are within the bounds."""
    with suppress(FileNotFoundError):  # Another call is pruning too.
        statuses = {path: os.stat(path) for path in _our_files(folder, _SUFFIX, _DRAFT)}
        oldest_kept = time.time() - KEEP_DAYS * 24 * 3600
        size = 0
        for newer, path in enumerate(sorted(statuses, key=lambda each: -statuses[each].st_mtime)):
            size += statuses[path].st_size
            is_surplus = newer >= MOST_SAVES or (newer > 0 and size > MOST_BYTES_KEPT)
            if is_surplus or statuses[path].st_mtime < oldest_kept:
                os.remove(path)


# Restoring.


class _Restorer:
    """Brings one checkout back. Its `scope` is what differs from the save."""

    def __init__(self, saved: Checkout, archive: zipfile.ZipFile) -> None:
        self._saved = saved
        self._archive = archive
        self._git = Git(saved.root)
        self.scope = Scope(saved.root)
        if os.path.realpath(saved.root) != saved.root:
            raise UndoError(f"{saved.root} now leads to another place, through a link")

    def unpack(self) -> None:
        saved = self._saved
        if os.path.isdir(saved.repository):
            for pack in saved.packs:
                Git(saved.repository).run("unpack-objects", "-q", given=self._archive.read(pack))

    def make_root(self) -> None:
        """Bring back the work tree, if it is gone. This overwrites nothing."""
        saved = self._saved
        os.makedirs(saved.root, exist_ok=True)
        if self._git.repository() or not os.path.isdir(saved.repository):
            return
        repository = Git(saved.repository)
        if not repository.resolve(saved.head):
            repository.run("update-ref", saved.head, saved.head_commit)
        repository.run("worktree", "add", "--force", saved.root, saved.head.removeprefix(_BRANCHES))

    def compare(self) -> Scope:
        self._compare_files()
        if self._saved.repository and self._git.repository():
            self._compare_repository()
        return self.scope

    def _compare_files(self) -> None:
        root = self._saved.root
        found = _survey(root, self._saved.entries)
        for path, wanted in self._saved.entries.items():
            if self._is_same(path, wanted, found[path]):
                continue
            self.scope.files.add(path)
            if found[path].kind == FOLDER and wanted.kind != ABSENT:
                inside = Path(root, path).rglob("*")
                self.scope.files.update(each.relative_to(root).as_posix() for each in inside)

    def _is_same(self, path: str, wanted: Entry, found: Entry) -> bool:
        if wanted.blob and not os.path.isdir(self._saved.repository):
            return True  # It went with the repository, and must not hold up the rest.
        if wanted.kind == FOLDER:
            return found.kind == FOLDER
        if not wanted.copy:
            return found == wanted._replace(blob="")
        if (found.kind, found.mode, found.size) != (FILE, wanted.mode, wanted.size):
            return False
        return Path(self._saved.root, path).read_bytes() == self._archive.read(wanted.copy)

    def _compare_repository(self) -> None:
        saved, git, scope = self._saved, self._git, self.scope
        scope.staged = _differing(saved.staged, git.index(saved.staged))
        scope.markers = _differing(saved.markers, git.markers(saved.markers))
        refs = git.refs(saved.refs)
        scope.refs = _differing(saved.refs, refs)
        scope.moves_head = saved.moves_head and git.head() != saved.head
        if self._wanted_stashes() != git.stashes():
            scope.stashes = set(saved.touched_stashes)
        left = [refs[name] for name in scope.refs]
        if scope.moves_head:
            left.append(git.resolve("HEAD"))
        scope.commits = self._commits_left_behind(set(filter(None, left)))

    def _commits_left_behind(self, tips: set[str]) -> set[str]:
        moving = self.scope.refs | {_STASH}
        names = self._git.run("for-each-ref", "--format=%(refname)").splitlines()
        held = [name for name in names if name not in moving]
        held += filter(None, self._saved.refs.values())
        revisions = [*tips, *(f"^{each}" for each in held)]
        return set(self._git.parents(revisions, "--ignore-missing"))

    def _wanted_stashes(self) -> list[Stash]:
        """Those made since stay on top, and those dropped since stay dropped."""
        saved = self._saved
        present = self._git.stashes()
        touched = set(saved.touched_stashes)
        known = touched.union(each.commit for each in saved.stashes)
        kept = touched.union(each.commit for each in present)
        newer = [each for each in present if each.commit not in known]
        return newer + [each for each in saved.stashes if each.commit in kept]

    def apply(self) -> None:
        with self._checked_out_blobs() as blobs:
            self._clear_paths()
            self._make_paths(blobs)
        if self.scope.staged:
            self._put_index()
        self._put_refs()
        self._put_markers()
        if self.scope.stashes:
            self._put_stashes()

    def _wanted_entries(self) -> dict[str, Entry]:
        entries = self._saved.entries
        return {path: entries.get(path, Entry(ABSENT)) for path in sorted(self.scope.files)}

    @contextmanager
    def _checked_out_blobs(self) -> Iterator[str]:
        """A folder with the files that have no copy in the save."""
        entries = self._wanted_entries().items()
        lines = [f"100644 {entry.blob} 0\t{path}" for path, entry in entries if entry.blob]
        with tempfile.TemporaryDirectory() as scratch:
            if lines:
                env = {"GIT_INDEX_FILE": os.path.join(scratch, "index")}
                given = _lines(lines, "\0")
                self._git.run("update-index", "-z", "--index-info", given=given, env=env)
                self._git.run("checkout-index", "--all", f"--prefix={scratch}/files/", env=env)
            yield os.path.join(scratch, "files")

    def _clear_paths(self) -> None:
        found = _survey(self._saved.root, self.scope.files)
        for path in sorted(self.scope.files, reverse=True):
            place = Path(self._saved.root, path)
            if found[path].kind in (FILE, LINK):
                _remove(place)
            elif found[path].kind == FOLDER and not os.listdir(place):
                place.rmdir()  # Otherwise it holds work done since.

    def _make_paths(self, blobs: str) -> None:
        wanted = self._wanted_entries()
        for path, entry in wanted.items():
            place = Path(self._saved.root, path)
            if entry.kind == FOLDER:
                place.mkdir(_PRIVATE_FOLDER)
            elif entry.kind == LINK:
                place.symlink_to(entry.target)
            elif entry.copy:
                _create(place, self._archive.read(entry.copy), entry.mode)
            elif entry.blob:
                _create(place, Path(blobs, path).read_bytes(), entry.mode)
        for path, entry in reversed(wanted.items()):  # Last, since one may be read-only.
            if entry.kind == FOLDER:
                Path(self._saved.root, path).chmod(entry.mode)

    def _put_index(self) -> None:
        no_object = "0" * len(self._git.run("hash-object", "--stdin"))
        lines = [f"0 {no_object} 0\t{path}" for path in self.scope.staged]
        intents = {}
        for path in self.scope.staged:
            for line in self._saved.staged[path]:
                if line.is_intent:
                    intents[path] = line.mode
                else:
                    lines.append(f"{line.mode} {line.blob} {line.stage}\t{path}")
        self._git.run("update-index", "-z", "--index-info", given=_lines(lines, "\0"))
        if intents:
            self._put_intents(intents)
        self._git.run("update-index", "-q", "--unmerged", "--refresh", check=False)

    def _put_intents(self, modes: dict[str, str]) -> None:
        """Git marks only files that it can see, and these may be absent. So it gets stand-ins."""
        with tempfile.TemporaryDirectory() as scratch:
            for path, mode in modes.items():
                stand_in = Path(scratch, path)
                stand_in.parent.mkdir(parents=True, exist_ok=True)
                if mode == _LINK_MODE:
                    stand_in.symlink_to("nothing")
                else:
                    stand_in.touch(stat.S_IMODE(int(mode, 8)))
            env = {"GIT_DIR": str(self._git.own_folder()), "GIT_WORK_TREE": scratch}
            flags = ("--intent-to-add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul")
            Git(scratch).run("add", *flags, given=_lines(modes, "\0"), env=env)

    def _put_refs(self) -> None:
        saved, git = self._saved, self._git
        update = ("update-ref", "--no-deref", "-m", "ccsetup undo")
        for name in self.scope.refs:
            if saved.refs[name]:
                git.run(*update, name, saved.refs[name])
            else:
                git.run(*update, "-d", name)
        if self.scope.moves_head and saved.head.startswith("refs/"):
            git.run("symbolic-ref", "-m", "ccsetup undo", "HEAD", saved.head)
        elif self.scope.moves_head:
            git.run(*update, "HEAD", saved.head)
        if self.scope.refs:
            self._put_settings()

    def _put_settings(self) -> None:
        keys = {pair[0] for pair in self._git.settings(self._saved.refs)}
        for pair in self._saved.settings:
            if pair[0] not in keys:
                self._git.run("config", "--local", "--add", *pair)

    def _put_markers(self) -> None:
        for name in self.scope.markers:
            path = self._git.own_folder() / name
            text = self._saved.markers[name]
            path.unlink(missing_ok=True)
            if text is not None:
                path.write_bytes(os.fsencode(text))

    def _put_stashes(self) -> None:
        """The list can only grow at its top. The old entries go last, so that none is ever lost."""
        wanted = self._wanted_stashes()
        present = self._git.stashes()
        total = len(wanted)
        while wanted and present and wanted[-1] == present[-1]:
            del wanted[-1], present[-1]
        for stash in reversed(wanted):
            self._git.run(
                "update-ref", "--create-reflog", "-m", stash.message, _STASH, stash.commit
            )
        for _ in range(len(self._git.stashes()) - total):
            self._git.run("stash", "drop", "--quiet", f"stash@{{{len(wanted)}}}")


def _differing(saved: dict[str, Any], found: dict[str, Any]) -> set[str]:
    return {name for name in saved if saved[name] != found[name]}


def _remove(path: Path) -> None:
    if os.name == "nt" and not path.is_symlink():
        path.chmod(stat.S_IWRITE)  # Windows deletes no read-only file.
    path.unlink()


def _create(path: Path, content: bytes, mode: int) -> None:
    path.touch(0o600, exist_ok=False)  # Never through a link, and private until it has its mode.
    path.write_bytes(content)
    path.chmod(mode)


class Restored(NamedTuple):
    parts: list[str]  # What differed from the save.
    way_back: Save | None


def _prepare(restorers: list[_Restorer]) -> None:
    for restorer in restorers:
        restorer.unpack()
    for restorer in restorers:  # One worktree's commits may be in another's pack.
        restorer.make_root()


def _apply(restorers: list[_Restorer], advice: str) -> None:
    try:
        for restorer in restorers:
            restorer.apply()
    except (OSError, UndoError) as error:
        raise UndoError(f"restoring stopped part of the way: {error}. {advice}") from None


def restore(save: Save, dry_run: bool = False) -> Restored:
    folder = os.path.dirname(save.path)
    with zipfile.ZipFile(save.path) as archive:
        if archive.testzip():
            raise UndoError(f"{save.path} is damaged")
        restorers = [_Restorer(checkout, archive) for checkout in save.checkouts]
        if not dry_run:
            _prepare(restorers)
        scopes = [restorer.compare() for restorer in restorers]
        parts = [part for scope in scopes for part in scope.parts]
        if dry_run or not parts:
            return Restored(parts, None)
        way_back = write_save(folder, save.project, f"ccsetup undo {save.id}", scopes, Budget())
        _apply(restorers, f"Restore {save.id} again to finish, or {way_back.id} to go back")
    prune(folder)
    return Restored(parts, way_back)


def describe(save: Save, restored: Restored) -> list[str]:
    if not restored.parts:
        return [f"Everything is already as it was before: {save.command}"]
    parts = [f"  {part}" for part in restored.parts]
    if not restored.way_back:
        return [f"Would restore, from before: {save.command}", *parts]
    last = f"To take this back, restore {restored.way_back.id}."
    return [f"Restored, from before: {save.command}", *parts, last]


def when(save: Save) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(save.time))


def main() -> int:
    parser = argparse.ArgumentParser(description="Put back what ccsetup's undo hook saved.")
    parser.add_argument("id", nargs="?", metavar="ID", help="default: the newest save")
    parser.add_argument("--list", action="store_true", help="show the saves")
    parser.add_argument("--dry-run", action="store_true", help="show what would change")
    arguments = parser.parse_args()
    saves = saves_in(os.path.dirname(os.path.abspath(__file__)))
    try:
        if arguments.list:
            lines = [f"{save.id}  {when(save)}  {save.command}" for save in saves]
        else:
            save = choose(saves, arguments.id)
            lines = describe(save, restore(save, arguments.dry_run))
    except (OSError, UndoError) as error:
        print(f"undo: {error}.", file=sys.stderr)
        return 2
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    for line in lines:  # A file's name must not be able to drive the terminal.
        print("".join(each if each.isprintable() else "?" for each in line))
    return 0


if __name__ == "__main__":
    sys.exit(main())
