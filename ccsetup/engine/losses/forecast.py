"""Fills in a Loss for the things that git does: overwriting files, and moving refs."""

from __future__ import annotations

import os

from ccsetup.engine.losses.checkout import Change
from ccsetup.engine.losses.generated_files import Work
from ccsetup.engine.losses.loss import CannotTell
from ccsetup.engine.system.disk import is_folder
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.losses.checkout import Checkout
    from ccsetup.engine.losses.earlier_steps import Earlier
    from ccsetup.engine.losses.loss import Loss

_FROM_HEAD = Regex(r"(?:HEAD|@|(?=@\{[up]))((?:[~^]|@\{[up]).*)?")
_BRANCHES = "refs/heads/"
_PATTERN_MARKS = frozenset(":*?[")
# As `git diff-index --cached` marks a file.
_ONLY_IN_INDEX = "A"
_ONLY_IN_TREE = "D"


class Forecast:
    def __init__(self, loss: Loss, checkout: Checkout, earlier: Earlier) -> None:
        self.loss = loss
        self.checkout = checkout
        self.earlier = earlier
        self.before = earlier.of(checkout)
        self.enters_submodules = False

    def depends_on(self, step: str | None) -> None:
        if step and not self.loss.unknown:
            self.loss.unknown = f"`{step}` runs before it and may change what there is to lose"

    def depends_on_files(self) -> None:
        self.depends_on(self.earlier.changes_files)

    def check_submodules(self, pathspecs: list[str]) -> None:
        if self.checkout.changed_submodules(pathspecs):
            self.loss.unknown = self.loss.unknown or "a submodule has changes of its own"

    def current_ref(self) -> str:
        return self.before.ref or self.checkout.current_ref()

    def switch_to(self, branch: str) -> None:
        ref = _BRANCHES + branch
        if self.earlier.all_succeed and self._tip(ref):
            self.before.ref = ref
        elif branch:
            self.earlier.note_files_changed("git checkout")

    def commit(self, name: str) -> str | None:
        """The commit that `name` will mean once the earlier steps have run."""
        from_head = _FROM_HEAD.fullmatch(name)
        if from_head and (self.before.ref or self.before.moved):
            ref, rest = self.current_ref(), from_head[1] or ""
            start = ref.removeprefix(_BRANCHES)
            if not rest.startswith("@"):
                start = self.before.moved.get(ref) or ref
            name = start + rest
        return self.checkout.resolve("@{-1}" if name == "-" else name)

    def remote_branch(self, name: str) -> str | None:
        pattern = f"refs/remotes/*/{name}"
        return self.checkout.ask("for-each-ref", "--count=1", "--format=%(objectname)", pattern)

    def tree(self, name: str) -> str:
        """HEAD's stands in for one that is not there yet, and the empty one for a first commit."""
        found = self.commit(name) or self.checkout.resolve(name, "tree") or self.commit("HEAD")
        return found or self.checkout.ask("hash-object", "-t", "tree", "--stdin")

    def overwrite_from_index(self, pathspecs: list[str]) -> None:
        if not pathspecs:
            return
        for change in self._changes(pathspecs).values():
            is_gone = self._in_place_of_a_folder(change.path) or not self._is_on_disk(change.path)
            if change.is_edited or is_gone:
                self._note_file(change.path, is_lost=change.is_edited)

    def overwrite(
        self, pathspecs: list[str], tree: str, overlay: bool = False, index: bool = True
    ) -> None:
        """With `overlay`, a file that `tree` lacks is left alone."""
        if not pathspecs:
            return
        changes = self._changes(pathspecs)
        differences = self._differences(tree, pathspecs)
        self.loss.changes_index = index
        for path in sorted({*changes, *differences}):
            if differences.get(path) == _ONLY_IN_TREE:
                self._make_room(path)
            elif not overlay or differences.get(path) != _ONLY_IN_INDEX:
                self._replace(path, changes.get(path), in_index=index and path in differences)
        self._note_borrowed(pathspecs)

    def reset_gently(self, tree: str, drops_staged: bool) -> None:
        """--merge and --keep spare what is edited on disk, unless it is a conflict."""
        changes = self._changes([])
        self.loss.changes_index = True
        for path in self._differences(tree, [":/"]):
            change = changes.get(path)
            if not change or (drops_staged and (change.is_conflict or not change.is_edited)):
                self._replace(path, change, in_index=True)
            elif change.is_staged and change.is_edited:
                self.loss.lost_staged.append(path)

    def remove_tracked(self, pathspecs: list[str]) -> None:
        changes = self._changes(pathspecs)
        self.loss.changes_index = True
        for path in dict.fromkeys(self.checkout.files("--", *pathspecs)):
            self._replace(path, changes.get(path), in_index=True)
        if submodules := self.checkout.changed_submodules(pathspecs):
            self.loss.lost_files += Work(self.checkout).under(submodules)
            self._replace(".gitmodules", None, in_index=True)

    def remove_worktree(self, with_branch: bool) -> None:
        self.enters_submodules = True
        for change in self._changes([]).values():
            self._replace(change.path, change, in_index=True)
        others = self.checkout.files("--others", "--directory")
        self.loss.lost_files += Work(self.checkout).under(others)
        ref = self.current_ref()
        if with_branch or ref == "HEAD":
            self.move({ref: None})

    def move(self, targets: dict[str, str | None]) -> None:
        """Point each ref at a commit, or with None delete it."""
        self.depends_on(self.earlier.changes_refs)
        tips = {ref: self._tip(ref) for ref in targets}
        left = {ref: tip for ref, tip in tips.items() if tip and tip != targets[ref]}
        self.before.moved.update(targets)
        if not left:
            return
        self.loss.refs.update(left)
        moved = self.before.moved
        gone = [f"--exclude={ref.removeprefix(_BRANCHES)}" for ref in moved]
        holders = [*gone, "--branches", "--tags", "--remotes", *filter(None, moved.values())]
        for ref, merged in self.before.merged.items():
            if ref not in targets:
                holders += merged
        lost = self.checkout.ask("rev-list", *left.values(), "--not", *holders, "--").split()
        self.loss.lost_commits = list(dict.fromkeys([*self.loss.lost_commits, *lost]))

    def _tip(self, ref: str) -> str | None:
        return self.before.moved.get(ref) or self.checkout.resolve(ref)

    def _changes(self, pathspecs: list[str]) -> dict[str, Change]:
        if not pathspecs or not self.earlier.borrowed.issuperset(self._in_full(pathspecs)):
            self.depends_on_files()
        if self.enters_submodules:
            self.check_submodules(pathspecs)
        listed = [] if self.before.stashed_changes else self.checkout.changes(pathspecs)
        changes = {change.path: change for change in listed}
        for path in self.checkout.hidden_edits(pathspecs):
            changes.setdefault(path, Change(f" M {path}")).is_edited = True
        return changes

    def _in_full(self, pathspecs: list[str]) -> list[str]:
        return [os.path.join(self.checkout.folder, each) for each in pathspecs]

    def _note_borrowed(self, pathspecs: list[str]) -> None:
        """Putting these back after a trial, such as a run of the tests, loses nothing more."""
        names = [each for each in pathspecs if _PATTERN_MARKS.isdisjoint(each)]
        self.earlier.borrowed.update(path for path in self._in_full(names) if not is_folder(path))

    def _differences(self, tree: str, pathspecs: list[str]) -> dict[str, str]:
        """How each file of the index differs from `tree`."""
        options = ["--name-status", "--no-renames", "--ignore-submodules=dirty"]
        if self.before.stashed_changes:  # The index will be as HEAD is.
            command = ["diff-tree", "-r", *options, tree, self.tree("HEAD")]
        else:
            command = ["diff-index", "--cached", *options, tree]
        fields = self.checkout.entries(*command, "--", *pathspecs)
        return dict(zip(fields[1::2], fields[::2]))

    def _replace(self, path: str, change: Change | None, in_index: bool) -> None:
        self._note_file(path, is_lost=change is not None and change.is_edited)
        if change and change.is_staged and in_index:
            self.loss.lost_staged.append(path)

    def _note_file(self, path: str, is_lost: bool) -> None:
        if obstacle := self._in_place_of_a_folder(path):
            self._lose_untracked(obstacle)
            self.loss.other_files.append(path)
        elif is_folder(self.checkout.path(path)):
            self._lose_untracked(path)
            self.loss.other_files.append(path)
        elif is_lost and self._is_on_disk(path):
            self.loss.lost_files.append(path)
        else:
            self.loss.other_files.append(path)

    def _in_place_of_a_folder(self, path: str) -> str | None:
        """The file or link that stands where a folder above `path` belongs."""
        names = path.split("/")
        for depth in range(1, len(names)):
            above = "/".join(names[:depth])
            if self._is_on_disk(above):
                return above
        return None

    def _make_room(self, path: str) -> None:
        """For a file that the index lacks, git removes whatever is in its way."""
        obstacle = path
        while obstacle and not os.path.lexists(self.checkout.path(obstacle)):
            obstacle = obstacle.rpartition("/")[0]
        if obstacle == path or not os.path.isdir(self.checkout.path(obstacle)):
            self._lose_untracked(obstacle)
        if obstacle != path:
            self.loss.other_files.append(path)

    def _lose_untracked(self, path: str) -> None:
        options = ["--others"]
        if self.before.stashed_untracked:
            options += ["--ignored", "--exclude-standard"]
        found = self.checkout.files(*options, "--", f":(top,literal){path}")
        if any(name.endswith("/") for name in found):
            raise CannotTell(f"another repository is in the way of {path}")
        self.loss.lost_files += [name for name in found if name not in self.loss.lost_files]

    def _is_on_disk(self, path: str) -> bool:
        full = self.checkout.path(path)
        return os.path.lexists(full) and not is_folder(full)
