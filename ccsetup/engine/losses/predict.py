"""The way in. It loads the rest only for a command that may discard work."""

from __future__ import annotations

import os

from ccsetup.engine.losses.loss import REMOVAL, Loss
from ccsetup.engine.shell.expansion import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.api.event import Event
    from ccsetup.engine.shell.program import Program

_RULED_GIT_COMMANDS = {
    *("reset", "read-tree", "checkout", "switch", "restore", "checkout-index", "rm", "submodule"),
    *("clean", "stash", "branch", "update-ref", "worktree"),
    *("push", "reflog", "gc", "prune", "filter-branch", "filter-repo"),
}
_UNCERTAIN = {*"*?[", UNKNOWN}

_predicted: dict[Event, list[Loss]] = {}  # guard and undo share the answer.


def predict_losses(event: Event) -> list[Loss]:
    """A Loss for each program that may discard work, and each checkout that it touches.

    There is none for a scratch repository, for a removal outside the project, or in a replay.
    """
    if event not in _predicted:
        _predicted.clear()
        _predicted[event] = [] if event.is_replay else _predict(event)
    return _predicted[event]


def rules_of(event: Event) -> list[str]:
    """The rules under which the repository's state decides about the event, by its words alone."""
    if discards_worktree(event):
        return ["git-worktree-remove"]
    return [rule for program in event.commands if (rule := _rule_of(program, event))]


def may_destroy(git: Program) -> bool:
    """False for everyday commands, whose words need no closer reading."""
    return not _RULED_GIT_COMMANDS.isdisjoint(git.arguments)


def discards_worktree(event: Event) -> bool:
    if event.tool_name != "ExitWorktree" or event.tool_input.get("action") == "keep":
        return False
    return bool(event.tool_input.get("discard_changes"))


def _rule_of(program: Program, event: Event) -> str | None:
    if program.name == "git":
        if not may_destroy(program):
            return None
        from ccsetup.engine.losses.git_command import GitCommand

        return GitCommand(program, may_look=not event.is_replay).rule
    return REMOVAL if _removes(program) and not program.is_remote else None


def _removes(program: Program) -> bool:
    if program.name == "find":
        from ccsetup.engine.shell.find_command import FindCommand

        return any(term.removes_what_is_found for term in FindCommand(program.arguments).terms)
    if program.name == "rsync":
        from ccsetup.engine.shell.rsync_command import RsyncCommand

        rsync = RsyncCommand(program.arguments)
        return rsync.deletes and not rsync.destination.is_remote
    return program.name == "rm"


def _removes_nothing(program: Program) -> bool:
    """Whether it is an `rm` of plainly named paths, none of which is there."""
    if program.name != "rm" or program.via_xargs:
        return False
    paths = [program.scope.resolve(word) for word in program.arguments]
    return not any(_UNCERTAIN.intersection(path) or os.path.lexists(path) for path in paths)


def _predict(event: Event) -> list[Loss]:
    rules = [_rule_of(program, event) for program in event.commands]
    ruled = [program for program, rule in zip(event.commands, rules) if rule]
    moves_files = any(program.name == "mv" for program in event.commands)  # Perhaps to there.
    if not discards_worktree(event) and not any(
        moves_files or not _removes_nothing(program) for program in ruled
    ):
        return []
    from ccsetup.engine.losses.command_line import CommandLine

    line = CommandLine(event)
    return line.leave_worktree() if discards_worktree(event) else line.follow(rules)
