"""Runs the set-up command, once for each checkout and state of its lock files."""

from __future__ import annotations

import glob
import hashlib
import os
from contextlib import suppress

from ccsetup.engine.api import Event
from ccsetup.engine.system import git
from ccsetup.engine.system.lock import FolderLock
from ccsetup.engine.system.process import Finished, run
from ccsetup.engine.system.repository import repository_root
from ccsetup.engine.toolchain.lock_files import LOCK_FILES, OTHER_PATTERNS

_LOCK_PATTERNS = (*LOCK_FILES, *OTHER_PATTERNS)


def run_once(event: Event, folder: str) -> Finished | None:
    """None if there was no need."""
    command = event.options["setup"]
    key = f"session-start {os.path.realpath(folder)}"
    with FolderLock(folder):  # Two sessions that start together must not both install.
        if event.project_store.get(key) == _state(command, folder):
            return None
        done = run(command, folder, event.options["timeout"])
        # Taken again, because the command may write a lock file. A failed one is tried again.
        event.project_store.set(key, _state(command, folder) if done.status == 0 else None)
    return done


def _state(command: str, folder: str) -> str:
    digest = hashlib.sha256(ascii((command, _cloned_at(folder))).encode())
    for path in _lock_files(folder):
        with suppress(OSError), open(path, "rb") as file:
            digest.update(os.fsencode(os.path.relpath(path, folder)) + b"\0" + file.read())
    return digest.hexdigest()


def _cloned_at(folder: str) -> int:
    """Tells a new clone or worktree from an earlier one in the same place."""
    git_link = os.path.join(repository_root(folder) or folder, ".git")
    for written_once in (git_link, os.path.join(git_link, "description")):
        if os.path.isfile(written_once):
            return os.stat(written_once).st_mtime_ns
    return 0


def _lock_files(folder: str) -> list[str]:
    """Those at the top, and the tracked ones below it."""
    paths = set()
    for pattern in _LOCK_PATTERNS:
        paths.update(glob.glob(os.path.join(glob.escape(folder), pattern)))
    at_any_depth = [f":(glob)*/**/{pattern}" for pattern in _LOCK_PATTERNS]
    tracked = git.ask(folder, "ls-files", "-z", "--", *at_any_depth) or ""
    paths.update(os.path.join(folder, name) for name in tracked.split("\0") if name)
    return sorted(filter(os.path.isfile, paths))
