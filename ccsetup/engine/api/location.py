"""Where a session runs: in the cloud or not, and in which checkout."""

from __future__ import annotations

import os

from ccsetup.engine.system.repository import repository_root, shared_git_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.api.event import Event


def in_cloud() -> bool:
    return os.environ.get("CLAUDE_CODE_REMOTE") == "true"


def applies_here(where: str) -> bool:
    """For an option that is "cloud", "always" or "never"."""
    return where == "always" or (where == "cloud" and in_cloud())


def checkout_of(event: Event, cwd: str | None = None) -> str:
    """The project's folder, or the same folder in the worktree that Claude has moved to."""
    project = os.path.realpath(event.project_dir)
    home, top = repository_root(project), repository_root(os.path.realpath(cwd or event.cwd))
    if home and top and shared_git_folder(top) == shared_git_folder(home):
        return os.path.normpath(os.path.join(top, os.path.relpath(project, home)))
    return event.project_dir
