"""Predicts what each discarding form of git would lose. In doubt, it predicts too much."""

from __future__ import annotations

import os

from ccsetup.engine.losses.checkout import NOT_SPELLED_OUT, Checkout
from ccsetup.engine.losses.earlier_steps import EarlierSteps
from ccsetup.engine.losses.generated_files import Work
from ccsetup.engine.losses.git_command import GitCommand
from ccsetup.engine.losses.loss import CannotTell, Loss
from ccsetup.engine.shell.expansion import UNKNOWN
from ccsetup.engine.system.fast import Regex
from ccsetup.engine.system.repository import is_linked, worktrees_of

_STASH_POSITION = Regex(r"(?:(?:refs/)?stash@\{)?(\d{1,9})\}?")
_WHOLE_TREE = [":/"]
_BRANCHES = "refs/heads/"
_STASHES_UNTRACKED = ("-u", "--include-untracked", "-a", "--all")


class Prediction:
    """Fills in a Loss for the two things that git does: overwriting files, and moving refs."""

    def __init__(self, loss: Loss, checkout: Checkout, earlier: EarlierSteps) -> None:
        self.loss = loss
        self.checkout = checkout
        self.earlier = earlier
        stash = earlier.stash_in(checkout.folder)
        # Git refuses to stash a conflict, or a file added with --intent-to-add.
        is_refused = stash and checkout.attempt("diff-files", "--name-only", "--diff-filter=AU")
        self.stash = None if is_refused else stash

    def depends_on(self, step: str | None) -> None:
        if step and not self.loss.unknown:
            self.loss.unknown = f"`{step}` runs before it"

    def overwrite(
        self, pathspecs: list[str], source: str | None, keeps_edits: bool = False
    ) -> None:
        """With the files of the commit `source`, or of the index."""
        if not pathspecs:
            return
        self.depends_on(self.earlier.changes_files)
        changes = [] if self.stash else self.checkout.changes(pathspecs)
        if keeps_edits:
            lost = [each.path for each in changes if each.is_staged or each.is_conflict]
        else:
            lost = [each.path for each in changes if each.is_edited or (source and each.is_staged)]
            lost += self.checkout.hidden_edits(pathspecs)
        if not (self.stash and self.stash.has(*_STASHES_UNTRACKED)):
            lost += self._in_the_way(pathspecs, source)
        self.loss.files = sorted({*self.loss.files, *lost})

    def _in_the_way(self, pathspecs: list[str], source: str | None) -> list[str]:
        """The untracked files that git removes to make room."""
        checkout = self.checkout
        paths = checkout.files("--killed", "--", *pathspecs)
        if source and (tree := checkout.resolve(source, "tree")):
            flags = ("--cached", "--name-only", "--no-renames", "--diff-filter=D")
            paths += checkout.entries("diff-index", *flags, tree, "--", *pathspecs)
        return Work(checkout).under(paths)

    def enter_submodules(self) -> None:
        if self.checkout.changed_submodules():
            self.loss.unknown = self.loss.unknown or "a submodule has changes of its own"

    def remove_worktree(self, with_branch: bool) -> None:
        self.enter_submodules()
        self.overwrite(_WHOLE_TREE, "HEAD")
        self.remove(self.checkout.files("--others", "--directory"))
        ref = self.checkout.current_ref()
        if with_branch or ref == "HEAD":
            self.move([ref], None)

    def remove(self, paths: list[str]) -> None:
        work = Work(self.checkout)
        self.loss.files = sorted({*self.loss.files, *work.under(paths)})
        self.loss.other_paths += work.left_out

    def move(self, refs: list[str], target: str | None) -> None:
        """Point the refs at `target`, or with None delete them."""
        self.depends_on(self.earlier.changes_refs)
        tips = list(filter(None, map(self.checkout.resolve, refs)))
        commit = self.checkout.resolve("@{-1}" if target == "-" else target) if target else None
        if not tips or (target and not commit):
            return
        removed = self.earlier.removed_refs
        removed += refs
        holders = [f"--exclude={ref.removeprefix(_BRANCHES)}" for ref in removed]
        holders += ["--branches", "--tags", "--remotes", *([commit] if commit else [])]
        self.loss.commits += self.checkout.ask("rev-list", *tips, "--not", *holders, "--").split()


def predict(git: GitCommand, prediction: Prediction) -> None:
    if git.has("--pathspec-from-file", "--stdin"):
        raise CannotTell("its paths are not on the command line")
    if git.name in ("rm", "submodule") or _recurses(git, prediction.checkout):
        prediction.enter_submodules()
    _FORMS[git.name](git, prediction)


def _recurses(git: GitCommand, checkout: Checkout) -> bool:
    if git.has("--no-recurse-submodules") or not checkout.has_submodules:
        return False
    setting = checkout.attempt("config", "--bool", "submodule.recurse")
    return setting == "true" or git.has("--recurse-submodules")


def _reset(git: GitCommand, prediction: Prediction) -> None:
    target = git.action or "HEAD"
    if not git.has("--keep"):
        prediction.overwrite(_WHOLE_TREE, target, keeps_edits=git.has("--merge"))
    if git.name == "reset":
        prediction.move([prediction.checkout.current_ref()], target)


def _checkout(git: GitCommand, prediction: Prediction) -> None:
    paths = git.arguments.after_dashes
    before = git.operands[: len(git.operands) - len(paths)]
    if before and not paths and not _names_a_commit(before[0], prediction.checkout):
        before, paths = [], before
    if paths := [*before[1:], *paths]:
        prediction.overwrite(paths, before[0] if before else None)
    else:
        _switch(git, prediction)


