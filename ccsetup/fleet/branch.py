"""Commits an update on a branch through git's plumbing, so that no checkout is touched."""

from pathlib import Path
from typing import NamedTuple

from ccsetup.base import git
from ccsetup.changes.plan import Plan
from ccsetup.engine.system.errors import UserError
from ccsetup.fleet.members import REMOTE_HEAD
from ccsetup.fleet.rows import Proposal
from ccsetup.fleet.sparse_copy import Outline

_SUBJECT = "Update Claude Code hooks to "
_NETWORK_SECONDS = 300
_SIGNING_SECONDS = 120
_MOST_BODY_BYTES = 60_000  # GitHub takes 65,536 characters.
_HEADS = "refs/heads/"
_ORIGIN = "refs/remotes/origin/"
_DEFAULT_BRANCHES = (REMOTE_HEAD, f"{_ORIGIN}HEAD", f"{_ORIGIN}main", f"{_ORIGIN}master")
_PLAIN_MODE = "100644"
_EXECUTABLE_MODE = "100755"
_REMOVED_MODE = "0"


class _Ref(NamedTuple):
    commit: str = ""  # Empty if there is no such ref.
    checked_out_in: str = ""


class Branch:
    """It starts from the remote's default branch, so that it carries nobody's unpushed work."""

    def __init__(self, checkout: Path, name: str, scratch: Path, base: str | None = None) -> None:
        """`base` names the default branch, where origin has been asked for it."""
        self._checkout = checkout
        self._scratch = scratch
        self._prefix = _prefix(checkout)
        self._ref = _HEADS + name
        self._remote_ref = _ORIGIN + name
        defaults = (_ORIGIN + base,) if base else _DEFAULT_BRANCHES
        refs = _read_refs(checkout, self._ref, self._remote_ref, *defaults)
        if folder := refs[self._ref].checked_out_in:
            raise UserError(f"{name} is checked out in {folder}. Choose another branch name.")
        self._found_at = refs[self._ref].commit
        self._pushed = refs[self._remote_ref].commit
        self._default = next(filter(None, (refs[each].commit for each in defaults)), "")
        self._tip = self._unmerged_tip()

    def _unmerged_tip(self) -> str:
        """Empty where there is no earlier rollout to continue."""
        tips = list(dict.fromkeys(filter(None, (self._found_at, self._pushed))))
        if len(tips) > 1 and git.is_ancestor(self._checkout, *tips):
            tips = [self._pushed]  # The team has added to it.
        return next((tip for tip in tips if not self._is_merged(tip)), "")

    def _is_merged(self, commit: str) -> bool:
        """By content, as a squash or a rebase leaves no ancestor."""
        if not commit or not self._default:
            return False
        if git.ask(self._checkout, "merge-base", commit, self._default) is None:
            return False
        own = self._changed(f"{self._default}...{commit}")
        return not own & self._changed(f"{self._default}..{commit}")

    def _changed(self, span: str) -> set[str]:
        words = ("diff", "--name-only", "--no-renames", "--no-relative", span, "--")
        return set(git.run(self._checkout, *words, may_fetch=True).splitlines())

    def start(self, may_set_up: bool) -> Outline:
        """What the next commit follows."""
        for commit in filter(None, (self._tip, self._default, "HEAD")):
            outline = Outline(self._checkout, commit, self._scratch / commit)
            if may_set_up or outline.target.is_set_up:
                break
        return outline

    def commit(self, start: Outline, plan: Plan, version: str, body: str) -> None:
        checkout = self._checkout
        parent = git.run(checkout, "rev-parse", start.commit)
        words = ["commit-tree", "-p", parent, self._tree_after(start, plan, parent)]
        if self._is_left_over(parent):
            words += ["-p", self._pushed]  # So that the push needs no force.
        # Unlike `git commit`, the plumbing does not read this setting.
        if git.ask(checkout, "config", "--type=bool", "commit.gpgsign") == "true":
            words.append("--gpg-sign")
        message = f"{_SUBJECT}{version}\n\n{body}\n".encode(errors="replace")
        author = git.authorship(checkout)
        made = git.output(checkout, *words, stdin=message, env=author, seconds=_SIGNING_SECONDS)
        self._tip = made.decode().strip()
        git.run(checkout, "update-ref", self._ref, self._tip, self._found_at)

    def _is_left_over(self, parent: str) -> bool:
        """Whether origin still has the branch of a rollout that was squashed or rebased."""
        if self._tip or not self._is_merged(self._pushed):
            return False
        return not git.is_ancestor(self._checkout, self._pushed, parent)

    def _tree_after(self, start: Outline, plan: Plan, parent: str) -> str:
        checkout = self._checkout
        written = {path: each.after.data for path, each in plan.changes.items() if each.after}
        blobs = dict(zip(written, _store(checkout, list(written.values())), strict=True))
        no_blob = "0" * len(parent)
        entries = ""
        for path, change in plan.changes.items():
            name = start.stored_name(plan.name(path))
            start.check_writable(name)
            mode = _PLAIN_MODE
            if change.after is None:
                mode = _REMOVED_MODE
            elif change.after.executable or start.is_executable(name):
                mode = _EXECUTABLE_MODE
            entries += f"{mode} {blobs.get(path, no_blob)}\t{self._prefix}{name}\0"
        index = {"GIT_INDEX_FILE": str(self._scratch / "index")}
        git.run(checkout, "read-tree", parent, env=index, may_fetch=True)
        git.run(checkout, "update-index", "-z", "--index-info", stdin=entries.encode(), env=index)
        # A partial clone need not get all the other files for this.
        return git.run(checkout, "write-tree", "--missing-ok", env=index)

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
        git.output(checkout, *push, seconds=_NETWORK_SECONDS)
        git.run(checkout, "update-ref", self._remote_ref, self._tip)

    def proposal(self, base: str) -> Proposal | None:
        """Made of the commit messages, the newest first, so that every run gives the same text."""
        if not self._tip:
            return None
        ours = ("--first-parent", f"--grep=^{_SUBJECT}", f"{self._default}..{self._tip}", "--")
        log = git.run(self._checkout, "log", "-z", "--no-show-signature", "--format=%B", *ours)
        messages = [message.partition("\n") for message in log.split("\0") if message]
        if not messages:
            return None
        title = messages[0][0]
        body = "\n\n".join(text.strip() or subject for subject, _, text in messages)
        return Proposal(self._ref.removeprefix(_HEADS), base, self._tip, title, _fitted(body))


