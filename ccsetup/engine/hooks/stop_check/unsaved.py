"""Puts into words the work that exists only in this checkout."""

from __future__ import annotations

import os
from typing import NamedTuple

from ccsetup.engine.hooks.stop_check.unpushed import unpushed
from ccsetup.engine.system import git
from ccsetup.engine.system.file_states import fingerprint, submodules
from ccsetup.engine.system.repository import without_worktrees
from ccsetup.engine.system.text import count

_MOST_NAMES = 10
_STATUS_COLUMNS = len("XY ")  # Before the name, in a line of `git status --porcelain`.
# As settings, these reach into submodules too.
_STATUS_SETTINGS = ("-c", "core.quotePath=false", "-c", "status.showUntrackedFiles=normal")


class Fact(NamedTuple):
    text: str
    state: str  # Changes when the fact is worth telling again.


def unsaved_work(folder: str, transcript_path: str) -> list[Fact]:
    top = git.ask(folder, "rev-parse", "--show-toplevel")
    if not top:
        return []
    facts = [_uncommitted(top), _unpushed(top, transcript_path, "")]
    for path in submodules(top):
        place = f" in the submodule {path}"
        facts.append(_unpushed(os.path.join(top, path), transcript_path, place))
    return [fact for fact in facts if fact]


def _uncommitted(top: str) -> Fact | None:
    words = ("status", "--porcelain", "--ignore-submodules=none", "--", *without_worktrees(top))
    status = git.ask(top, *_STATUS_SETTINGS, *words)
    if not status:
        return None
    names = [line[_STATUS_COLUMNS:] for line in status.splitlines()]
    shown = names[:_MOST_NAMES]
    if len(names) > _MOST_NAMES:
        shown.append("...")
    text = f"{count(len(names), 'uncommitted change')} ({', '.join(shown)})"
    return Fact(text, fingerprint(top) or f"{len(names)} changes")


def _unpushed(folder: str, transcript_path: str, place: str) -> Fact | None:
    commits, is_certain = unpushed(folder, transcript_path)
    if not commits:
        return None
    if is_certain:
        return Fact(count(len(commits), "unpushed commit") + place, commits[0])
    doubt = "with no push on record (this clone does not track the branch)"
    return Fact(f"{count(len(commits), 'commit')}{place} {doubt}", commits[0])
