"""The guard's rules for git, as far as a command's words decide them."""

from __future__ import annotations

from ccsetup.engine.losses.git_command import GitCommand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.api import Event
    from ccsetup.engine.shell.program import Program


def broken_rules(program: Program, event: Event) -> Iterator[str]:
    git = GitCommand(program, may_look=not event.is_replay)
    if git.only_shows:
        return
    if rule := git.discarding_rule:
        yield rule
    if git.name == "push":
        yield from _push_rules(git)
        if git.may_look and any(word.startswith("--force-with") for word in git.words):
            from ccsetup.engine.hooks.guard.lease import overwrites_fetched_commits

            if overwrites_fetched_commits(git, event.commands):
                yield "git-force-push"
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
