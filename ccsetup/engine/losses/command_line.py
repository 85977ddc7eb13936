"""Goes through a command line in order, and predicts what each step would discard."""

from __future__ import annotations

import os

from ccsetup.engine.api.event import Event
from ccsetup.engine.losses import git_losses
from ccsetup.engine.losses.checkout import Checkout, Clock
from ccsetup.engine.losses.earlier_steps import EarlierSteps
from ccsetup.engine.losses.git_command import GitCommand
from ccsetup.engine.losses.loss import CannotTell, Loss
from ccsetup.engine.losses.removals import removal_losses
from ccsetup.engine.losses.worktrees import Worktrees
from ccsetup.engine.shell.expansion import UNKNOWN, UNSET
from ccsetup.engine.shell.locations import Places
from ccsetup.engine.shell.program import Program
from ccsetup.engine.system.disk import is_within
from ccsetup.engine.system.repository import is_linked, repository_root


class CommandLine:
    def __init__(self, event: Event) -> None:
        self._steps = event.commands
        self._cwd = event.cwd
        self._worktrees = Worktrees(event.project_dir)
        self._places = Places(event.project_dir, event.cwd, reads_disk=True)
        self._earlier = EarlierSteps(event.command)
        self._clock = Clock()
        self._find: Program | None = None  # The last one that removes.

    def follow(self, rules: list[str | None]) -> list[Loss]:
        """`rules` has guard's rule for each step, if there is one."""
        losses = []
        for program, rule in zip(self._steps, rules):
            self._earlier.reach(program)
            if rule and program.name == "git":
                losses += self._git_losses(GitCommand(program), rule)
            elif rule:
                losses += self._removal_losses(program)
            self._earlier.add(program, only_discards=bool(rule))
        return losses

    def leave_worktree(self) -> list[Loss]:
        """ExitWorktree removes the worktree that Claude is in, and its branch."""
        root = repository_root(os.path.realpath(self._cwd))
        loss = Loss("git-worktree-remove", root or self._cwd)
        try:
            if not root or not is_linked(root):
                raise CannotTell("the working directory is not in the worktree")
            prediction = git_losses.Prediction(
                loss, Checkout(root, root, self._clock), self._earlier
            )
            prediction.remove_worktree(with_branch=True)
        except CannotTell as error:
            loss.give_up(error)
        return [loss]

    def _removal_losses(self, program: Program) -> list[Loss]:
        if program.name == "find":
            self._find = program
        elif self._find and _is_started_by(program, self._find):
            return []  # The loss of the `find` covers it.
        return removal_losses(program, self._earlier.moves, self._worktrees, self._clock)

    def _git_losses(self, git: GitCommand, rule: str) -> list[Loss]:
        loss = Loss(rule, self._worktrees.project)
        loss.in_project = False
        try:
            checkout = self._checkout(git)
            if not checkout:
                return []
            loss.root = checkout.root
            loss.in_project = self._worktrees.in_project(checkout.root)
            git_losses.predict(git, git_losses.Prediction(loss, checkout, self._earlier))
        except CannotTell as error:
            loss.give_up(error)
        return [loss]

    def _checkout(self, git: GitCommand) -> Checkout | None:
        """None for a scratch repository."""
        git_dir = _location(git, "--git-dir", "GIT_DIR")
        work_tree = _location(git, "--work-tree", "GIT_WORK_TREE")
        if git.program.is_remote:
            raise CannotTell("it runs in a container or on another host")
        if UNKNOWN in f"{git.folder}{git_dir}{work_tree}":
            raise CannotTell("its folder is only known once it runs")
        folder = self._folder_of(git)
        root, git_dir = _root_and_git_dir(folder, work_tree, git_dir)
        if all(self._is_scratch(part or folder) for part in (root, git_dir)):
            return None
        if not root or not os.path.isdir(folder):
            raise CannotTell(f"there is no repository at {folder} now")
        return Checkout(root, folder if is_within(folder, root) else root, self._clock, git_dir)

    def _folder_of(self, git: GitCommand) -> str:
        """After a `cd` to a scratch folder that is not there, git runs where the shell was."""
        scope, earlier = git.program.scope, self._earlier
        folder = os.path.realpath(git.folder)
        is_reached = os.path.isdir(scope.cwd) or earlier.all_succeed or earlier.makes_folders
        if is_reached or not self._is_scratch(folder):
            return folder
        before = scope.lookup("OLDPWD")[0]
        if git.folder != scope.cwd or not os.path.isdir(before.replace(UNKNOWN, "?")):
            raise CannotTell(f"there is no repository at {folder} now")
        return os.path.realpath(before)

    def _is_scratch(self, path: str) -> bool:
        """A worktree of the project is not, wherever it lies."""
        return self._places.is_scratch(path) and not self._worktrees.in_project(path)


def _root_and_git_dir(
    folder: str, work_tree: str | None, git_dir: str | None
) -> tuple[str | None, str | None]:
    """Git works out whichever of the two it is not given."""
    if git_dir:
        return work_tree or folder, git_dir
    root = repository_root(folder)
    if work_tree and root:
        return work_tree, os.path.join(root, ".git")
    return work_tree or root, None


def _is_started_by(program: Program, find: Program) -> bool:
    return program.scope.parent is find.scope and UNKNOWN in "".join(program.arguments)


def _location(git: GitCommand, flag: str, variable: str) -> str | None:
    value = git.options.flags.get(flag) or git.program.scope.lookup(variable)[0]
    is_set = value not in ("", UNSET) and not (value == UNKNOWN and git.program.scope.has_sourced)
    if not is_set:
        return None
    path = os.path.join(git.folder, value)
    return path if UNKNOWN in path else os.path.realpath(path)
