"""Works out what `rm` and its like would take from the project that git could not give back."""

from __future__ import annotations

import os

from ccsetup.engine.losses.checkout import Checkout
from ccsetup.engine.losses.generated_files import Work, is_made_by_tools
from ccsetup.engine.losses.loss import REMOVAL, CannotTell, Loss, PastLimits
from ccsetup.engine.losses.targets import Targets
from ccsetup.engine.system.disk import is_folder, is_within, relative
from ccsetup.engine.system.repository import is_linked, repository_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.losses.checkout import Clock
    from ccsetup.engine.losses.worktrees import Worktrees
    from ccsetup.engine.shell.program import Program

_MOST_PATHSPECS = 50  # With more, git is quicker to list everything.


def removal_losses(
    program: Program, moves: list[Program], worktrees: Worktrees, clock: Clock
) -> list[Loss]:
    """`moves` are the `mv` commands that run before it."""
    targets = Targets(worktrees, clock)
    own = Loss(REMOVAL, worktrees.project)
    losses = {own.root: own}
    try:
        targets.add_removed_by(program)
        for move in moves if program.name == "rm" else []:
            targets.add_moved_in(move, program)
        own.unknown = targets.unknown
        for root, paths in _by_checkout(targets.paths, worktrees).items():
            loss = losses.setdefault(root, Loss(REMOVAL, root))
            _foresee(loss, paths, Checkout(root, root, clock))
        for root in _take_out_worktrees(own, worktrees):
            loss = losses.setdefault(root, Loss(REMOVAL, root))
            _foresee(loss, [""], Checkout(root, root, clock))
    except CannotTell as error:
        own.unknown = str(error)
        own.is_past_limits = isinstance(error, PastLimits)
    return list(losses.values())


def _take_out_worktrees(loss: Loss, worktrees: Worktrees) -> list[str]:
    """Those inside a removed folder. The outer checkout takes all their files for untracked."""
    roots = []
    for link in [path for path in loss.lost_files if path.endswith("/.git")]:
        folder = link.removesuffix(".git")
        root = os.path.normpath(os.path.join(loss.root, folder))
        if worktrees.shares_the_repository(root):
            loss.lost_files = [path for path in loss.lost_files if not path.startswith(folder)]
            roots.append(root)
    return roots


def _by_checkout(paths: list[str], worktrees: Worktrees) -> dict[str, list[str]]:
    """Those in the project, each relative to the root of its own checkout."""
    found: dict[str, list[str]] = {}
    roots: dict[str, str | None] = {}
    histories = set(filter(_is_history, paths))
    for path in paths:
        is_whole = is_folder(path) and (path == worktrees.project or is_linked(path))
        folder = path if is_whole else os.path.dirname(path)
        if folder not in roots:
            roots[folder] = _root_of(folder, worktrees, histories)
        root = roots[folder]
        if root and not is_within(path, os.path.join(root, ".git")):
            found.setdefault(root, []).append(relative(path, root))
    return found


def _is_history(path: str) -> bool:
    return os.path.basename(path) == ".git" and is_folder(path)


def _root_of(folder: str, worktrees: Worktrees, histories: set[str]) -> str | None:
    """A nested repository whose `.git` is among the removed `histories` can give nothing back."""
    if not worktrees.in_project(folder):
        return None
    root = repository_root(folder) or worktrees.project
    if root != worktrees.project and os.path.join(root, ".git") in histories:
        return _root_of(os.path.dirname(root), worktrees, histories)
    return root


def _foresee(loss: Loss, paths: list[str], checkout: Checkout) -> None:
    if not os.path.exists(checkout.path(".git")):
        loss.lost_files = Work(checkout).under(paths)
        return
    if all(is_made_by_tools(path.rpartition("/")[2]) for path in paths):
        return
    _foresee_with_git(loss, paths, checkout)


def _pathspecs(paths: list[str]) -> list[str]:
    if len(paths) > _MOST_PATHSPECS:
        return []
    return [f":(literal){path or '.'}" for path in paths]


def _foresee_with_git(loss: Loss, paths: list[str], checkout: Checkout) -> None:
    pathspecs = _pathspecs(paths)
    tagged = checkout.files("-v", "--", *pathspecs)
    tracked = [line[2:] for line in tagged]
    # Git does not watch a file that is marked assume-unchanged or skip-worktree.
    watched = {line[2:] for line in tagged if line.startswith("H")}
    recoverable = watched - {each.path for each in checkout.changes(pathspecs) if each.is_edited}
    loss.lost_files = Work(checkout, tracked).under(paths, but=recoverable)
    if loss.lost_files:
        removed = set(paths)
        loss.other_files = sorted(path for path in recoverable if _is_under(path, removed))


def _is_under(path: str, folders: set[str]) -> bool:
    while path and path not in folders:
        path = path.rpartition("/")[0]
    return path in folders
