"""Finds a fleet's repositories, and gets a checkout of those known only by URL."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ccsetup.base import cache, git, tomldoc
from ccsetup.engine.system.errors import UserError
from ccsetup.repo.target import Target
from ccsetup.templates.packing import without_credentials
from ccsetup.templates.source import URL

REMOTE_HEAD = "refs/remote-head"
_REFSPECS = ("+refs/heads/*:refs/remotes/origin/*", f"+HEAD:{REMOTE_HEAD}")
_MOST_DEPTH = 4
_FETCH_SECONDS = 300


@dataclass(frozen=True)
class Member:
    name: str
    path: Path
    url: str | None = None  # If set, `path` is our own clone in the cache.

    def refresh(self) -> None:
        """Hold the lock on `path`."""
        if self.url:
            _refresh_clone(self.path, self.url)
        elif not self.path.is_dir():
            raise UserError(f"{self.path} is not a folder.")


def _refresh_clone(clone: Path, url: str) -> None:
    git.ensure_sound(clone, bare=False)
    if git.ask(clone, "ls-files", "--unmerged") is None:  # The index is damaged.
        (clone / ".git/index").unlink(missing_ok=True)
    git.fetch_into(clone, "--", url, *_REFSPECS, seconds=_FETCH_SECONDS)
    git.run(clone, "config", "--", "remote.origin.url", url)
    git.run(clone, "checkout", "--quiet", "--force", "--detach", REMOTE_HEAD)
    git.run(clone, "clean", "--quiet", "--force", "-dx")
    # Only what was pushed counts here, so no branch outlives a run.
    deletions = git.output(clone, "for-each-ref", "--format=delete %(refname)", "refs/heads")
    git.run(clone, "update-ref", "--stdin", stdin=deletions)


def find(start: Path, folders: list[str], manifest: str | None) -> list[Member]:
    found: list[Member] = []
    if manifest == "":  # As from a variable that CI has not set.
        raise UserError("--manifest needs a file.")
    if manifest:
        found += _listed(start / manifest)
    elif not folders:
        folders = ["."]
    for folder in folders:
        found += _under(start, folder)
    if not found:
        raise UserError(
            "No repositories were found. Give folders that hold checkouts, or --manifest."
        )
    once_each = {member.path: member for member in found}
    return list(once_each.values())


def _under(start: Path, folder: str) -> Iterator[Member]:
    if not (start / folder).is_dir():
        raise UserError(f"{folder} is not a folder.")
    for path in _checkouts(start / folder, _MOST_DEPTH):
        name = str(path) if os.path.isabs(folder) else os.path.relpath(path, start)
        yield Member(name, path.resolve())


def _checkouts(folder: Path, depth: int) -> Iterator[Path]:
    if (folder / "standard.toml").exists() and (folder / "copier.yml").exists():
        return  # The organisation's template, checked out beside the rest.
    if (folder / ".git").exists() or Target(folder).is_set_up:
        yield folder
    elif depth and os.access(folder, os.R_OK) and not _is_bare(folder):
        for inner in filter(_is_searched, sorted(folder.iterdir())):
            yield from _checkouts(inner, depth - 1)


def _is_searched(path: Path) -> bool:
    if path.name.startswith(".") or path.name == "node_modules":
        return False
    return path.is_dir() and os.access(path, os.X_OK)


def _is_bare(folder: Path) -> bool:
    return (folder / "HEAD").is_file() and (folder / "objects").is_dir()


def _listed(manifest: Path) -> Iterator[Member]:
    entries = tomldoc.read(manifest).unwrap().get("repositories")
    if not isinstance(entries, list):
        advice = 'write repositories = ["PATH or URL", ...]'
        raise tomldoc.fault(manifest, ("repositories",), advice)
    for at, entry in enumerate(entries):
        if not isinstance(entry, str) or not entry.strip():
            raise tomldoc.fault(manifest, ("repositories", at), "write a path or URL in quotes")
        path = (manifest.parent / os.path.expanduser(entry)).resolve()
        if URL.match(entry):
            yield _remote(entry, entry.removeprefix("git+"))
        elif _is_bare(path):
            yield _remote(entry, str(path))
        else:
            yield Member(entry, path)


def _remote(entry: str, url: str) -> Member:
    return Member(without_credentials(entry), cache.place("clones", url), url)