def _names_a_commit(name: str, checkout: Checkout) -> bool:
    if checkout.resolve(name):
        return True
    is_path = name.startswith(":") or os.path.lexists(os.path.join(checkout.folder, name))
    return not is_path and not checkout.files("--", name)


def _switch(git: GitCommand, prediction: Prediction) -> None:
    target = git.action or "HEAD"
    if git.is_forced or git.has("--discard-changes"):
        prediction.overwrite(_WHOLE_TREE, target)
    # --force is short for --force-create as `Arguments` reads it, and has no value.
    if remade := git.arguments.value("-B", "-C") or git.arguments.flags.get("--force-create"):
        prediction.move([_BRANCHES + remade], target)
    if prediction.checkout.current_ref() == "HEAD":
        prediction.move(["HEAD"], target)
    prediction.earlier.changes_files = prediction.earlier.changes_files or f"git {git.name}"


def _restore(git: GitCommand, prediction: Prediction) -> None:
    from_head = "HEAD" if git.name == "rm" or git.has("-S", "--staged") else None
    paths = git.operands or (["."] if git.name == "checkout-index" else [])
    prediction.overwrite(paths, git.arguments.value("-s", "--source") or from_head)


def _submodule(git: GitCommand, prediction: Prediction) -> None:
    prediction.depends_on(prediction.earlier.changes_files)


def _clean(git: GitCommand, prediction: Prediction) -> None:
    prediction.depends_on(prediction.earlier.changes_files)
    checkout = prediction.checkout
    patterns = [f"--exclude={pattern}" for pattern in git.arguments.values("-e", "--exclude")]

    pathspecs = git.operands
    if UNKNOWN in "".join(pathspecs):
        prediction.loss.unknown, pathspecs = NOT_SPELLED_OUT, _WHOLE_TREE

    def others(*options: str) -> list[str]:
        return checkout.files("--others", "--directory", *options, "--", *pathspecs)

    paths = others("--exclude-standard", *patterns)
    ignored = [path for path in others("--ignored", "--exclude-standard") if path not in paths]
    if git.has("-X") or (prediction.stash and prediction.stash.has(*_STASHES_UNTRACKED)):
        paths = []
    if git.has("-x", "-X") or _may_stop_ignoring(prediction):
        kept = others("--ignored", *patterns) if patterns else []
        paths += [path for path in ignored if path not in kept]
    if not git.has("-d") and not git.operands:
        paths = [path for path in paths if not path.endswith("/")]
    if len(git.arguments.values("-f", "--force")) < 2:
        paths = [path for path in paths if not os.path.exists(checkout.path(f"{path}/.git"))]
    prediction.remove(paths)


def _may_stop_ignoring(prediction: Prediction) -> bool:
    """Once an edit to a .gitignore is taken back, what it hid is cleaned too."""
    if prediction.earlier.is_empty:
        return False
    changed = prediction.checkout.ask("status", "--porcelain", "--", ":(top,glob)**/.gitignore")
    return bool(changed) or prediction.earlier.changes_ignore_rules


def _drop_stash(git: GitCommand, prediction: Prediction) -> None:
    prediction.depends_on(prediction.earlier.changes_stashes)
    stashes = prediction.checkout.ask("stash", "list", "-z", "--format=%gs").split("\0")[:-1]
    if git.action == "drop":
        named = _STASH_POSITION.fullmatch([*git.operands, "0"][1])
        if not named:
            raise CannotTell("the stash is not named by its number")
        stashes = stashes[int(named[1]) :][:1]
    prediction.loss.stashes = stashes


def _branch(git: GitCommand, prediction: Prediction) -> None:
    if git.has("-D", "-d", "--delete"):
        prediction.move([_branch_ref(name, prediction.checkout) for name in git.operands], None)
    else:
        prediction.move([_BRANCHES + git.action], [*git.operands, "HEAD", "HEAD"][1])


def _branch_ref(name: str, checkout: Checkout) -> str:
    if name == "-" or name.startswith("@{"):
        return checkout.ask("rev-parse", "--symbolic-full-name", "@{-1}" if name == "-" else name)
    return _BRANCHES + name


def _update_ref(git: GitCommand, prediction: Prediction) -> None:
    ref = prediction.checkout.current_ref() if git.action == "HEAD" else git.action
    prediction.move([ref], None)


def _remove_worktree(git: GitCommand, prediction: Prediction) -> None:
    name = git.operands[-1]
    if UNKNOWN in name:
        prediction.loss.in_project = False  # It may be one that another agent is working in.
        raise CannotTell(NOT_SPELLED_OUT)
    checkout = prediction.checkout
    # Git takes the last parts of a worktree's path for its name.
    named = [root for root in worktrees_of(checkout.root) if root.endswith(f"/{name}")]
    root = named[0] if len(named) == 1 else os.path.realpath(os.path.join(checkout.folder, name))
    if is_linked(root):
        prediction.loss.root = root
        worktree = Checkout(root, root, checkout.clock)
        Prediction(prediction.loss, worktree, prediction.earlier).remove_worktree(with_branch=False)


_FORMS = {
    **dict.fromkeys(("reset", "read-tree"), _reset),
    **dict.fromkeys(("restore", "checkout-index", "rm"), _restore),
    "checkout": _checkout,
    "switch": _switch,
    "submodule": _submodule,
    "clean": _clean,
    "stash": _drop_stash,
    "branch": _branch,
    "update-ref": _update_ref,
    "worktree": _remove_worktree,
}
