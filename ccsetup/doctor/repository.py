"""Checks of how git treats the project: whether it works there, and what a clone would lack."""

import shlex
from collections.abc import Iterator

from ccsetup.base import git
from ccsetup.doctor.findings import Finding
from ccsetup.repo import ignoring
from ccsetup.repo.target import SETTINGS, Target


def check(target: Target) -> Iterator[Finding]:
    if target.is_user or not target.is_set_up:
        return
    yield from _refusal_by_git(target)
    needed = ignoring.needed(target)
    left_out = ignoring.ignored(target, needed)
    if left_out and left_out != needed:  # Where git ignores it all, no clone expects it.
        message, fix = ignoring.lack(left_out), ignoring.remedy(target, needed)
        yield Finding("ignored-file", "warning", target.path(SETTINGS), "project", 1, message, fix)


def _refusal_by_git(target: Target) -> Iterator[Finding]:
    if not (target.root / ".git").exists():
        return
    try:
        git.run(target.root, "rev-parse", "--git-dir", env={"LANGUAGE": "en"})
    except git.GitError as error:
        message = f"{error} So undo saves nothing here, and guard denies what it cannot check."
        fix = "Run `git status` here to see more."
        if "dubious ownership" in str(error) or "unsafe repository" in str(error):
            trust = f"git config --global --add safe.directory {shlex.quote(str(target.root))}"
            fix = f"If you trust its owner, run `{trust}`."
        yield Finding("git-refuses", "error", target.root / ".git", "project", 1, message, fix)
