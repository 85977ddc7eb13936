"""Puts one checkout's files back."""

from __future__ import annotations

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ccsetup.engine.hooks.undo.disk import survey
from ccsetup.engine.hooks.undo.records import ABSENT, FILE, FOLDER, LINK, Checkout, Entry
from ccsetup.engine.hooks.undo.repository import Git, as_input
from ccsetup.engine.hooks.undo.store import has_same_bytes

_DRAFT = ".ccsetup-undo-draft"


class Files:
    """`paths` are those that differ from the save. A wanted file's `copy` is a whole path."""

    def __init__(self, saved: Checkout, copies: str, scratch: str, git: Git | None) -> None:
        """Without `git`, only the work comes back, and no committed file is touched."""
        self._root = saved.root
        self.wanted: dict[str, Entry] = {}
        for path, entry in saved.entries.items():
            if not entry.blob:
                copy = entry.copy and os.path.join(copies, entry.copy)
                self.wanted[path] = Entry(**{**vars(entry), "copy": copy})
        if git:
            blobs = {path: entry for path, entry in saved.entries.items() if entry.blob}
            self._check_out(blobs, git.with_index(os.path.join(scratch, "index")), scratch)
        self.paths: list[str] = []

    def _check_out(self, entries: dict[str, Entry], git: Git, scratch: str) -> None:
        """Through git's filters, without which a file in Git LFS would come back as its pointer."""
        if not entries:
            return
        blobs = {path: entry.blob for path, entry in entries.items()}
        for path, entry in self.wanted.items():
            if entry.copy and os.path.basename(path) == ".gitattributes":
                blobs[path] = git.run("hash-object", "-w", "--no-filters", entry.copy)
        answers = git.run("cat-file", "--batch-check", stdin=as_input(blobs.values())).splitlines()
        present = [path for path, answer in zip(blobs, answers) if not answer.endswith("missing")]
        modes = {path: _git_mode(entries.get(path, Entry(FILE))) for path in present}
        lines = [f"{modes[path]} {blobs[path]} 0\t{path}" for path in present]
        git.run("update-index", "-z", "--index-info", stdin=as_input(lines, "\0"))
        git.run("checkout-index", "--all", f"--prefix={scratch}/files/")
        found = survey(f"{scratch}/files", present)
        for path in entries.keys() & present:
            self.wanted[path] = found[path]
            if found[path].kind == FILE:
                found[path].copy = f"{scratch}/files/{path}"
                found[path].mode = entries[path].mode if entries[path].size else found[path].mode

    def compare(self) -> None:
        found = survey(self._root, self.wanted)
        paths = {path for path in self.wanted if not self._is_same(path, found[path])}
        for path in sorted(paths, reverse=True):
            if found[path].kind != FOLDER:
                continue
            if self.wanted[path].kind != ABSENT:  # What it holds is in the way.
                inside = Path(self._root, path).rglob("*")
                paths.update(each.relative_to(self._root).as_posix() for each in inside)
            elif any(f"{path}/{name}" not in paths for name in os.listdir(f"{self._root}/{path}")):
                paths.remove(path)  # It holds files that stay.
        self.paths = sorted(paths)

    def _is_same(self, path: str, found: Entry) -> bool:
        wanted = self.wanted[path]
        if wanted.only_if_gone:
            return found.kind != ABSENT
        if (wanted.kind, wanted.target) != (found.kind, found.target):
            return False
        if wanted.kind != FILE:
            return True
        is_alike = (wanted.mode, wanted.size) == (found.mode, found.size)
        return is_alike and has_same_bytes(wanted.copy, os.path.join(self._root, path))

    def apply(self) -> None:
        """Each file is whole at every moment, so after a kill this can run again."""
        wanted = {path: self.wanted.get(path, Entry(ABSENT)) for path in self.paths}
        with self._writable_folders():
            found = survey(self._root, self.paths)
            for path in reversed(self.paths):
                if found[path].kind not in (ABSENT, wanted[path].kind) or found[path].kind == LINK:
                    _remove(Path(self._root, path), found[path])
            for path, entry in wanted.items():
                _make(Path(self._root, path), entry)
        for path, entry in reversed(wanted.items()):  # Last, since one may be read-only.
            if entry.kind == FOLDER and entry.mode:
                Path(self._root, path).chmod(entry.mode)

    @contextmanager
    def _writable_folders(self) -> Iterator[None]:
        folders = {os.path.dirname(path) for path in self.paths}
        read_only = {
            path: entry.mode
            for path, entry in survey(self._root, folders).items()
            if path in folders and entry.kind == FOLDER and not entry.mode & stat.S_IWUSR
        }
        for path, mode in read_only.items():
            Path(self._root, path).chmod(mode | stat.S_IWUSR)
        try:
            yield
        finally:
            found = survey(self._root, read_only)
            for path, mode in read_only.items():
                if found[path].kind == FOLDER:
                    Path(self._root, path).chmod(mode)


def _git_mode(entry: Entry) -> str:
    if entry.kind == LINK:
        return "120000"
    return "100755" if entry.mode & stat.S_IXUSR else "100644"


def _remove(path: Path, found: Entry) -> None:
    if found.kind == FOLDER:
        path.rmdir()
        return
    if os.name == "nt" and found.kind == FILE:
        path.chmod(stat.S_IWRITE)  # Windows deletes no read-only file.
    path.unlink()


def _make(path: Path, entry: Entry) -> None:
    if entry.kind == FOLDER:
        path.mkdir(exist_ok=True)
        if entry.mode:
            path.chmod(entry.mode | stat.S_IRWXU)
    elif entry.kind == LINK:
        path.symlink_to(entry.target)
    elif entry.kind == FILE:
        draft = path.with_name(_DRAFT)
        draft.unlink(missing_ok=True)
        draft.touch(
            0o600, exist_ok=False
        )  # Never through a link, and private until it has its mode.
        shutil.copyfile(entry.copy, draft)
        draft.chmod(entry.mode)
        if os.name == "nt" and path.exists():
            path.chmod(stat.S_IWRITE)
        draft.replace(path)
