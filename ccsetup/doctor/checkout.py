"""What git knows of the project. No command here runs a program that the repository names."""

from functools import cached_property
from pathlib import Path

from ccsetup.base import git

NOT_EXECUTABLE = "100644"
_YES_OR_NO = range(2)


class Checkout:
    """Git is asked at most once for the tracked files."""

    def __init__(self, root: Path | None) -> None:
        self.root = root

    @cached_property
    def _modes(self) -> dict[str, str]:
        if not self.root:
            return {}
        listing = git.ask(self.root, "ls-files", "-z", "--stage") or ""
        modes = {}
        for entry in filter(None, listing.split("\0")):
            details, _, name = entry.partition("\t")
            modes[name] = details.split()[0]
        return modes

    def mode(self, path: Path) -> str | None:
        """How a clone gets the file, or the link or submodule that it is in."""
        if not self.root or not path.is_relative_to(self.root):
            return None
        inside = path.relative_to(self.root)
        for entry in (inside, *inside.parents):
            if mode := self._modes.get(entry.as_posix()):
                return mode
        return None

    def ignores_only(self, path: Path, but_not: Path) -> bool:
        """False also where git cannot tell, as in a partial clone that lacks a .gitignore."""
        try:
            return self._ignores(path) and not self._ignores(but_not)
        except git.GitError:
            return False

    def _ignores(self, path: Path) -> bool:
        if not self.root:
            return False
        return bool(git.output(self.root, "check-ignore", "--", str(path), statuses=_YES_OR_NO))
