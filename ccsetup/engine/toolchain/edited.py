"""Where in its repository an edited file lies."""

from __future__ import annotations

import os

from ccsetup.engine.system import git
from ccsetup.engine.system.repository import repository_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.api.event import Event


class EditedFile:
    """Its paths have no links in them."""

    def __init__(self, path: str, root: str) -> None:
        self.path = path
        self.root = root
        self.name = os.path.basename(path)
        # The file's own folder first, and the root last.
        self.folders = [os.path.dirname(path)]
        while self.folders[-1] != root:
            self.folders.append(os.path.dirname(self.folders[-1]))

    def path_from(self, folder: str) -> str:
        """With `/` on every system."""
        return os.path.relpath(self.path, folder).replace(os.sep, "/")

    @property
    def from_root(self) -> str:
        return self.path_from(self.root)

    def is_ignored_by_git(self) -> bool:
        """This starts git, so ask only when there is something to say or do."""
        return bool(git.ask(self.folders[0], "check-ignore", "--", self.name))


def locate(path: str, event: Event) -> EditedFile | None:
    """None if there is no such file, or if it is outside the worktree and the project."""
    file = os.path.realpath(os.path.join(event.cwd, path))
    if not os.path.isfile(file):
        return None
    candidates = [repository_root(event.cwd), repository_root(event.project_dir), event.project_dir]
    for candidate in filter(None, candidates):
        root = os.path.realpath(candidate)
        if file.startswith(os.path.join(root, "")):
            return EditedFile(file, root)
    return None
