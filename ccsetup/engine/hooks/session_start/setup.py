"""Runs the set-up command where a checkout needs it, and remembers what that left behind."""

from __future__ import annotations

import glob
import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from ccsetup.engine.api import Event
from ccsetup.engine.system import env_file, git
from ccsetup.engine.system.lock import FolderLock
from ccsetup.engine.system.process import Finished, environment, run
from ccsetup.engine.system.repository import repository_root
from ccsetup.engine.toolchain.detection import names_in
from ccsetup.engine.toolchain.lock_files import LOCK_FILES, OTHER_PATTERNS

_LOCK_PATTERNS = (*LOCK_FILES, *OTHER_PATTERNS)
# These count as the command's work even where it found them complete.
_DEPENDENCY_FOLDERS = ("node_modules", ".venv", "venv", "vendor", "deps", "Pods", ".pixi")


def run_once(event: Event, folder: str) -> Finished | None:
    """None if there was no need. Either way the session gets the command's variables."""
    key = f"session-start {os.path.realpath(folder)}"
    with FolderLock(folder):  # Two sessions that start together must not both install.
        stored = event.project_store.get(key)
        last = stored if isinstance(stored, dict) else {}
        if last and _still_holds(last, event, folder):
            _export(last["exports"])
            return None
        # A folder that an earlier run filled is still the command's, though this one adds nothing.
        before = _folder_sizes(folder) | dict.fromkeys(last.get("installed", []), 0)
        done, exports = _run(event, folder)
        _export(exports)
        # A secret is never stored, so a command that exports one runs for every session.
        is_lasting = done.status == 0 and event.mask(exports) == exports
        record = {
            "inputs": _inputs(event, folder),  # Only now, since it may write a lock file.
            "installed": _installed(before, _folder_sizes(folder)),
            "exports": exports,
        }
        event.project_store.set(key, record if is_lasting else None)
    return done


def _still_holds(last: dict[str, Any], event: Event, folder: str) -> bool:
    is_whole = all(_size(path) >= size for path, size in last["installed"].items())
    return is_whole and last["inputs"] == _inputs(event, folder)


def _run(event: Event, folder: str) -> tuple[Finished, str]:
    """With what the command appends to CLAUDE_ENV_FILE."""
    with tempfile.TemporaryDirectory() as scratch:
        exports = Path(scratch, "env.sh")
        exports.touch()
        env = {**environment(), "CLAUDE_ENV_FILE": str(exports)}
        done = run(event.options["setup"], folder, event.options["timeout"], env=env)
        return done, os.fsdecode(exports.read_bytes())


def _export(code: str) -> None:
    if code and (path := env_file.path()):
        env_file.add_once(path, f"# From session-start.setup\n{code}", "")


def _installed(before: dict[str, int], after: dict[str, int]) -> dict[str, int]:
    return {
        path: size
        for path, size in after.items()
        if size > before.get(path, 0) or os.path.basename(path) in _DEPENDENCY_FOLDERS
    }


def _folder_sizes(folder: str) -> dict[str, int]:
    """Of the folders at the top, and of those beside a lock file."""
    parents = {folder, *map(os.path.dirname, _lock_files(folder))}
    paths = [os.path.join(parent, name) for parent in parents for name in names_in(parent)]
    return {path: _size(path) for path in paths if os.path.basename(path) != ".git"}


def _size(folder: str) -> int:
    """Hidden entries come and go, and outlive `rm -rf node_modules/*`."""
    return sum(not name.startswith(".") for name in names_in(folder))


def _inputs(event: Event, folder: str) -> str:
    digest = hashlib.sha256(ascii((event.options["setup"], _cloned_at(folder))).encode())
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
