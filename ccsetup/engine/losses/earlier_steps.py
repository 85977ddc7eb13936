"""What the earlier steps of a command line will have done by the time a later one runs."""

from __future__ import annotations

from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.expansion import UNKNOWN
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.losses.checkout import Checkout
    from ccsetup.engine.losses.git_command import GitCommand
    from ccsetup.engine.losses.loss import Loss
    from ccsetup.engine.shell.program import Program

_READERS = {
    *("", ":", "[", "[[", "test", "true", "false", "exit", "set", "unset", "export", "local"),
    *("cd", "pushd", "popd", "pwd", "for", "read", "eval", "sleep", "date", "which", "type"),
    *("echo", "printf", "cat", "head", "tail", "ls", "tree", "wc", "stat", "file", "du", "df"),
    *("grep", "rg", "diff", "cmp", "cut", "tr", "jq", "basename", "dirname", "realpath"),
    *("mkdir", "mktemp", "rmdir", "ps", "kill", "pkill", "whoami", "xargs", "find"),
}
_WRITING_FLAGS = {"sed": ("-i", "--in-place"), "sort": ("-o", "--output"), "awk": ("-i",)}
_EDITORS = {"cp", "mv", "ln", "rsync", "tar", "tee", "dd", "patch", "perl", *_WRITING_FLAGS}
_GIT_READERS = {
    *("status", "log", "diff", "show", "fetch", "remote", "rev-parse", "rev-list", "ls-files"),
    *("ls-tree", "ls-remote", "cat-file", "grep", "blame", "describe", "shortlog", "merge-base"),
    *("show-ref", "for-each-ref", "config", "reflog", "cherry", "check-ignore", "push"),
}
# They may change files, and take no commit from another branch and no stash from the list.
_GIT_WRITERS = {"add", "apply", "mv", "rm", "restore", "reset", "pull", "merge", "init", "clone"}
_CONTROL_FLOW = Regex(r"(?:^|[;&|(\s])(?:if|case|while|until|function|trap|!)\s|\(\)")


class Repository:
    """What earlier steps do to one checkout."""

    def __init__(self) -> None:
        self.ref: str | None = None  # The branch that one of them switches to.
        self.moved: dict[str, str | None] = {}  # Refs, with their new commits. None is deleted.
        self.merged: dict[str, list[str]] = {}  # Branches, with the commits merged into each.
        self.dropped_stashes: list[int] = []  # By their positions now.
        self.stashed_changes = False
        self.stashed_untracked = False


