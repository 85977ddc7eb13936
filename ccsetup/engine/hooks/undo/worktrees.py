"""Picks the checkouts that a snapshot covers.

Another agent may be at work in another worktree. Its edits would look like this command's, and a
restore would take them back. So such a worktree is left alone, unless the command names it.
"""

from __future__ import annotations

import os
import time

from ccsetup.engine.api import Event
from ccsetup.engine.hooks.undo.snapshot import Snapshot
from ccsetup.engine.losses.worktrees import Worktrees
from ccsetup.engine.system import state
from ccsetup.engine.system.repository import first_line, git_folder, repository_root, worktrees_of

_BUSY_SECONDS = 15 * 60


def choose_checkouts(snapshot: Snapshot, event: Event) -> None:
    project = Worktrees(event.project_dir)
    here = repository_root(os.path.realpath(event.cwd)) or project.project
    roots = [project.project]
    if os.path.exists(os.path.join(project.project, ".git")):
        roots = worktrees_of(project.project)
    if len(roots) > 1:
        snapshot.left_alone = _busy(roots, here, event)
    heads = (first_line(os.path.join(git_folder(root), "HEAD")) for root in snapshot.left_alone)
    snapshot.foreign_refs = [head.removeprefix("ref: ") for head in heads]
    roots += [here] if project.in_project(here) else []
    snapshot.roots = [root for root in dict.fromkeys(roots) if root not in snapshot.left_alone]


def _busy(roots: list[str], here: str, event: Event) -> list[str]:
    """Notes that this agent works in `here`, and returns the worktrees where others do."""
    agent = [os.environ.get("CLAUDE_PID") or event.session_id, event.payload.get("agent_id")]
    users = state.Store("worktrees")
    users.set(here, agent)
    named = {
        repository_root(os.path.realpath(path))
        for program in event.commands
        for path in map(program.scope.resolve, [".", *program.arguments, *program.writes])
        if "\0" not in path
    }
    since = time.time() - _BUSY_SECONDS
    others = [root for root in roots if root not in named and users.written_at(root) > since]
    return [root for root in others if users.get(root) != agent]
