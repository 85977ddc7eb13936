"""From what a command line puts at stake to what a save must hold."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from ccsetup.engine.api import Event
from ccsetup.engine.hooks.undo.saves.git import Git
from ccsetup.engine.hooks.undo.saves.records import Scope
from ccsetup.engine.hooks.undo.unknown_targets import exposed_work
from ccsetup.engine.losses.generated_files import is_made_by_tools
from ccsetup.engine.losses.git_command import GitCommand
from ccsetup.engine.losses.loss import REMOVAL, Loss


def names_a_loss(loss: Loss) -> bool:
    """One that is partly unknown may still name some."""
    return bool(loss.lost_files or loss.lost_staged or loss.lost_commits or loss.lost_stashes)


def scopes_of(event: Event, losses: list[Loss]) -> list[Scope]:
    """One for each checkout. If work is lost, they hold all else that the line changes too."""
    roots = {os.path.realpath(loss.root) for loss in losses if names_a_loss(loss)}
    if roots:
        roots.update(os.path.realpath(loss.root) for loss in losses if loss.other_files)
    scopes = {root: Scope(root) for root in sorted(roots)}
    for loss in losses:
        scope = scopes.get(os.path.realpath(loss.root))
        if scope:
            _add(scope, loss)
            scope.moves_head |= loss.rule == "git-discard" and _switches_branch(event)
    _add_exposed(scopes, losses)
    return list(scopes.values())


def _add_exposed(scopes: dict[str, Scope], losses: list[Loss]) -> None:
    for root in {loss.root for loss in losses if loss.rule == REMOVAL and loss.unknown}:
        if exposed := exposed_work(root):
            scopes.setdefault(root, Scope(root)).exposed_files.update(exposed)


def _add(scope: Scope, loss: Loss) -> None:
    scope.files.update(loss.lost_files)
    scope.spare_files.update(loss.other_files)
    if loss.rule == "git-clean":
        scope.spare_files.update(_empty_folders(scope.root))
    scope.staged.update(loss.lost_staged)
    if loss.changes_index:
        scope.spare_staged.update(loss.lost_files, loss.other_files)
        scope.include_markers()
    scope.refs.update(loss.refs.keys() - {"HEAD"})
    scope.moves_head |= "HEAD" in loss.refs
    scope.commits.update(loss.lost_commits)
    scope.stashes.update(stash.commit for stash in loss.lost_stashes)


def _empty_folders(root: str) -> Iterator[str]:
    """`git clean` removes them too. They are no work, so its Loss leaves them out."""
    untracked = Git(root).run("ls-files", "-z", "--others", "--directory", "--exclude-standard")
    for top in [name for name in untracked.split("\0") if name.endswith("/")]:
        for folder, folders, files in os.walk(os.path.join(root, top)):
            if not folders and not files:
                yield Path(folder).relative_to(root).as_posix()
            folders[:] = [name for name in folders if not is_made_by_tools(name)]


def _switches_branch(event: Event) -> bool:
    """By force. A Loss tells which files that changes, but not that HEAD leaves its branch."""
    started = event.commands
    return any(_is_switch(GitCommand(each)) for each in started if each.name == "git")


def _is_switch(git: GitCommand) -> bool:
    if not git.rule or git.name not in ("checkout", "switch") or git.arguments.after_dashes:
        return False
    if not git.operands:
        return git.has("-b", "-B", "-c", "-C")
    return len(git.operands) == 1 and not os.path.lexists(os.path.join(git.folder, git.action))
