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
from ccsetup.engine.losses.loss import REMOVAL, Stake


def names_a_loss(stake: Stake) -> bool:
    """One that is partly unknown may still name some."""
    return bool(stake.lost_files or stake.lost_staged or stake.lost_commits or stake.lost_stashes)


def scopes_of(event: Event, stakes: list[Stake]) -> list[Scope]:
    """One for each checkout. If work is lost, they hold all else that the line changes too."""
    roots = {os.path.realpath(stake.root) for stake in stakes if names_a_loss(stake)}
    if roots:
        roots.update(os.path.realpath(stake.root) for stake in stakes if stake.other_files)
    scopes = {root: Scope(root) for root in sorted(roots)}
    for stake in stakes:
        scope = scopes.get(os.path.realpath(stake.root))
        if scope:
            _add(scope, stake)
            scope.moves_head |= stake.rule == "git-discard" and _switches_branch(event)
    _add_exposed(scopes, stakes)
    return list(scopes.values())


def _add_exposed(scopes: dict[str, Scope], stakes: list[Stake]) -> None:
    for root in {stake.root for stake in stakes if stake.rule == REMOVAL and stake.unknown}:
        if exposed := exposed_work(root):
            scopes.setdefault(root, Scope(root)).exposed_files.update(exposed)


def _add(scope: Scope, stake: Stake) -> None:
    scope.files.update(stake.lost_files)
    scope.spare_files.update(stake.other_files)
    if stake.rule == "git-clean":
        scope.spare_files.update(_empty_folders(scope.root))
    scope.staged.update(stake.lost_staged)
    if stake.changes_index:
        scope.spare_staged.update(stake.lost_files, stake.other_files)
        scope.include_markers()
    scope.refs.update(stake.refs.keys() - {"HEAD"})
    scope.moves_head |= "HEAD" in stake.refs
    scope.commits.update(stake.lost_commits)
    scope.stashes.update(stash.commit for stash in stake.lost_stashes)


def _empty_folders(root: str) -> Iterator[str]:
    """`git clean` removes them too. They are no work, so its Stake leaves them out."""
    untracked = Git(root).run("ls-files", "-z", "--others", "--directory", "--exclude-standard")
    for top in [name for name in untracked.split("\0") if name.endswith("/")]:
        for folder, folders, files in os.walk(os.path.join(root, top)):
            if not folders and not files:
                yield Path(folder).relative_to(root).as_posix()
            folders[:] = [name for name in folders if not is_made_by_tools(name)]


def _switches_branch(event: Event) -> bool:
    """By force. A Stake tells which files that changes, but not that HEAD leaves its branch."""
    started = event.commands
    return any(_is_switch(GitCommand(each)) for each in started if each.name == "git")


def _is_switch(git: GitCommand) -> bool:
    if not git.rule or git.name not in ("checkout", "switch") or git.arguments.after_dashes:
        return False
    if not git.operands:
        return git.has("-b", "-B", "-c", "-C")
    return len(git.operands) == 1 and not os.path.lexists(os.path.join(git.folder, git.action))
