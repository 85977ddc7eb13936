"""Works out which branches of the remote a `git push` would change."""

from __future__ import annotations

from fnmatch import fnmatchcase

from ccsetup.engine.effects.head import BRANCHES
from ccsetup.engine.shell.expansion import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.effects.head import Head
    from ccsetup.engine.losses.git_command import GitCommand

_FOLLOWS_UPSTREAM = ("upstream", "tracking")


def pushed_branches(git: GitCommand, head: Head) -> Iterator[str]:
    refspecs = git.operands[1:]
    if git.has("--all", "--branches", "--mirror"):
        yield from head.branches()
    elif not refspecs and not git.has("--tags"):
        yield from _by_settings(git, head)
    words = iter(refspecs)
    for refspec in words:
        if refspec == "tag":
            next(words, "")
        else:
            yield from _by_refspec(refspec, git, head)


def _by_refspec(refspec: str, git: GitCommand, head: Head) -> list[str]:
    source, colon, destination = refspec.removeprefix("+").partition(":")
    if colon and not source and not destination:
        return head.branches()
    if "*" in source:
        return _by_wildcard(source, destination or source, head)
    if destination:
        return [_branch_named(destination)]
    return _without_destination(source, git, head)


def _without_destination(source: str, git: GitCommand, head: Head) -> list[str]:
    if source in ("HEAD", "@"):
        return [head.branch]
    if source == UNKNOWN and head.is_asked_for:
        return [head.branch]
    if UNKNOWN in source or head.is_tag(source):
        return []
    branch = _branch_named(source)
    if not git.has("-d", "--delete") and _mode(git, head) in _FOLLOWS_UPSTREAM:
        return [_upstream(branch, head) or branch]
    return [branch]


def _by_wildcard(source: str, destination: str, head: Head) -> list[str]:
    before, _, after = source.partition("*")
    names = [name for branch in head.branches() for name in (BRANCHES + branch, branch)]
    matching = [name for name in names if fnmatchcase(name, source)]
    middles = [name.removeprefix(before).removesuffix(after) for name in matching]
    return [_branch_named(destination.replace("*", middle)) for middle in middles]


def _by_settings(git: GitCommand, head: Head) -> list[str]:
    """For a push that names no branch."""
    own_remote = head.setting(f"branch.{head.branch}.remote")
    remote = remote_of(git, head)
    if refspecs := head.settings(f"remote.{remote}.push"):
        return [branch for each in refspecs for branch in _by_refspec(each, git, head)]
    mode = _mode(git, head)
    if mode == "matching":
        return head.branches()
    if mode == "current" or remote != own_remote:
        return [head.branch]
    return [_upstream(head.branch, head) or head.branch]


def remote_of(push: GitCommand, head: Head) -> str:
    branch = f"branch.{head.branch}"
    keys = (f"{branch}.pushRemote", "remote.pushDefault", f"{branch}.remote")
    return push.action or next(filter(None, map(head.setting, keys)), "origin")


def _mode(git: GitCommand, head: Head) -> str:
    key, _, value = (git.options.value("-c") or "").partition("=")
    return value if key == "push.default" else head.setting("push.default")


def _upstream(branch: str, head: Head) -> str:
    return _branch_named(head.setting(f"branch.{branch}.merge"))


def _branch_named(name: str) -> str:
    """Empty for a ref that is no branch, such as a tag."""
    if name.startswith((BRANCHES, "heads/")):
        return name.partition("heads/")[2]
    return "" if name.startswith(("refs/", "tags/")) else name
