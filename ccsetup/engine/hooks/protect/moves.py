"""The git commands that point a branch at another commit, without committing on it."""

from __future__ import annotations

from ccsetup.engine.effects.head import BRANCHES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.effects.head import Head
    from ccsetup.engine.losses.git_command import GitCommand


def moved_branches(git: GitCommand, head: Head) -> dict[str, str]:
    """Each branch, with the revision that it would point at."""
    first, second = [*git.operands, "HEAD", "HEAD"][:2]
    if git.name == "branch":
        return _by_git_branch(git, first, second)
    if git.name in ("checkout", "switch"):
        branch = git.arguments.value("-B", "-C", "--force-create")
        return {branch: first} if branch else {}
    if git.name == "update-ref" and not git.has("-d"):
        return {head.branch if first == "HEAD" else first.removeprefix(BRANCHES): second}
    if git.name == "reset" and len(git.operands) == 1 and not git.arguments.after_dashes:
        return {head.branch: first}
    if git.name == "rebase" and git.operands:
        return {head.branch if second == "HEAD" else second: first}
    if git.name == "fetch":
        return _by_refspecs(first, git.operands[1:])
    return {}


def _by_git_branch(git: GitCommand, first: str, second: str) -> dict[str, str]:
    if git.has("-M", "-C") or (git.is_forced and git.has("-m", "--move", "-c", "--copy")):
        return {second: first} if len(git.operands) > 1 else {first: "HEAD"}
    return {first: second} if git.is_forced and not git.has("-d", "-D", "--delete") else {}


def _by_refspecs(remote: str, refspecs: list[str]) -> dict[str, str]:
    moves = {}
    for refspec in refspecs:
        source, _, branch = refspec.removeprefix("+").replace(BRANCHES, "").partition(":")
        moves[branch] = source if remote == "." else f"{remote}/{source}"
    return moves