def _fitted(body: str) -> str:
    data = body.encode(errors="replace")
    if len(data) <= _MOST_BODY_BYTES:
        return body
    whole_lines = data[:_MOST_BODY_BYTES].rpartition(b"\n")[0].decode()
    return f"{whole_lines}\n\nThe rest is in the commit messages."


def shared_folder(checkout: Path) -> Path:
    """Where git keeps the branches, for all of a repository's worktrees."""
    if (checkout / ".git").is_dir():
        return checkout / ".git"
    return checkout / git.run(checkout, "rev-parse", "--git-common-dir")


def remote_default(checkout: Path) -> str:
    """The name of origin's default branch, from origin itself."""
    return _remote_heads(checkout, "HEAD")[0]


def catch_up(checkout: Path, name: str) -> str:
    """Fetch this branch and the default one, whose name is returned. Either may have moved."""
    base, present = _remote_heads(checkout, "HEAD", _HEADS + name)
    if name == base:
        raise UserError(f"{name} is the default branch. Choose another branch name.")
    names = [base]
    if _HEADS + name in present:
        names.append(name)
    else:
        git.run(checkout, "update-ref", "-d", _ORIGIN + name)
    _fetch(checkout, names)
    return base


def copy_of_default(checkout: Path, folder: Path) -> Path:
    """Fetch origin's default branch, and check it out in `folder`. Gives the project's place."""
    base = remote_default(checkout)
    _fetch(checkout, [base])
    algorithm = git.run(checkout, "rev-parse", "--show-object-format")
    git.run(folder, "init", "--quiet", f"--object-format={algorithm}")
    into_folder = {
        "GIT_DIR": git.run(checkout, "rev-parse", "--absolute-git-dir"),
        "GIT_INDEX_FILE": str(folder / ".git/index"),
        "GIT_WORK_TREE": str(folder),
        "GIT_LFS_SKIP_SMUDGE": "1",
    }
    words = ("read-tree", "-u", "--reset", "--no-sparse-checkout", "--no-recurse-submodules")
    git.run(folder, *words, _ORIGIN + base, env=into_folder, may_fetch=True)
    return folder / _prefix(checkout)


def _fetch(checkout: Path, names: list[str]) -> None:
    refspecs = [f"+{_HEADS}{each}:{_ORIGIN}{each}" for each in names]
    options = ("--quiet", "--no-tags", "--no-recurse-submodules")
    git.output(checkout, "fetch", *options, "origin", *refspecs, seconds=_NETWORK_SECONDS)


def _remote_heads(checkout: Path, *refs: str) -> tuple[str, list[str]]:
    """The default branch, and which of `refs` origin has."""
    words = ("ls-remote", "--symref", "origin", *refs)
    listing = git.output(checkout, *words, seconds=_NETWORK_SECONDS, may_fetch=True)
    rows = [line.split() for line in listing.decode(errors="replace").splitlines()]
    for row in rows:
        if row[0] == "ref:" and row[-1] == "HEAD":
            return row[1].removeprefix(_HEADS), [each[-1] for each in rows]
    raise UserError("origin has no default branch.")


def _store(checkout: Path, contents: list[bytes]) -> list[str]:
    """The id of each one's blob. One process writes them all, as an install has many files."""
    commands = (
        b"blob\nmark :%d\ndata %d\n%b\nget-mark :%d\n" % (mark, len(data), data, mark)
        for mark, data in enumerate(contents, 1)
    )
    return git.run(checkout, "fast-import", "--quiet", stdin=b"".join(commands)).split()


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
