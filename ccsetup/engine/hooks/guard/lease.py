"""Finds a `git push --force-with-lease` that a fetch has disarmed.

The lease holds while the remote is where the last fetch saw it. So after a fetch it also overwrites
commits that nobody here has taken in. `--force-if-includes` has git check that.
"""

from __future__ import annotations

import os

from ccsetup.engine.effects.head import BRANCHES, Head
from ccsetup.engine.effects.pushes import pushed_branches, remote_of
from ccsetup.engine.losses.checkout import Checkout, Clock
from ccsetup.engine.losses.git_command import GitCommand
from ccsetup.engine.losses.loss import CannotTell
from ccsetup.engine.shell.program import Program
from ccsetup.engine.system.repository import repository_root

_UPSTREAM = ("@{u}", "@{upstream}")


def overwrites_fetched_commits(push: GitCommand, line: list[Program]) -> bool:
    root = os.path.isdir(push.folder) and repository_root(os.path.realpath(push.folder))
    names_a_commit = ":" in (push.arguments.value("--force-with-lease") or "")
    if not root or names_a_commit or "--force-if-includes" in push.words:
        return False
    earlier = [GitCommand(each) for each in line[: line.index(push.program)] if each.name == "git"]
    checkout = Checkout(root, root, Clock())
    head = Head(checkout)
    try:
        if head.setting("push.useForceIfIncludes") == "true":
            return False
        for git in earlier:
            head.follow(git)
        remote = remote_of(push, head)
        for branch in filter(None, pushed_branches(push, head)):
            is_behind = _after(earlier, remote, branch)
            if is_behind is None:
                is_behind = _lacks(checkout, _source(push, branch, head), f"{remote}/{branch}")
            if is_behind:
                return True
    except CannotTell:
        pass
    return False


def _after(earlier: list[GitCommand], remote: str, branch: str) -> bool | None:
    """Whether the line's steps may leave fetched commits untaken. None if they do not decide."""
    for git in reversed(earlier):
        names_others = len(git.operands) > 1 and branch not in git.operands
        if git.name == "pull" and not names_others:
            return False
        takes_in = not {f"{remote}/{branch}", *_UPSTREAM}.isdisjoint(git.operands)
        if git.name in ("rebase", "merge", "reset") and takes_in:
            return False
        if git.name == "fetch" and not names_others and git.action in ("", remote):
            return True
    return None


def _source(push: GitCommand, branch: str, head: Head) -> str:
    """The local branch that is pushed to `branch`."""
    for refspec in push.operands[1:]:
        source, _, destination = refspec.partition(":")
        if (destination or source).removeprefix(BRANCHES) == branch and source != "HEAD":
            return source
    return branch if push.has("--all") else head.branch or "HEAD"


def _lacks(checkout: Checkout, source: str, remote_branch: str) -> bool:
    """As git tells it: the remote's tip is in no state that the local branch has ever had."""
    tip = checkout.resolve(f"refs/remotes/{remote_branch}")
    if not tip or not checkout.resolve(source):
        return False
    states = (checkout.attempt("rev-list", "--walk-reflogs", "-500", source) or "").split()
    return bool(checkout.ask("rev-list", "-1", tip, "--not", source, *states, "--"))
