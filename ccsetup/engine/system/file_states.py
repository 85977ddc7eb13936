"""Tells whether a checkout's files have changed. Staging and committing are no change."""

from __future__ import annotations

import hashlib
import os
import stat

from ccsetup.engine.system import git
from ccsetup.engine.system.repository import without_worktrees

_LARGEST_HASHED = 1_000_000
_MOST_FILES = 20_000
_GENERATED_FOLDERS = ("node_modules", "__pycache__")
# Git's modes.
_FILE = "100644"
_PROGRAM = "100755"
_LINK = "120000"
_SUBMODULE = "160000"


def fingerprint(folder: str) -> str | None:
    """None where there are too many files to tell."""
    ids = content_ids(folder)
    return None if ids is None else hashlib.sha256(ascii(sorted(ids.items())).encode()).hexdigest()


def content_ids(folder: str) -> dict[str, str] | None:
    """For each file that git does not ignore. None where there are too many."""
    index = git.ask(folder, "ls-files", "-z", "--stage")
    if index is None:
        ids = {}
        to_read = _all_files(folder)
    else:
        ids = _staged_ids(index)
        to_read = _unstaged_files(folder) + _submodules_in(ids)
    if len(to_read) > _MOST_FILES:
        return None
    algorithm = git.algorithm_of(next(iter(ids.values()), "").partition(" ")[2])
    for path in to_read:
        ids[path] = content_id(os.path.join(folder, path), algorithm)
    return {path: content for path, content in ids.items() if content}


def submodules(folder: str) -> list[str]:
    """The paths of those that are checked out."""
    paths = _submodules_in(_staged_ids(git.ask(folder, "ls-files", "-z", "--stage") or ""))
    return [path for path in paths if _is_checkout(os.path.join(folder, path))]


def _submodules_in(ids: dict[str, str]) -> list[str]:
    return [path for path, content in ids.items() if content.startswith(_SUBMODULE)]


def _is_checkout(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, ".git"))


def _all_files(folder: str) -> list[str]:
    """Stops once there are too many."""
    paths = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in _GENERATED_FOLDERS]
        paths += [os.path.join(parent, name) for name in names]
        if len(paths) > _MOST_FILES:
            break
    return paths


def _staged_ids(index: str) -> dict[str, str]:
    ids = {}
    for entry in filter(None, index.split("\0")):
        details, _, path = entry.partition("\t")
        mode, content, _stage = details.split()
        ids[path] = f"{mode} {content}"
    return ids


def _unstaged_files(folder: str) -> list[str]:
    words = ("ls-files", "-z", "--modified", "--others", "--exclude-standard")
    listed = git.ask(folder, *words, "--", *without_worktrees(folder)) or ""
    return [path for path in listed.split("\0") if path]


def content_id(path: str, algorithm: str = "sha1") -> str:
    """Git's own mode and id for a small file, and nothing for a deleted file."""
    try:
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            return _blob_id(_LINK, os.fsencode(os.readlink(path)), algorithm)
        if _is_checkout(path):
            return fingerprint(path) or ""
        if status.st_size > _LARGEST_HASHED or not stat.S_ISREG(status.st_mode):
            return f"{status.st_size} {status.st_mtime_ns}"
        mode = _PROGRAM if status.st_mode & stat.S_IXUSR else _FILE
        with open(path, "rb") as file:
            return _blob_id(mode, file.read(), algorithm)
    except OSError:
        return ""


def _blob_id(mode: str, content: bytes, algorithm: str) -> str:
    blob = b"blob %d\0%s" % (len(content), content)
    return f"{mode} {hashlib.new(algorithm, blob).hexdigest()}"
