"""What the earlier steps of a command line mean for a later one.

Only a stash is followed. After any other step that may write, a prediction is uncertain.
"""

from __future__ import annotations

from ccsetup.engine.losses.git_command import GitCommand
from ccsetup.engine.shell.program import Program
from ccsetup.engine.shell.read_only import only_reads, writes_by_redirect
from ccsetup.engine.system.fast import Regex

_CONTROL_FLOW = Regex(r"(?:^|[;&|(\s])(?:if|case|while|until|function|trap|!)\s|\(\)")
_MAKES_FOLDERS = Regex(r"(?:mkdir|mktemp|cp|git .*\b(?:init|clone|worktree))\b")
# These put no commit on a branch that only that branch would hold.
_KEEPS_REFS = (
    "add",
    "apply",
    "mv",
    "rm",
    "checkout",
    "switch",
    "pull",
    "merge",
    "stash",
    "worktree",
)
_PARTIAL_STASH = ("-k", "--keep-index", "-p", "--patch", "-S", "--staged", "--pathspec-from-file")


class EarlierSteps:
    def __init__(self, command: str) -> None:
        self._is_straight = not _CONTROL_FLOW.search(command)
        self._joints: list[str] = []
        self.is_empty = True  # Whether all of them only read.
        # The first step that may change each of these.
        self.changes_files: str | None = None
        self.changes_refs: str | None = None
        self.changes_stashes: str | None = None
        self.changes_ignore_rules = False
        self.makes_folders = False
        self.moves: list[Program] = []
        self.removed_refs: list[str] = []
        self._stash: GitCommand | None = None  # One of all the changes.
        self._stash_may_be_skipped = False

    @property
    def all_succeed(self) -> bool:
        """Whether this step runs only if all before it have succeeded."""
        return self._is_straight and set(self._joints) <= {"", "&&", "|"}

    def stash_in(self, folder: str) -> GitCommand | None:
        """The stash that is sure to have run there by now."""
        is_sure = self.all_succeed or (self._is_straight and not self._stash_may_be_skipped)
        return self._stash if self._stash and is_sure and self._stash.folder == folder else None

    def reach(self, program: Program) -> None:
        self._joints.append(program.joined_by)
        self._is_straight &= program.joined_by not in ("||", "&")

    def add(self, program: Program, only_discards: bool) -> None:
        self.makes_folders |= bool(_MAKES_FOLDERS.match(program.text))
        self.changes_ignore_rules |= ".gitignore" in " ".join([program.text, *program.writes])
        if writes_by_redirect(program):
            self.changes_files = self.changes_files or f"{program.name} >".strip()
        self.is_empty &= only_reads(program)
        if only_discards or only_reads(program) or program.hands_over:
            return
        if program.name == "git":
            self._add_git(GitCommand(program))
            return
        self.changes_files = self.changes_files or program.name
        if program.name == "mv":
            self.moves.append(program)

    def _add_git(self, git: GitCommand) -> None:
        step = f"git {git.name}"
        if git.name == "stash":
            self.changes_stashes = step
        if git.name == "stash" and _stashes_all(git):
            self._stash = git
            self._stash_may_be_skipped = "&&" in self._joints
        elif git.name != "push":
            self.changes_files = self.changes_files or step
            self.changes_refs = self.changes_refs or (None if git.name in _KEEPS_REFS else step)


def _stashes_all(git: GitCommand) -> bool:
    names_paths = git.action != "save" and (len(git.operands) > 1 or git.arguments.after_dashes)
    return git.action in ("", "push", "save") and not names_paths and not git.has(*_PARTIAL_STASH)
