"""Commits an update on a branch through git's plumbing, so that no checkout is touched."""

from pathlib import Path
from typing import NamedTuple

from ccsetup.base import files, git
from ccsetup.base.errors import UserError
from ccsetup.base.files import File
from ccsetup.changes.plan import Plan
from ccsetup.fleet.members import REMOTE_HEAD
from ccsetup.repo.target import ANSWERS, CUSTOM, MODULE, SCRIPTS, SECOND_ANSWERS, SETTINGS, Target

_SUBJECT = "Update Claude Code hooks to "
_PUSH_SECONDS = 300
_DEFAULT_BRANCHES = (
    REMOTE_HEAD,
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
)
_OURS = (ANSWERS, SECOND_ANSWERS, SETTINGS, SCRIPTS, MODULE, CUSTOM)
_PLAIN_MODE = "100644"
_EXECUTABLE_MODE = "100755"
_REMOVED_MODE = "0"


class _Ref(NamedTuple):
    commit: str = ""  # Empty if there is no such ref.
    checked_out_in: str = ""


class Branch:
    """It starts from the remote's default branch, so that it carries nobody's unpushed work."""

    def __init__(self, checkout: Path, name: str, scratch: Path) -> None:
        self._checkout = checkout
        self._scratch = scratch
        self._prefix = _prefix(checkout)
        self._ref = f"refs/heads/{name}"
        self._remote_ref = f"refs/remotes/origin/{name}"
        refs = _read_refs(checkout, self._ref, self._remote_ref, *_DEFAULT_BRANCHES)
        if folder := refs[self._ref].checked_out_in:
            raise UserError(f"{name} is checked out in {folder}. Choose another branch name.")
        self._found_at = refs[self._ref].commit
        self._tip = self._found_at
        self._pushed = refs[self._remote_ref].commit
        default = _default_commit(refs)
        earlier = self._tip or self._pushed
        if earlier and default and git.is_ancestor(checkout, earlier, default):
            earlier = self._pushed = self._tip = ""  # An earlier rollout, merged since.
        self._start_from_first_set_up(earlier, default, "HEAD")

    def _start_from_first_set_up(self, *commits: str) -> None:
        for commit in filter(None, commits):
            self._start = commit
            self._files = git.read_tree(self._checkout, commit, *_OURS, may_fetch=True)
            self.target = Target(self._scratch / commit)
            files.write_folder(self.target.root, self._files)
            if self.target.is_set_up:
                return

    def commit(self, plan: Plan, version: str) -> None:
        checkout = self._checkout
        parent = git.run(checkout, "rev-parse", self._start)
        tree = self._tree_after(plan, parent)
        command = ("commit-tree", "-p", parent, "-m", _SUBJECT + version, tree)
        commit = git.run(checkout, *command, env=git.authorship(checkout))
        git.run(checkout, "update-ref", self._ref, commit, self._found_at)
        self._tip = commit

    def _tree_after(self, plan: Plan, parent: str) -> str:
        no_blob = "0" * len(parent)
        entries = ""
        for path, change in plan.changes.items():
            name = plan.name(path)
            mode, blob = _REMOVED_MODE, no_blob
            if change.after:
                mode, blob = self._store(name, change.after)
            entries += f"{mode} {blob}\t{self._prefix}{name}\0"
        checkout = self._checkout
        index = {"GIT_INDEX_FILE": str(self._scratch / "index")}
        git.run(checkout, "read-tree", parent, env=index, may_fetch=True)
        git.run(checkout, "update-index", "-z", "--index-info", stdin=entries.encode(), env=index)
        # A partial clone need not get all the other files for this.
        return git.run(checkout, "write-tree", "--missing-ok", env=index)

    def _store(self, name: str, file: File) -> tuple[str, str]:
        """Its mode, and its blob."""
        blob = git.run(self._checkout, "hash-object", "-w", "--stdin", stdin=file.data)
        was_executable = name in self._files and self._files[name].executable
        if file.executable or was_executable:
            return _EXECUTABLE_MODE, blob
        return _PLAIN_MODE, blob

    def take_back(self) -> None:
        """Leave the branch as it was found."""
        if self._found_at:
            git.run(self._checkout, "update-ref", self._ref, self._found_at)
        else:
            git.run(self._checkout, "update-ref", "-d", self._ref)

    @property
    def is_unpushed(self) -> bool:
        return self._tip not in ("", self._pushed)

    def push(self) -> None:
        """Never forced, and never with commits that are not an update's."""
        checkout = self._checkout
        unpushed = git.run(checkout, "log", "--format=%s", self._tip, "--not", "--remotes=origin")
        if not all(subject.startswith(_SUBJECT) for subject in unpushed.splitlines()):
            raise UserError("The branch holds commits that origin lacks. Push those first.")
        push = ("push", "--quiet", "--no-follow-tags", "origin", f"{self._ref}:{self._ref}")
        git.output(checkout, *push, seconds=_PUSH_SECONDS)
        git.run(checkout, "update-ref", self._remote_ref, self._tip)


def _prefix(checkout: Path) -> str:
    """The way down from the top of the repository, for an install in a subfolder."""
    prefix = git.run(checkout, "rev-parse", "--show-prefix")
    if prefix and (checkout / ".git").exists():  # Git passed over it, to a repository further up.
        raise UserError(f"{checkout / '.git'} is damaged.")
    return prefix


def _read_refs(checkout: Path, *names: str) -> dict[str, _Ref]:
    refs = dict.fromkeys(names, _Ref())
    fields = "--format=%(refname) %(objectname) %(worktreepath)"
    for line in git.run(checkout, "for-each-ref", fields, *names).splitlines():
        name, commit, folder = line.split(" ", 2)
        refs[name] = _Ref(commit, folder)
    return refs


def _default_commit(refs: dict[str, _Ref]) -> str:
    for name in _DEFAULT_BRANCHES:
        if refs[name].commit:
            return refs[name].commit
    return ""
