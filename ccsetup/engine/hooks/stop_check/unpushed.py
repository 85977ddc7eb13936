"""Finds the commits that no remote has.

Remote-tracking branches tell only part of it: git keeps none for a push by URL, or for the
other branches of a shallow or single-branch clone, and drops the one of a merged branch.
"""

from __future__ import annotations

import os
from fnmatch import fnmatchcase
from typing import NamedTuple

from ccsetup.engine.hooks.stop_check.merged import without_merged
from ccsetup.engine.hooks.stop_check.pushes import last_push
from ccsetup.engine.system import git

_MOST_IDS = 500  # A command line holds only so many.
_ON_DISK = {"GIT_ALLOW_PROTOCOL": "file"}


class Unpushed(NamedTuple):
    commits: list[str]  # Latest first.
    is_certain: bool  # Whether a push would have left a trace.


def unpushed(folder: str, transcript_path: str) -> Unpushed:
    remotes = git.lines(folder, "remote")
    if not remotes or not _beyond(folder, []):
        return Unpushed([], True)
    branch = git.ask(folder, "branch", "--show-current") or ""
    on_disk = [remote for remote in remotes if _is_on_disk(folder, remote)]
    shared = _received(folder)
    for remote in on_disk:
        heads = git.ask(folder, "ls-remote", "--heads", "--", remote, env=_ON_DISK) or ""
        shared += _first_words(heads.splitlines())
    is_certain = on_disk == remotes or _is_tracked(folder, branch)
    pushed_at = last_push(transcript_path, branch, only_by_url=is_certain)
    if not is_certain:
        pushed_at = max(pushed_at, _upstream_set_at(folder, branch))
    shared = _position_at(folder, branch, pushed_at) + shared
    commits = without_merged(folder, _beyond(folder, shared), branch)
    return Unpushed(commits, is_certain)


def _beyond(folder: str, shared: list[str]) -> list[str]:
    others = ["--remotes", *shared[:_MOST_IDS]]
    return git.lines(folder, "rev-list", "--ignore-missing", "HEAD", "--not", *others, "--")


def _is_tracked(folder: str, branch: str) -> bool:
    """Whether a push of `branch` moves a remote-tracking branch."""
    settings = git.lines(folder, "config", "--get-regexp", r"^remote\..*\.fetch$")
    sources = [line.split()[-1].lstrip("+").partition(":")[0] for line in settings]
    return any(fnmatchcase(f"refs/heads/{branch}", source) for source in sources)


def _is_on_disk(folder: str, remote: str) -> bool:
    url = git.ask(folder, "remote", "get-url", "--", remote)
    return url is not None and os.path.isdir(os.path.join(folder, url.removeprefix("file://")))


def _received(folder: str) -> list[str]:
    """Commits that came from a remote: by the clone, the last fetch, or as a shallow history."""
    cloned = git.lines(folder, "rev-list", "--walk-reflogs", "--grep-reflog=^clone: ", "HEAD", "--")
    fetched = [line for line in _git_file(folder, "FETCH_HEAD") if not line.endswith(" .")]
    return cloned + _first_words(fetched + _git_file(folder, "shallow"))


def _git_path(folder: str, name: str) -> str:
    return os.path.join(folder, git.ask(folder, "rev-parse", "--git-path", name) or name)


def _git_file(folder: str, name: str) -> list[str]:
    try:
        with open(_git_path(folder, name), encoding="utf-8", errors="replace") as file:
            return file.read().splitlines()
    except FileNotFoundError:
        return []


def _upstream_set_at(folder: str, branch: str) -> int:
    """The latest time at which `git push -u` can have written its setting, or 0."""
    if git.ask(folder, "config", f"branch.{branch}.merge") != f"refs/heads/{branch}":
        return 0
    return int(os.path.getmtime(_git_path(folder, "config")))


def _position_at(folder: str, branch: str, time: int) -> list[str]:
    """The commit that `branch` was on at that time, if it existed."""
    if not time:
        return []
    walk = ("log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gd")
    for line in git.lines(folder, *walk, branch or "HEAD", "--"):
        moved_at = line.rpartition("@{")[2].removesuffix("}")
        if int(moved_at) <= time:
            return _first_words([line])
    return []


def _first_words(lines: list[str]) -> list[str]:
    return [line.split()[0] for line in lines if line.strip()]
