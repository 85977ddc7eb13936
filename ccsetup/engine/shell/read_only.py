"""Tells the programs that plainly overwrite and remove no file and no ref."""

from __future__ import annotations

import os

from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.expansion import UNKNOWN
from ccsetup.engine.shell.walk import SHELLS
from ccsetup.engine.system.fast import Regex
from ccsetup.engine.system.repository import repository_root, shared_git_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.shell.program import Program

_READERS = (
    " : [ [[ test true false exit set unset export local cd pushd popd pwd for read sleep wait date"
    " which type command echo printf cat head tail nl ls wc stat file du df grep egrep fgrep rg"
    " diff cmp comm cut tr paste column jq od hexdump strings basename dirname realpath readlink"
    " md5sum sha1sum sha256sum shasum seq ps pgrep lsof whoami id uname hostname env printenv"
    " mkdir mktemp touch get-childitem get-content get-item get-location select-string"
    " select-object test-path write-output write-host dir "
)
# These only read, unless their arguments match.
_UNLESS = {
    "sed": Regex(r"(?:^| )-(?:[A-Za-z]*[if]|-in|-file)|[^A-Za-z\\][gipI]*(?:[wW] ?\S|e(?: |$))"),
    "awk": Regex(r">|system|\||(?:^| )-[if]"),
    "sort": Regex(r"(?:^| )-(?:[A-Za-z]*o|-o)"),
    "tree": Regex(r"(?:^| )-[A-Za-z]*o"),
    "uniq": Regex(r"(?:^| )[^-]"),
    "find": Regex(r"(?:^| )-(?:delete|fprint|fls)"),
    "gh": Regex(r"^(?!search |\w+ (?:view|list|diff|checks|status|watch)\b)"),
}
_GIT_READERS = (
    " status log diff show rev-parse rev-list ls-files ls-tree ls-remote cat-file grep blame"
    " describe shortlog merge-base show-ref for-each-ref cherry check-ignore fetch config "
)
# These only read with no operand, or with one of these as the first.
_GIT_LISTINGS = {"branch": (), "tag": (), "remote": ("get-url", "show"), "reflog": ("show",)}
_GIT_SUBCOMMANDS = ("stash list", "stash show", "worktree list", "submodule status")
_GIT_WRITES = Regex(r" --output|\bfetch .*:")
_GIT_CONFIGS = ("~/.gitconfig", "~/.config/git/config")
# Git's commands that only add to the repository, and the hooks that each may start.
_ADDING = {"add": (), "commit": ("pre-commit", "post-commit"), "push": ("pre-push",)}
_SYSTEM_FOLDERS = ("", "/bin", "/usr/bin")
_DEVICES = ("/dev/null", "/dev/stdout", "/dev/stderr")


def only_reads(program: Program) -> bool:
    """False for any program that is not known. Making a new folder or file counts as reading."""
    name, text = program.name, " ".join(program.arguments)
    if writes_by_redirect(program) or program.path.rpartition("/")[0] not in _SYSTEM_FOLDERS:
        return False
    if name in _UNLESS:
        return UNKNOWN not in text and not _UNLESS[name].search(text)
    if name == "git":
        return _git_only_reads(git_words(program))
    if name in (*SHELLS, "eval"):
        return program.hands_over and UNKNOWN not in text  # What it runs is listed after it.
    return not name or f" {name} " in _READERS


def is_everyday(program: Program) -> bool:
    """Whether it only reads, stages or commits, so that its words need no closer look."""
    if program.name == "find" and ("-exec" in program.text or "-ok" in program.text):
        return False
    commits = program.name == "git" and git_words(program)[0] in ("add", "commit")
    return only_reads(program) or (commits and not writes_by_redirect(program))


def writes_by_redirect(program: Program) -> bool:
    return any(path not in _DEVICES for path in program.writes)


def git_words(git: Program) -> list[str]:
    """The subcommand, and its arguments."""
    valued = "-C -c --git-dir --work-tree --namespace --config-env"
    return Arguments(git.arguments, valued, stop_at_operand=True).operands or [""]


def _git_only_reads(words: list[str]) -> bool:
    name, *arguments = words
    if name in _GIT_LISTINGS:
        operands = [word for word in arguments if not word.startswith("-")]
        return not operands or operands[0] in _GIT_LISTINGS[name] or "--list" in arguments
    is_reader = f" {name} " in _GIT_READERS or " ".join(words[:2]) in _GIT_SUBCOMMANDS
    return is_reader and not _GIT_WRITES.search(" ".join(words))


def only_adds(program: Program) -> bool:
    """Whether it is a plain `git add`, `git commit` or `git push`, which starts no hook."""
    if program.name != "git" or writes_by_redirect(program) or not program.cwd:
        return False
    name, *arguments = git_words(program)
    if name not in _ADDING or "--amend" in arguments:
        return False
    # A hook may rewrite files, or set changes aside and then lose them.
    root = repository_root(program.cwd)
    return not (root and _ADDING[name] and _may_have_hook(shared_git_folder(root), _ADDING[name]))


def _may_have_hook(repository: str, names: tuple[str, ...]) -> bool:
    if any(os.path.exists(os.path.join(repository, "hooks", name)) for name in names):
        return True
    for path in (os.path.join(repository, "config"), *map(os.path.expanduser, _GIT_CONFIGS)):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                if b"hookspath" in file.read().lower():
                    return True
    return False
