"""Tells whether a checkout's files have changed. Staging and committing are no change."""

from __future__ import annotations

import hashlib
import os

from runtime.process import git

_LARGEST_HASHED = 1_000_000
_MOST_FILES = 20_000
_GENERATED_FOLDERS = ("node_modules", "__pycache__")


def fingerprint(folder: str) -> str | None:
    """None where there are too many files to tell."""
    index = git(folder, "ls-files", "-z", "--stage")
    if index is None:
        content_ids = {}
        to_read = _all_files(folder)
    else:
        content_ids = _staged_ids(index)
        to_read = _unstaged_files(folder)
    if len(to_read) > _MOST_FILES:
        return None
    for path in to_read:
        content_ids[path] = _content_id(os.path.join(folder, path))
    present = sorted((path, content) for path, content in content_ids.items() if content)
    return hashlib.sha256(ascii(present).encode()).hexdigest()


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
    content_ids = {}
    for entry in filter(None, index.split("\0")):
        details, _, path = entry.partition("\t")  # The details are a mode, an id and a stage.
        content_ids[path] = details.split()[1]
    return content_ids


def _unstaged_files(folder: str) -> list[str]:
    listed = git(folder, "ls-files", "-z", "--modified", "--others", "--exclude-standard") or ""
    return [path for path in listed.split("\0") if path]


def _content_id(path: str) -> str:
    """Git's own id for a small file's content, and nothing for a deleted file."""
    try:
        status = os.stat(path)
        if os.path.isdir(path):  # A submodule.
            return f"{git(path, 'rev-parse', 'HEAD')} {git(path, 'diff', 'HEAD')}"
        if status.st_size > _LARGEST_HASHED or not os.path.isfile(path):
            return f"{status.st_size} {status.st_mtime_ns}"
        with open(path, "rb") as file:
            blob = b"blob %d\0%s" % (status.st_size, file.read())
        return hashlib.sha1(blob).hexdigest()
    except OSError:
        return ""
