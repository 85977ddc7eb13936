"""Finds a fleet's repositories, and gets a checkout of those known only by URL."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ccsetup.base import cache, git, tomldoc
from ccsetup.base.errors import UserError
from ccsetup.repo.target import Target
from ccsetup.templates.packing import without_credentials
from ccsetup.templates.source import URL

_MOST_DEPTH = 4
_FETCH_SECONDS = 300


@dataclass(frozen=True)
class Member:
    name: str
    path: Path
    url: str | None = None  # If set, `path` is our own clone in the cache.

    def refresh(self) -> None:
        if not self.url:
            if not self.path.is_dir():
                raise UserError(f"{self.path} is not a folder.")
            return
        git.run(cache.root(), "init", "--quiet", str(self.path))
        for stale in self.path.glob(".git/*.lock"):  # Left by a run that was killed.
            stale.unlink()
        git.run(self.path, "config", "--", "remote.origin.url", self.url)
        refspecs = ("+refs/heads/*:refs/remotes/origin/*", "+HEAD:refs/remote-head")
        git.output(
            self.path, "fetch", "--quiet", "--prune", "origin", *refspecs, seconds=_FETCH_SECONDS
        )
        git.run(self.path, "checkout", "--quiet", "--force", "--detach", "refs/remote-head")
        # Only what was pushed counts here, so no branch outlives a run.
        deletions = git.run(self.path, "for-each-ref", "--format=delete %(refname)", "refs/heads")
        git.run(self.path, "update-ref", "--stdin", stdin=f"{deletions}\n".lstrip().encode())


def find(start: Path, folders: list[str], manifest: str | None) -> list[Member]:
    found = list(_listed(start / manifest)) if manifest else []
    for folder in folders or ([] if manifest else ["."]):
        if not (start / folder).is_dir():
            raise UserError(f"{folder} is not a folder.")
        for path in _checkouts(start / folder, _MOST_DEPTH):
            name = os.path.relpath(path, start) if not os.path.isabs(folder) else str(path)
            found.append(Member(name, path.resolve()))
    if not found:
        raise UserError(
            "No repositories were found. Give folders that hold checkouts, or --manifest."
        )
    return list({member.path: member for member in found}.values())


def _checkouts(folder: Path, depth: int) -> Iterator[Path]:
    if (folder / "standard.toml").exists() and (folder / "copier.yml").exists():
        return  # The organisation's template, checked out beside the rest.
    if (folder / ".git").exists() or Target(folder).is_set_up:
        yield folder
    elif depth and os.access(folder, os.R_OK) and not _is_bare(folder):
        for inner in sorted(folder.iterdir()):
            is_searched = inner.name[0] != "." and inner.name != "node_modules"
            if is_searched and inner.is_dir() and os.access(inner, os.X_OK):
                yield from _checkouts(inner, depth - 1)


def _is_bare(folder: Path) -> bool:
    return (folder / "HEAD").is_file() and (folder / "objects").is_dir()


def _listed(manifest: Path) -> Iterator[Member]:
    entries = tomldoc.read(manifest).unwrap().get("repositories")
    if not isinstance(entries, list):
        raise tomldoc.fault(
            manifest, ("repositories",), 'write repositories = ["PATH or URL", ...]'
        )
    for at, entry in enumerate(entries):
        if not isinstance(entry, str) or not entry.strip():
            raise tomldoc.fault(manifest, ("repositories", at), "write a path or URL in quotes")
        path = (manifest.parent / os.path.expanduser(entry)).resolve()
        if URL.match(entry) or _is_bare(path):
            url = entry.removeprefix("git+") if URL.match(entry) else str(path)
            yield Member(without_credentials(entry), cache.place("clones", url), url)
        else:
            yield Member(entry, path)
