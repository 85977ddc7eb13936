"""Goes through a command line in order, and gives each step that may discard work its Loss."""

from __future__ import annotations

import os

from ccsetup.engine.losses.checkout import Checkout, Clock
from ccsetup.engine.losses.earlier_steps import Earlier, sources_and_destination
from ccsetup.engine.losses.forecast import Forecast
from ccsetup.engine.losses.git_command import GitCommand
from ccsetup.engine.losses.inline_code import runs_removing_code
from ccsetup.engine.losses.loss import CannotTell, Loss, PastLimits
from ccsetup.engine.losses.worktrees import Worktrees
from ccsetup.engine.shell.expansion import UNKNOWN, UNSET
from ccsetup.engine.shell.locations import Places
from ccsetup.engine.system.disk import is_within
from ccsetup.engine.system.repository import is_linked, repository_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.api.event import Event
    from ccsetup.engine.shell.program import Program


class Line:
    def __init__(self, event: Event, steps: list[Program]) -> None:
        self._steps = steps
        self._cwd = event.cwd
        self._worktrees = Worktrees(event.project_dir)
        self._places = Places(event.project_dir, event.cwd, reads_disk=not event.is_replay)
        self._earlier = Earlier(event.command, steps)
        self._clock = Clock()
        self._find: Program | None = None  # The last one that removes.

    def follow(self, rules: list[str | None]) -> list[Loss]:
        losses = []
        for program, rule in zip(self._steps, rules):
            if rule:
                losses += self._losses(program, rule)
            else:
                self._note(program)
            if any(map(self._may_be_work, map(program.scope.resolve, program.writes))):
                self._earlier.note_files_changed(f"{program.name} >".strip())
        return losses

    def leave_worktree(self) -> list[Loss]:
        """ExitWorktree removes the worktree that Claude is in, and its branch."""
        root = repository_root(os.path.realpath(self._cwd))
        loss = Loss("git-worktree-remove", root or self._cwd)
        try:
            if not root or not is_linked(root):
                raise CannotTell("the working directory is not in the worktree")
            forecast = Forecast(loss, Checkout(root, root, self._clock), self._earlier)
            forecast.remove_worktree(with_branch=True)
        except CannotTell as error:
            _give_up(loss, error)
        return [loss]

    def _may_be_work(self, path: str) -> bool:
        if UNKNOWN in path:
            return True
        return not is_within(path, "/dev") and not self._is_scratch(os.path.realpath(path))

    def _is_scratch(self, path: str) -> bool:
        """A worktree of the project is not, wherever it lies."""
        return self._places.is_scratch(path) and not self._worktrees.in_project(path)

    def _is_backup(self, program: Program) -> bool:
        """Whether it is a `cp` that writes only in a scratch folder."""
        if program.name != "cp":
            return False
        sources, destination = sources_and_destination(program)
        names = [os.path.basename(source.rstrip("/")) for source in sources]
        copies = [program.scope.resolve(os.path.join(destination, name)) for name in names]
        return bool(copies) and not any(map(self._may_be_work, copies))

    def _note(self, program: Program) -> None:
        if self._is_backup(program):
            self._earlier.makes_folders = True
            return
        if program.name != "git":
            self._earlier.note_program(program)
            return
        git = GitCommand(program)
        try:
            self._earlier.note_git(git, self._checkout(git))
        except CannotTell:
            self._earlier.note_git(git, None)

    def _losses(self, program: Program, rule: str) -> list[Loss]:
        if program.name == "git":
            losses = self._git_losses(GitCommand(program), rule)
        else:
            losses = self._removal_losses(program)
        self._earlier.note_discarded(program, losses)
        return losses

    def _removal_losses(self, program: Program) -> list[Loss]:
        from ccsetup.engine.losses.removals import removal_losses

        if runs_removing_code(program):
            self._earlier.note_program(program)  # It may write files too.
        elif program.name == "find":
            self._find = program
        elif self._find and _is_started_by(program, self._find):
            return []  # The Loss of the `find` covers it.
        return removal_losses(program, self._earlier.moves, self._worktrees, self._clock)

    def _git_losses(self, git: GitCommand, rule: str) -> list[Loss]:
        from ccsetup.engine.losses.git_losses import foresee

        loss = Loss(rule, self._worktrees.project)
        try:
            checkout = self._checkout(git)
            if not checkout:
                return []
            loss.root = checkout.root
            loss.in_project = self._worktrees.in_project(checkout.root)
            foresee(git, Forecast(loss, checkout, self._earlier))
        except CannotTell as error:
            _give_up(loss, error)
        return [loss]

    def _checkout(self, git: GitCommand) -> Checkout | None:
        """None for a scratch repository."""
        git_dir = _location(git, "--git-dir", "GIT_DIR")
        work_tree = _location(git, "--work-tree", "GIT_WORK_TREE")
        _check_place(git, f"{git.folder}{git_dir}{work_tree}")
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


def _check_place(git: GitCommand, paths: str) -> None:
    if git.program.is_remote:
        raise CannotTell("it runs in a container or on another host")
    if UNKNOWN in paths:
        raise CannotTell("its folder is only known once it runs")


def _location(git: GitCommand, flag: str, variable: str) -> str | None:
    value = git.options.flags.get(flag) or git.program.scope.lookup(variable)[0]
    is_set = value not in ("", UNSET) and not (value == UNKNOWN and git.program.scope.has_sourced)
    if not is_set:
        return None
    path = os.path.join(git.folder, value)
    return path if UNKNOWN in path else os.path.realpath(path)


def _give_up(loss: Loss, error: CannotTell) -> None:
    loss.unknown = str(error)
    loss.is_past_limits = isinstance(error, PastLimits)
