"""The guard's rules for git, as far as a command's words decide them."""

from __future__ import annotations

from ccsetup.engine.losses.git_command import GitCommand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.api import Event
    from ccsetup.engine.shell.programs import Program

_DANGERS = {
    "git-reset": "This reset discards any uncommitted changes for good.",
    "git-discard": "This overwrites any uncommitted changes to the files, for good.",
    "git-clean": "This deletes untracked files, of which git has no copy.",
    "git-stash-drop": "This would lose stashed work.",
    "git-branch-delete": "This deletes a branch along with any unmerged commits.",
    "git-force-push": "This would overwrite commits on the remote that others may have pushed.",
    "git-remote-delete": "This would delete a branch or tag on the remote, for everyone.",
    "git-worktree-remove": "This deletes a worktree along with any uncommitted changes.",
    "git-history": "This would rewrite history or destroy the record that lost commits are "
    "recovered from.",
}


def dangers(program: Program, event: Event) -> Iterator[tuple[str, str]]:
    git = GitCommand(program, may_look=not event.is_replay)
    for rule in _rules(git):
        from ccsetup.engine.losses.messages import SAFER_WAYS

        yield rule, f"{_DANGERS[rule]} {SAFER_WAYS[rule]}"


def _rules(git: GitCommand) -> Iterator[str]:
    if git.only_shows:
        return
    if rule := git.discarding_rule:
        yield rule
    if git.name == "push":
        yield from _push_rules(git)
    if _destroys_history(git):
        yield "git-history"


def _push_rules(git: GitCommand) -> Iterator[str]:
    marks = {refspec[0] for refspec in git.operands if len(refspec) > 1}
    if git.is_forced or git.has("--mirror") or "+" in marks:
        yield "git-force-push"
    if git.has("-d", "--delete", "--prune") or ":" in marks:
        yield "git-remote-delete"


def _destroys_history(git: GitCommand) -> bool:
    if git.name == "reflog":
        return git.action in ("delete", "expire", "drop")
    if git.name == "gc":
        return git.arguments.value("--prune") in ("now", "all")
    return git.name in ("prune", "filter-branch", "filter-repo") and not git.has("--analyze")
