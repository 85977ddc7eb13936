"""Works out what `rm` and its like would take from the project that git could not give back."""

from __future__ import annotations

import os

from ccsetup.engine.losses.checkout import Checkout
from ccsetup.engine.losses.generated_files import Work
from ccsetup.engine.losses.loss import REMOVAL, CannotTell, Loss
from ccsetup.engine.losses.targets import Targets
from ccsetup.engine.system.disk import is_at_or_below, is_folder, is_within, relative
from ccsetup.engine.system.repository import is_linked, repository_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.losses.checkout import Clock
    from ccsetup.engine.losses.worktrees import Worktrees
    from ccsetup.engine.shell.program import Program

_MOST_PATHSPECS = 50  # With more, git is quicker to list everything.
_GIT_DATA = (".git/modules", ".git/worktrees")  # Of other checkouts, which git cannot give back.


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
        for root, paths in _by_checkout(targets.paths, worktrees, clock).items():
            _predict(losses.setdefault(root, Loss(REMOVAL, root)), paths, clock)
        for root in _take_out_worktrees(own, worktrees):
            _predict(losses.setdefault(root, Loss(REMOVAL, root)), [""], clock)
    except CannotTell as error:
        own.give_up(error)
    except OSError as error:
        own.give_up(CannotTell(f"{error.filename} cannot be read"))
    return list(losses.values())


def _take_out_worktrees(loss: Loss, worktrees: Worktrees) -> list[str]:
    """Those inside a removed folder. The outer checkout takes all their files for untracked."""
    roots = []
    for link in [path for path in loss.files if path.endswith("/.git")]:
        folder = link.removesuffix(".git")
        root = os.path.normpath(os.path.join(loss.root, folder))
        if worktrees.shares_the_repository(root):
            loss.files = [path for path in loss.files if not path.startswith(folder)]
            roots.append(root)
    return roots


def _by_checkout(paths: list[str], worktrees: Worktrees, clock: Clock) -> dict[str, list[str]]:
    """Those in the project, each relative to the root of its own checkout."""
    found: dict[str, list[str]] = {}
    roots: dict[str, str | None] = {}
    histories = set(filter(_is_history, paths))
    for path in paths:
        is_whole = is_folder(path) and (path == worktrees.project or is_linked(path))
        folder = path if is_whole else os.path.dirname(path)
        if folder not in roots:
            clock.check()
            roots[folder] = _root_of(folder, worktrees, histories)
        root = roots[folder]
        name = relative(path, root or path)
        if root and (name.startswith(_GIT_DATA) or not is_within(name, ".git")):
            found.setdefault(root, []).append(name)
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


def _predict(loss: Loss, paths: list[str], clock: Clock) -> None:
    checkout = Checkout(loss.root, loss.root, clock)
    committed: set[str] = set()
    if os.path.exists(checkout.path(".git")):
        literal = [f":(literal){path or '.'}" for path in paths]
        pathspecs = literal if len(paths) <= _MOST_PATHSPECS else []
        # Git does not watch a file that is marked assume-unchanged or skip-worktree.
        committed = {line[2:] for line in checkout.files("-v", "--", *pathspecs) if line[0] == "H"}
    if committed:
        committed -= {each.path for each in checkout.changes(pathspecs) if each.is_edited}
    work = Work(checkout)
    loss.files = work.under(paths, but=committed)
    removed = set(paths)
    loss.other_paths = work.left_out + sorted(
        path for path in committed if is_at_or_below(path, removed)
    )
