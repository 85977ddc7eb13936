"""Puts back what a save holds, after saving what is in its way."""

from __future__ import annotations

import os
import stat
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ccsetup.engine.hooks.undo.saves.disk import survey
from ccsetup.engine.hooks.undo.saves.git import Git, as_input
from ccsetup.engine.hooks.undo.saves.records import (
    ABSENT,
    BRANCHES,
    FILE,
    FOLDER,
    LINK,
    STASH,
    Budget,
    Checkout,
    Entry,
    Save,
    Scope,
    Stash,
    UndoError,
)
from ccsetup.engine.hooks.undo.saves.storage import prune
from ccsetup.engine.hooks.undo.saves.write import write_save

_PRIVATE_FOLDER = 0o700
_LINK_MODE = "120000"
_TAGS_OF_FLAGS = {"--skip-worktree": "Ss", "--assume-unchanged": "hs"}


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
        os.makedirs(saved.root, exist_ok=True)  # A submodule's repository does not work without.
        if os.path.isdir(saved.repository):
            for pack in saved.packs:
                Git(saved.repository).run("unpack-objects", "-q", given=self._archive.read(pack))

    def make_root(self) -> None:
        """Bring back the work tree, if it is gone. This overwrites nothing."""
        saved = self._saved
        if self._git.repository() or not os.path.isdir(saved.repository):
            return
        if self._is_submodule():
            link = Path(os.path.relpath(saved.repository, saved.root)).as_posix()
            Path(saved.root, ".git").write_bytes(as_input([f"gitdir: {link}"]))
            return
        repository = Git(saved.repository)
        if not repository.resolve(saved.head):
            repository.run("update-ref", saved.head, saved.head_commit)
        repository.run("worktree", "add", "--force", saved.root, saved.head.removeprefix(BRANCHES))

    def _is_submodule(self) -> bool:
        repository = self._saved.repository
        settings = os.path.join(repository, "config")
        work_tree = self._git.run("config", "--file", settings, "core.worktree", check=False)
        return os.path.realpath(os.path.join(repository, work_tree)) == self._saved.root

    def compare(self) -> Scope:
        self._compare_files()
        if self._saved.repository and self._git.repository():
            self._compare_repository()
        return self.scope

    def _compare_files(self) -> None:
        root = self._saved.root
        found = survey(root, self._saved.entries)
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
        if wanted.only_if_gone:
            return found.kind != ABSENT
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
        moving = self.scope.refs | {STASH}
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
        with self._checked_out_blobs() as blobs, self._writable_folders():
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
        blobs = {path: entry.blob for path, entry in entries if entry.blob}
        with tempfile.TemporaryDirectory() as scratch:
            if blobs:
                blobs.update(self._attribute_blobs())
                lines = [f"100644 {blob} 0\t{path}" for path, blob in blobs.items()]
                env = {"GIT_INDEX_FILE": os.path.join(scratch, "index")}
                given = as_input(lines, "\0")
                self._git.run("update-index", "-z", "--index-info", given=given, env=env)
                self._git.run("checkout-index", "--all", f"--prefix={scratch}/files/", env=env)
            yield os.path.join(scratch, "files")

    def _attribute_blobs(self) -> Iterator[tuple[str, str]]:
        """They name the filters, without which a file in Git LFS comes back as its pointer."""
        for path, entry in self._wanted_entries().items():
            if entry.copy and os.path.basename(path) == ".gitattributes":
                content = self._archive.read(entry.copy)
                yield path, self._git.run("hash-object", "-w", "--stdin", given=content)

    @contextmanager
    def _writable_folders(self) -> Iterator[None]:
        root = self._saved.root
        folders = {os.path.dirname(path) for path in self.scope.files}
        read_only = {
            path: entry.mode
            for path, entry in survey(root, folders).items()
            if path in folders and entry.kind == FOLDER and not entry.mode & stat.S_IWUSR
        }
        for path, mode in read_only.items():
            Path(root, path).chmod(mode | stat.S_IWUSR)
        try:
            yield
        finally:
            found = survey(root, read_only)
            for path, mode in read_only.items():
                if found[path].kind == FOLDER:
                    Path(root, path).chmod(mode)

    def _clear_paths(self) -> None:
        found = survey(self._saved.root, self.scope.files)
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
        self._git.run("update-index", "-z", "--index-info", given=as_input(lines, "\0"))
        if intents:
            self._put_intents(intents)
        self._put_flags()
        self._git.run("update-index", "-q", "--unmerged", "--refresh", check=False)

    def _put_flags(self) -> None:
        """Without its flag, a file outside a sparse checkout would count as deleted."""
        lines = [(path, line) for path in self.scope.staged for line in self._saved.staged[path]]
        for flag, tags in _TAGS_OF_FLAGS.items():
            if paths := [path for path, line in lines if line.tag in tags]:
                self._git.run("update-index", flag, "-z", "--stdin", given=as_input(paths, "\0"))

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
            Git(scratch).run("add", *flags, given=as_input(modes, "\0"), env=env)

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
            self._git.run("update-ref", "--create-reflog", "-m", stash.message, STASH, stash.commit)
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
