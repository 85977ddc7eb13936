"""Where a session runs: in the cloud or not, and in which checkout."""

from __future__ import annotations

import os

from ccsetup.engine.system import git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.api.event import Event


def in_cloud() -> bool:
    return os.environ.get("CLAUDE_CODE_REMOTE") == "true"


def applies_here(where: str) -> bool:
    """For an option that is "cloud", "always" or "never"."""
    return where == "always" or (where == "cloud" and in_cloud())


def checkout_of(event: Event) -> str:
    """The project's folder, or the same folder in the worktree that Claude has moved to."""

    def shared_folder(folder: str) -> str | None:
        common = git.ask(folder, "rev-parse", "--git-common-dir")
        return common and os.path.realpath(os.path.join(folder, common))

    top = git.ask(event.cwd, "rev-parse", "--show-toplevel")
    if top and shared_folder(event.cwd) == shared_folder(event.project_dir):
        below_top = git.ask(event.project_dir, "rev-parse", "--show-prefix") or ""
        return os.path.join(top, below_top)
    return event.project_dir
