"""The branch that a checkout is on, as the commands of one line move it."""

from __future__ import annotations

from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.expansion import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.losses.checkout import Checkout
    from ccsetup.engine.losses.git_command import GitCommand
    from ccsetup.engine.shell.program import Program

BRANCHES = "refs/heads/"
_FORGE_VALUED = "-R --repo -b --body -F --body-file -t --subject -A --author-email -c --comment"
_COMMITS = ("commit", "cherry-pick", "revert", "am")
_NO_BRANCH = ""
_CREATES = {
    "switch": ("-c", "-C", "--create", "--force-create", "--orphan"),
    "checkout": ("-b", "-B", "--orphan"),
}


class Head:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._visited: list[str] = []  # The branches that the line switches to.
        self._made: list[str] = []
        self._committed_on: list[str] = []
        # Whether the last command prints the branch, as in $(git branch --show-current).
        self.is_asked_for = False

    @property
    def branch(self) -> str:
        """Empty for a detached HEAD."""
        if not self._visited:
            self._visited.append(_branch_of(self._checkout.current_ref()))
        return self._visited[-1]

    def branches(self) -> list[str]:
        listed = self._checkout.ask("for-each-ref", "--format=%(refname)", BRANCHES)
        return [*map(_branch_of, listed.splitlines()), *self._made]

    def remotes(self) -> list[str]:
        return self._checkout.ask("remote").splitlines()

    def settings(self, key: str) -> list[str]:
        return (self._checkout.attempt("config", "--get-all", key) or "").splitlines()

    def setting(self, key: str) -> str:
        return "".join(self.settings(key)[-1:])

    def is_tag(self, name: str) -> bool:
        return bool(self._checkout.resolve(f"refs/tags/{name}"))

    def is_ahead(self) -> bool:
        """Whether the branch has commits that its upstream lacks."""
        commits = f"{self.branch}@{{upstream}}..{BRANCHES}{self.branch}"
        return bool(self._checkout.attempt("rev-list", "-1", "--end-of-options", commits))

    def would_gain(self, branch: str, revision: str) -> bool:
        """Whether `revision` has commits that `branch` lacks, both here and on the remotes."""
        if revision in ("HEAD", "@"):
            revision = self.branch or revision
        if revision in self._committed_on and branch in self.branches():
            return True
        if revision in self._made:
            revision = "HEAD"
        commit = self._checkout.resolve(revision)
        has = (f"{BRANCHES}{branch}", f"--remotes=*/{branch}")
        return bool(commit and self._checkout.attempt("rev-list", "-1", commit, "--not", *has))

    def follow(self, git: GitCommand) -> None:
        """Also takes a command of `gh` or `glab`."""
        self.is_asked_for = git.name == "symbolic-ref" or git.has("--show-current", "--abbrev-ref")
        if git.program.name != "git":
            self._follow_forge(git.program)
        elif git.name in _COMMITS:
            self._committed_on.append(self.branch)
        elif git.name in _CREATES:
            self._switch(git)
        elif git.name == "branch" and git.operands:
            self._name_branch(git)

    def _follow_forge(self, program: Program) -> None:
        arguments = Arguments(program.arguments, _FORGE_VALUED)
        kind, action, request = [*arguments.operands, "", "", ""][:3]
        if kind in ("pr", "mr") and action == "checkout":
            self._go_to(request if request in self.branches() else UNKNOWN)
        elif (
            kind == "pr" and action in ("merge", "close") and arguments.has("-d", "--delete-branch")
        ):
            # A number or a URL may well be this branch's own pull request.
            is_other = request != self.branch and request in self.branches()
            if not is_other and not arguments.has("-R", "--repo", "--auto"):
                self._go_to(self._base())

    def _base(self) -> str:
        """The branch that a pull request from this one most likely merges into."""
        default = (
            self._checkout.attempt("symbolic-ref", "--short", "refs/remotes/origin/HEAD") or ""
        )
        usual = [name for name in ("main", "master") if name in self.branches()]
        names = [self.setting(f"branch.{self.branch}.gh-merge-base"), default.partition("/")[2]]
        return next(filter(None, [*names, *usual]), UNKNOWN)

    def _name_branch(self, git: GitCommand) -> None:
        if git.has("-m", "-M", "--move"):
            if git.operands[:-1] in ([], [self.branch]):
                self._go_to(git.operands[-1])
        elif not git.has("-d", "-D", "--delete"):
            self._made.append(git.action)

    def _switch(self, git: GitCommand) -> None:
        if created := git.arguments.value(*_CREATES[git.name]):
            self._made.append(created)
            self._go_to(created)
        elif git.has("-d", "--detach"):
            self._go_to(_NO_BRANCH)
        elif git.has("-t", "--track"):
            self._go_to(git.action.partition("/")[2])
        elif git.action in ("-", "@{-1}"):
            self._go_to(self._previous())
        elif git.name == "switch":
            self._go_to(git.action)
        elif len(git.operands) == 1 and not git.arguments.after_dashes:
            self._check_out(git.action, has_paths=git.has("-p", "--patch", "--ours", "--theirs"))

    def _check_out(self, name: str, has_paths: bool) -> None:
        """`name` may be a branch, a commit or a path."""
        if has_paths or name == "HEAD":
            return
        if UNKNOWN in name or name in self.branches():
            self._go_to(name)
        elif self._checkout.resolve(name):
            self._go_to(_NO_BRANCH)
        elif self._checkout.attempt("for-each-ref", f"refs/remotes/*/{name}"):
            self._go_to(name)
        elif not self._checkout.attempt("ls-files", "--", name, f"*/{name}"):
            self._go_to(name)  # A fetch earlier on the line may bring it.

    def _previous(self) -> str:
        if len(self._visited) > 1:
            return self._visited[-2]
        ref = self._checkout.attempt("rev-parse", "--symbolic-full-name", "@{-1}")
        return _branch_of(ref or "")

    def _go_to(self, branch: str) -> None:
        self._visited = [self.branch, branch]


def _branch_of(ref: str) -> str:
    return ref.removeprefix(BRANCHES) if ref.startswith(BRANCHES) else _NO_BRANCH
