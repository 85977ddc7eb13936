"""Tells whether a checkout's files have changed. Staging and committing are no change."""

from __future__ import annotations

import hashlib
import os

from runtime.process import git

_LARGEST_HASHED = 1_000_000
_MOST_FILES = 20_000


def fingerprint(folder: str) -> str | None:
    """None where there are too many files to tell."""
    index = git(folder, "ls-files", "-z", "--stage")
    files: dict[str, str] = {}
    if index is None:
        changed = []
        for parent, folders, names in os.walk(folder):
            folders[:] = [name for name in folders if name not in ("node_modules", "__pycache__")]
            changed += [os.path.join(parent, name) for name in names]
            if len(changed) > _MOST_FILES:
                break
    else:
        entries = (entry.partition("\t") for entry in index.split("\0") if entry)
        files = {path: details.split()[1] for details, _, path in entries}
        listed = git(folder, "ls-files", "-z", "--modified", "--others", "--exclude-standard")
        changed = [path for path in (listed or "").split("\0") if path]
    if len(changed) > _MOST_FILES:
        return None
    files.update({path: _content_id(os.path.join(folder, path)) for path in changed})
    present = sorted(item for item in files.items() if item[1])
    return hashlib.sha256(ascii(present).encode()).hexdigest()


def _content_id(path: str) -> str:
    """Git's own id for a small file's content, and nothing for a deleted file."""
    try:
        status = os.stat(path)
        if os.path.isdir(path):  # A submodule.
            return f"{git(path, 'rev-parse', 'HEAD')} {git(path, 'diff', 'HEAD')}"
        if status.st_size > _LARGEST_HASHED or not os.path.isfile(path):
            return f"{status.st_size} {status.st_mtime_ns}"
        with open(path, "rb") as file:
            return hashlib.sha1(b"blob %d\0%s" % (status.st_size, file.read())).hexdigest()
    except OSError:
        return ""