class Earlier:
    def __init__(self, command: str, steps: list[Program]) -> None:
        """`steps` are the programs of `command` up to the last that may discard work."""
        joints = [step.joined_by for step in steps]
        is_straight = not {"||", "&"} & set(joints) and not _CONTROL_FLOW.search(command)
        after_a_condition = joints[joints.index("&&") :] if "&&" in joints else []
        # Whether a step runs only once those before it have run, or have succeeded.
        self.all_run = is_straight and ";" not in after_a_condition
        self.all_succeed = is_straight and ";" not in joints
        self._sure_to_run = steps[: len(steps) - len(after_a_condition)] if is_straight else []
        # The first step whose effect on each of these is not followed.
        self.changes_files: str | None = None
        self.changes_refs: str | None = None
        self.changes_stashes: str | None = None
        self.changes_ignore_rules: str | None = None
        self.makes_folders = False
        self.moves: list[Program] = []
        # Files that git has replaced with a commit's, and that no step has edited since.
        self.borrowed: set[str] = set()
        self._repositories: dict[str, Repository] = {}

    def of(self, checkout: Checkout) -> Repository:
        return self._repositories.setdefault(checkout.root, Repository())

    def note_program(self, program: Program) -> None:
        self.makes_folders |= program.name in ("mkdir", "mktemp", "cp")
        if program.name == "mv":
            self.moves.append(program)
        if program.name in _EDITORS and not _only_reads(program):
            self.note_files_changed(program.name)
        elif not _only_reads(program):
            self.changes_files = self.changes_files or program.name

    def note_discarded(self, program: Program, losses: list[Loss]) -> None:
        """For a command that comes under a rule."""
        paths = [path for loss in losses for path in (*loss.lost_files, *loss.other_files)]
        if any(path.endswith(".gitignore") for path in (*paths, *program.arguments)):
            self.changes_ignore_rules = program.text

    def note_files_changed(self, step: str) -> None:
        self.changes_files = self.changes_files or step
        self.borrowed.clear()

    def note_git(self, git: GitCommand, checkout: Checkout | None) -> None:
        """For a command that comes under no rule."""
        self.makes_folders |= git.name in ("init", "clone", "worktree")
        if git.name in _GIT_READERS or git.has("--help", "--dry-run"):
            return
        if git.name == "stash":
            self._note_stash(git, checkout)
        elif git.name in ("branch", "tag"):
            self._note_new_ref(git, checkout)
        elif git.name in ("checkout", "switch"):
            self._note_switch(git, checkout)
        elif git.name != "worktree":
            self._note_other(git)
        if git.name == "merge" and checkout:
            self._note_merge(git, checkout)

    def _note_merge(self, git: GitCommand, checkout: Checkout) -> None:
        if self.all_succeed and not git.has("--squash", "--no-commit"):
            repository = self.of(checkout)
            merged = repository.merged.setdefault(repository.ref or checkout.current_ref(), [])
            merged += filter(None, map(checkout.resolve, git.operands))

    def _note_other(self, git: GitCommand) -> None:
        step = f"git {git.name}"
        self.note_files_changed(step)
        if git.name not in _GIT_WRITERS:
            self.changes_refs = self.changes_refs or step

    def _note_stash(self, git: GitCommand, checkout: Checkout | None) -> None:
        if git.action in ("list", "show"):
            return
        if git.action != "apply":
            self.changes_stashes = "git stash"
        if git.action not in ("", "push", "save"):
            self.note_files_changed(f"git stash {git.action}")
        elif checkout and _stashes_all(git) and self._will_have_stashed(git, checkout):
            repository = self.of(checkout)
            repository.stashed_changes = True
            repository.stashed_untracked |= git.has("-u", "--include-untracked", "-a", "--all")

    def _will_have_stashed(self, git: GitCommand, checkout: Checkout) -> bool:
        # Git refuses to stash a conflict, or a file added with --intent-to-add.
        refused = checkout.attempt("diff-files", "--name-only", "--diff-filter=AU")
        runs = self.all_run or git.program in self._sure_to_run
        return runs and refused == "" and checkout.resolve("HEAD") is not None

    def _note_new_ref(self, git: GitCommand, checkout: Checkout | None) -> None:
        if git.has("-m", "-M", "--move", "-C") or (git.name == "tag" and git.has("-d", "-f")):
            self.changes_refs = f"git {git.name}"
        elif checkout and git.operands and not git.arguments.flags and self.all_succeed:
            repository = self.of(checkout)
            name, start, *_ = [*git.operands, repository.ref or "HEAD"]
            kind = "heads" if git.name == "branch" else "tags"
            repository.moved[f"refs/{kind}/{name}"] = checkout.resolve(start)

    def _note_switch(self, git: GitCommand, checkout: Checkout | None) -> None:
        is_plain = set(git.arguments.flags) <= {"-q", "--quiet", "-b", "-c"}
        if not (checkout and is_plain and self.all_succeed and self._follow_switch(git, checkout)):
            self.note_files_changed(f"git {git.name}")

    def _follow_switch(self, git: GitCommand, checkout: Checkout) -> bool:
        """To a branch that is there, or to a new one that starts here."""
        repository = self.of(checkout)
        new = git.arguments.value("-b", "-c")
        ref = f"refs/heads/{new or git.action}"
        if new and not git.operands:
            here = repository.ref or checkout.current_ref()
            repository.moved[ref] = repository.moved.get(here) or checkout.resolve(here)
        elif new or len(git.operands) != 1 or not checkout.resolve(ref):
            return False
        repository.ref = ref
        return True


def sources_and_destination(program: Program) -> tuple[list[str], str]:
    """Of a `cp` or an `mv`."""
    arguments = Arguments(program.arguments, "-t --target-directory -S --suffix")
    operands = arguments.operands + arguments.values("-t", "--target-directory")
    *sources, destination = operands or [UNKNOWN]
    return sources, destination


def _stashes_all(git: GitCommand) -> bool:
    names_paths = git.action != "save" and (len(git.operands) > 1 or git.arguments.after_dashes)
    partial = ("-k", "--keep-index", "-p", "--patch", "-S", "--staged", "--pathspec-from-file")
    return not names_paths and not git.has(*partial)


def _only_reads(program: Program) -> bool:
    if program.name in _WRITING_FLAGS:
        return not any(word.startswith(_WRITING_FLAGS[program.name]) for word in program.arguments)
    return program.name in _READERS or program.hands_over
