"""Commits an update on a branch through git's plumbing, so that no checkout is touched."""

from pathlib import Path

from ccsetup.base import files, git
from ccsetup.base.errors import UserError
from ccsetup.changes.plan import Plan
from ccsetup.repo.target import ANSWERS, CUSTOM, SCRIPTS, SECOND_ANSWERS, SETTINGS, Target

_SUBJECT = "Update Claude Code hooks to "
_PUSH_SECONDS = 300
_DEFAULT_BRANCHES = (
    "refs/remote-head",
    *(f"refs/remotes/origin/{n}" for n in ("HEAD", "main", "master")),
)
_REF_FIELDS = "%(refname) %(objectname) %(worktreepath)"
_OURS = (ANSWERS, SECOND_ANSWERS, SETTINGS, SCRIPTS, CUSTOM)


class Branch:
    """It starts from the remote's default branch, so that it carries nobody's unpushed work."""

    def __init__(self, checkout: Path, name: str, scratch: Path) -> None:
        self._checkout, self._scratch = checkout, scratch
        self.ref, self._remote_ref = f"refs/heads/{name}", f"refs/remotes/origin/{name}"
        wanted = (self.ref, self._remote_ref, *_DEFAULT_BRANCHES)
        listing = git.run(checkout, "for-each-ref", f"--format={_REF_FIELDS}", *wanted)
        refs = {ref: rest for ref, *rest in (line.split(" ", 2) for line in listing.splitlines())}
        self.tip, in_use = refs.get(self.ref, ("", ""))
        self._found_at = self.tip
        if in_use:
            raise UserError(f"{name} is checked out in {in_use}. Choose another branch name.")
        self._pushed = refs.get(self._remote_ref, [""])[0]
        default = next((refs[ref][0] for ref in _DEFAULT_BRANCHES if ref in refs), "")
        earlier = self.tip or self._pushed
        if earlier and default and git.is_ancestor(checkout, earlier, default):
            earlier = self._pushed = self.tip = ""  # An earlier rollout, merged since.
        for start in filter(None, (earlier, default, "HEAD")):
            self.start, self.target = start, Target(scratch / start)
            self._files = git.read_tree(checkout, start, *_OURS)
            files.write_folder(self.target.root, self._files)
            if self.target.is_set_up:
                break

    def commit(self, plan: Plan, version: str) -> None:
        checkout, index = self._checkout, {"GIT_INDEX_FILE": str(self._scratch / "index")}
        prefix, entries = git.run(checkout, "rev-parse", "--show-prefix"), []
        parent = git.run(checkout, "rev-parse", self.start)
        for path, change in plan.changes.items():
            name, mode, blob = plan.name(path), "0", "0" * len(parent)
            if change.after:
                blob = git.run(checkout, "hash-object", "-w", "--stdin", stdin=change.after.data)
                was_executable = name in self._files and self._files[name].executable
                mode = "100755" if change.after.executable or was_executable else "100644"
            entries.append(f"{mode} {blob}\t{prefix}{name}\0")
        git.run(checkout, "read-tree", self.start, env=index)
        listing = "".join(entries).encode()
        git.run(checkout, "update-index", "-z", "--index-info", stdin=listing, env=index)
        tree = git.run(checkout, "write-tree", env=index)
        author, subject = git.authorship(checkout), _SUBJECT + version
        commit = git.run(checkout, "commit-tree", "-p", parent, "-m", subject, tree, env=author)
        git.run(checkout, "update-ref", self.ref, commit, self._found_at)
        self.tip = commit

    def take_back(self) -> None:
        """Leave the branch as it was found."""
        words = (self.ref, self._found_at) if self._found_at else ("-d", self.ref)
        git.run(self._checkout, "update-ref", *words)

    @property
    def is_unpushed(self) -> bool:
        return self.tip not in ("", self._pushed)

    def push(self) -> None:
        """Never forced, and never with commits that are not an update's."""
        unpushed = git.run(
            self._checkout, "log", "--format=%s", self.tip, "--not", "--remotes=origin"
        )
        if not all(subject.startswith(_SUBJECT) for subject in unpushed.splitlines()):
            raise UserError("The branch holds commits that origin lacks. Push those first.")
        push = ("push", "--quiet", "--no-follow-tags", "origin", f"{self.ref}:{self.ref}")
        git.output(self._checkout, *push, seconds=_PUSH_SECONDS)
        git.run(self._checkout, "update-ref", self._remote_ref, self.tip)
