"""Finds the folder in which Claude Code keeps this project's auto-memory."""

from __future__ import annotations

import glob
import os
import re
from typing import Any

from ccsetup.engine.api import Event
from ccsetup.engine.system.repository import git_folder, repository_root, shared_git_folder

_LONGEST_NAME = 200  # Claude Code cuts a longer one, and adds a hash.
_TRUE = ("1", "true", "yes", "on")


def memory_folder(event: Event, settings: dict[str, Any]) -> str | None:
    """None where auto-memory is off."""
    remote = os.environ.get("CLAUDE_CODE_REMOTE_MEMORY_DIR")
    if settings.get("autoMemoryEnabled") is False or _is_set("CLAUDE_CODE_DISABLE_AUTO_MEMORY"):
        return None
    if _is_set("CLAUDE_CODE_REMOTE") and not remote:
        return None
    moved = os.path.expanduser(str(settings.get("autoMemoryDirectory", "")))
    if os.path.isabs(moved):  # Claude Code ignores a relative one.
        return moved
    return os.path.join(_project_folder(event, remote), "memory")


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "").lower() in _TRUE


def _project_folder(event: Event, remote: str | None) -> str:
    """The first checkout's transcript folder, whose memory worktrees and subfolders share."""
    transcripts = os.path.dirname(event.transcript_path)
    started_in = os.path.realpath(event.project_dir)
    checkout = _first_checkout(repository_root(started_in) or started_in)
    is_there_now = os.path.realpath(repository_root(event.cwd) or checkout) == checkout
    if started_in == checkout and is_there_now and not remote:
        return transcripts
    projects = os.path.join(remote, "projects") if remote else os.path.dirname(transcripts)
    name = re.sub("[^A-Za-z0-9]", "-", checkout)
    if len(name) <= _LONGEST_NAME:
        return os.path.join(projects, name)
    pattern = os.path.join(glob.escape(projects), f"{name[:_LONGEST_NAME]}*", "memory")
    return next(map(os.path.dirname, glob.iglob(pattern)), transcripts)


def _first_checkout(root: str) -> str:
    shared = shared_git_folder(root)
    if shared == git_folder(root):  # No worktree, though perhaps a submodule.
        return root
    return os.path.dirname(shared) if os.path.basename(shared) == ".git" else shared
