"""The branch that a call acts on. Git is started only where its files do not say."""

from __future__ import annotations

import os

from ccsetup.engine.system.repository import first_line, git_folder, repository_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.shell.program import Program

_ON_A_BRANCH = "ref: refs/heads/"
_IN_A_REFTABLE = ".invalid"


def branch_at(path: str) -> str:
    root = repository_root(os.path.normpath(path))
    head = first_line(os.path.join(git_folder(root), "HEAD")) if root else ""
    branch = head.removeprefix(_ON_A_BRANCH) if head.startswith(_ON_A_BRANCH) else ""
    if root and branch == _IN_A_REFTABLE:
        from ccsetup.engine.system import git

        return git.ask(root, "branch", "--show-current") or ""
    return branch


def branch_for(line: list[Program], position: int) -> str:
    """After any `cd` and any switch that comes earlier on the line."""
    program = line[position]
    gits = [each for each in line[: position + 1] if each.name in ("git", "gh", "glab")]
    if all({"switch", "checkout", "-C", "pr"}.isdisjoint(each.arguments) for each in gits):
        return branch_at(program.scope.cwd)
    from ccsetup.engine.effects.head import Head
    from ccsetup.engine.losses.checkout import Checkout, Clock
    from ccsetup.engine.losses.git_command import GitCommand
    from ccsetup.engine.losses.loss import CannotTell

    root = repository_root(GitCommand(program).folder if program in gits else program.scope.cwd)
    if not root:
        return ""
    head = Head(Checkout(root, root, Clock()))
    try:
        for git in [GitCommand(each) for each in gits if each is not program]:
            if repository_root(git.folder) == root:
                head.follow(git)
        return head.branch
    except CannotTell:
        return branch_at(root)
