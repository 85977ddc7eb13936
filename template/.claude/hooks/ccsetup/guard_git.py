"""The guard's rules for git: commands that discard work or overwrite shared history."""

from __future__ import annotations

import os

from runtime.arguments import Arguments
from runtime.expansion import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from runtime.programs import Program

REASONS = {
    "git-reset": "This reset would discard uncommitted changes for good. `git stash` keeps them, "
    "and `git reset --keep` or `--soft` moves the branch without losing them.",
    "git-discard": "This would overwrite uncommitted changes to files, and git has no copy of "
    "them. `git stash push -- PATH` sets them aside instead.",
    "git-clean": "This would delete untracked files, and git has no copy of them. `git clean -n` "
    "lists them, and `git stash -u` sets them aside.",
    "git-stash-drop": "This would lose stashed work. `git stash show -p` shows it, and "
    "`git stash pop` or `git stash branch NAME` brings it back.",
    "git-branch-delete": "This would delete a branch along with its unmerged commits. "
    "`git branch -d` deletes it only once it is merged.",
    "git-force-push": "This would overwrite commits on the remote that others may have pushed. "
    "`git push --force-with-lease` does so only if nobody has.",
    "git-remote-delete": "This would delete a branch or tag on the remote, for everyone. "
    "`git branch -r --merged` shows whether its commits would be lost.",
    "git-worktree-remove": "This would delete a worktree along with its uncommitted changes. "
    "`git worktree remove` without --force does so only if it is clean.",
    "git-history": "This would rewrite history or destroy the record that lost commits are "
    "recovered from. Plain `git gc` keeps that record, and a fresh clone is safe to rewrite.",
}

_GLOBAL_VALUED = "-C -c --git-dir --work-tree --namespace --config-env"
_VALUED = {
    "checkout": "-b -B --orphan --conflict --pathspec-from-file",
    "switch": "-c -C --create --force-create --orphan",
    "restore": "-s --source --pathspec-from-file",
    "clean": "-e --exclude",
    "push": "-o --push-option --repo --receive-pack --exec",
    "branch": "-u --set-upstream-to --format --sort",
    "stash": "-m --message",
}


def dangers(program: Program) -> Iterator[tuple[str, str]]:
    git = Arguments(program.arguments, _GLOBAL_VALUED, stop_at_operand=True)
    if not git.operands or git.has("--help"):
        return
    command, *words = git.operands
    arguments = Arguments(words, _VALUED.get(command, ""))
    if "--help" in arguments.flags or "-h" in arguments.flags:
        return
    if command == "checkout":
        folder = program.scope.resolve(git.flags.get("-C", "."))
        rules = {"git-discard": _checkout_discards(arguments, folder)}
    else:
        rules = _rules(command, arguments)
    yield from ((rule, REASONS[rule]) for rule, broken in rules.items() if broken)


def _rules(command: str, arguments: Arguments) -> dict[str, bool]:
    has, operands = arguments.has, arguments.operands
    action = operands[0] if operands else ""
    force, rehearsal = has("-f", "--force"), has("-n", "--dry-run")
    if command == "reset":
        return {"git-reset": has("--hard", "--merge")}
    if command == "read-tree":
        return {"git-reset": has("--reset") and has("-u") and not rehearsal}
    if command == "switch":
        return {"git-discard": force or has("--discard-changes")}
    if command == "restore":
        touches_files = has("-W", "--worktree") or not has("-S", "--staged")
        return {"git-discard": touches_files and not has("--ours", "--theirs")}
    if command == "checkout-index":
        return {"git-discard": force and not has("--prefix")}
    if command == "rm":
        everything = bool({".", "./", "*", ":/"} & set(operands))
        return {"git-discard": force and everything and not rehearsal and not has("--cached")}
    if command == "submodule":
        return {"git-discard": force and action in ("deinit", "update")}
    if command == "clean":
        return {"git-clean": force and not rehearsal}
    if command == "stash":
        return {"git-stash-drop": action in ("drop", "clear")}
    if command == "branch":
        unmerged_too = has("-D") or (force and has("-d", "--delete"))
        return {"git-branch-delete": unmerged_too and not has("-r", "--remotes")}
    if command == "update-ref":
        return {"git-branch-delete": has("-d") and action.startswith(("refs/heads/", "HEAD"))}
    if command == "worktree":
        return {"git-worktree-remove": force and action == "remove"}
    if command == "push" and not rehearsal:
        marks = {refspec[0] for refspec in operands if len(refspec) > 1}
        return {
            "git-force-push": force or has("--mirror") or "+" in marks,
            "git-remote-delete": has("-d", "--delete", "--prune") or ":" in marks,
        }
    if command == "reflog":
        return {"git-history": action in ("delete", "expire", "drop") and not rehearsal}
    if command == "gc":
        return {"git-history": arguments.value("--prune") in ("now", "all")}
    if command in ("prune", "filter-branch", "filter-repo"):
        return {"git-history": not rehearsal and not has("--analyze")}
    return {}


def _checkout_discards(arguments: Arguments, folder: str) -> bool:
    operands = arguments.operands
    if arguments.has("-f", "--force", "--pathspec-from-file"):
        return True
    # Starting a branch, or picking a side in a conflict, loses nothing.
    if arguments.has("-b", "-B", "--orphan", "--detach", "-t", "--track", "--ours", "--theirs"):
        return False
    if arguments.after_dashes or len(operands) > 1:
        return True
    if not operands or UNKNOWN in operands[0]:
        return False
    # One operand is a branch, unless it can only be a path.
    name = operands[0]
    if name.startswith((".", ":/")) or name.endswith("/") or "*" in name:
        return True
    return UNKNOWN not in folder and _is_path_and_no_branch(name, folder)


def _is_path_and_no_branch(name: str, folder: str) -> bool:
    if not os.path.lexists(os.path.join(folder, name)):
        return False
    from runtime.process import git

    refs = git(folder, "for-each-ref", f"refs/*/{name}", f"refs/remotes/*/{name}")
    return not refs
