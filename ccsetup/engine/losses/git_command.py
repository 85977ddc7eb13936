"""Reads a git command, and tells from its words alone which rule it may come under."""

from __future__ import annotations

import os

from ccsetup.engine.losses.loss import REMOVAL
from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.expansion import UNKNOWN
from ccsetup.engine.system.git import ask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ccsetup.engine.shell.program import Program

_GLOBAL_VALUED = "-C -c --git-dir --work-tree --namespace --config-env"
_VALUED = {
    "checkout": "-b -B --orphan --conflict --pathspec-from-file",
    "switch": "-c -C --create --force-create --orphan",
    "restore": "-s --source --pathspec-from-file",
    "clean": "-e --exclude",
    "push": "-o --push-option --repo --receive-pack --exec",
    "branch": "-u --set-upstream-to --format --sort",
    "stash": "-m --message",
    "merge": "-m --message -s --strategy -X --strategy-option",
    "update-ref": "-m",
}
_EVERYTHING = {".", "./", "*", ":/"}


class GitCommand:
    def __init__(self, program: Program, may_look: bool = True) -> None:
        self.program = program
        self.may_look = may_look and not program.is_remote  # At the disk, for a path's name.
        self.options = Arguments(program.arguments, _GLOBAL_VALUED, stop_at_operand=True)
        self.name, *self.words = self.options.operands or [""]
        self.arguments = Arguments(self.words, _VALUED.get(self.name, ""))
        self.has = self.arguments.has
        self.operands = self.arguments.operands
        self.action = self.operands[0] if self.operands else ""
        self.is_forced = self.has("-f", "--force")

    @property
    def only_shows(self) -> bool:
        """Whether it asks for help, or for a dry run."""
        flags = self.arguments.flags
        asks_for_help = self.options.has("--help") or "--help" in flags or "-h" in flags
        return asks_for_help or self.has("-n", "--dry-run")

    @property
    def option_words(self) -> list[str]:
        """Those before the command's name."""
        words = self.program.arguments
        return words[: len(words) - len(self.options.operands)]

    @property
    def folder(self) -> str:
        scope = self.program.scope.child()
        words = self.option_words
        for flag, value in zip(words, words[1:]):
            if flag == "-C":
                scope.cwd = scope.resolve(value)
        return scope.cwd

    @property
    def discarding_rule(self) -> str | None:
        """The rule for a form whose very purpose is to discard work."""
        if self.only_shows or self.name not in _DISCARDING:
            return None
        rule, applies = _DISCARDING[self.name]
        return rule if applies(self) else None

    @property
    def rule(self) -> str | None:
        """That rule, or the one for a form that can lose work on its way."""
        if rule := self.discarding_rule:
            return rule
        if self.only_shows or self.name not in _RISKY:
            return None
        rule, applies = _RISKY[self.name]
        return rule if applies(self) else None


def _checkout_discards(git: GitCommand) -> bool:
    if git.is_forced or git.has("--pathspec-from-file"):
        return True
    # Starting a branch, or picking a side in a conflict, loses nothing.
    if git.has("-b", "-B", "--orphan", "--detach", "-t", "--track", "--ours", "--theirs"):
        return False
    if git.arguments.after_dashes or len(git.operands) > 1:
        return True
    return bool(git.action) and _can_only_be_a_path(git)


def _can_only_be_a_path(command: GitCommand) -> bool:
    name, folder = command.action, command.folder
    if UNKNOWN in name:
        return False
    if name.startswith((".", ":/")) or name.endswith("/") or "*" in name:
        return True
    if not command.may_look or UNKNOWN in folder or not os.path.lexists(os.path.join(folder, name)):
        return False
    return not ask(folder, "for-each-ref", f"refs/*/{name}", f"refs/remotes/*/{name}")


def _restore_discards(git: GitCommand) -> bool:
    touches_files = git.has("-W", "--worktree") or not git.has("-S", "--staged")
    return touches_files and not git.has("--ours", "--theirs")


def _removes_by_force(git: GitCommand) -> bool:
    return git.is_forced and not git.has("--cached")


def _removes_everything(git: GitCommand) -> bool:
    return _removes_by_force(git) and not _EVERYTHING.isdisjoint(git.operands)


def _deletes_unmerged(git: GitCommand) -> bool:
    unmerged_too = git.has("-D") or (git.is_forced and git.has("-d", "--delete"))
    return unmerged_too and not git.has("-r", "--remotes")


def _deletes_branch_ref(git: GitCommand) -> bool:
    return git.has("-d") and git.action.startswith(("refs/heads/", "HEAD"))


def _moves_branch(git: GitCommand) -> bool:
    return git.is_forced and not git.has("-d", "--delete", "-m", "--move", "-c", "--copy")


_DISCARDING: dict[str, tuple[str, Callable[[GitCommand], bool]]] = {
    "reset": ("git-reset", lambda git: git.has("--hard", "--merge")),
    "read-tree": ("git-reset", lambda git: git.has("--reset") and git.has("-u")),
    "checkout": ("git-discard", _checkout_discards),
    "switch": ("git-discard", lambda git: git.is_forced or git.has("--discard-changes")),
    "restore": ("git-discard", _restore_discards),
    "checkout-index": ("git-discard", lambda git: git.is_forced and not git.has("--prefix")),
    "rm": ("git-discard", _removes_everything),
    "submodule": ("git-discard", lambda git: git.is_forced and git.action in ("deinit", "update")),
    "clean": ("git-clean", lambda git: git.is_forced),
    "stash": ("git-stash-drop", lambda git: git.action in ("drop", "clear")),
    "branch": ("git-branch-delete", _deletes_unmerged),
    "update-ref": ("git-branch-delete", _deletes_branch_ref),
    "worktree": ("git-worktree-remove", lambda git: git.is_forced and git.action == "remove"),
}
_RISKY: dict[str, tuple[str, Callable[[GitCommand], bool]]] = {
    "reset": ("git-reset", lambda git: git.has("--keep")),
    "checkout": ("git-reset", lambda git: git.has("-B")),
    "switch": ("git-reset", lambda git: git.has("-C", "--force-create")),
    "branch": ("git-reset", _moves_branch),
    "rm": (REMOVAL, _removes_by_force),
    "worktree": (REMOVAL, lambda git: git.action == "remove"),  # Ignored files go unasked.
}
