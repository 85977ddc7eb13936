"""Runs git, with no hook or monitor of the repository's, and no prompt without a terminal."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from ccsetup.base.errors import UserError
from ccsetup.base.files import File

# Set when ccsetup runs inside a git hook, where they would point every call at that repository.
REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
                        "GIT_OBJECT_DIRECTORY", "GIT_PREFIX")  # fmt: skip
STAND_IN_AUTHOR = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in {"NAME": "ccsetup", "EMAIL": "ccsetup@localhost"}.items()
}
_SETTINGS = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "safe.bareRepository=all",
             "gc.auto=0", "maintenance.auto=false")  # fmt: skip
_LINK, _EXECUTABLE = b"120000", b"100755"


class GitError(UserError):
    pass


def environment() -> dict[str, str]:
    return {name: text for name, text in os.environ.items() if name not in REPOSITORY_VARIABLES}


def output(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    seconds: float | None = None,
    statuses: range = range(1),
) -> bytes:
    unattended = seconds is not None or not (sys.stdin and sys.stdin.isatty())
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    prompts = {"GIT_TERMINAL_PROMPT": "0"} if unattended else {}
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *settings, *arguments],
            input=stdin,
            capture_output=True,
            env={**environment(), **prompts, **(env or {})},
            timeout=seconds,
            start_new_session=unattended,  # So that ssh has no terminal to ask on.
        )
    except FileNotFoundError:
        raise GitError("git is not installed, or not on PATH.") from None
    except subprocess.TimeoutExpired:
        raise GitError(f"git {arguments[0]} got no answer in {seconds} s.") from None
    if done.returncode not in statuses:
        lines = done.stderr.decode(errors="replace").splitlines() or [f"exit {done.returncode}"]
        cause = next(
            (each for each in lines if each.startswith(("fatal", "error", " !"))), lines[0]
        )
        raise GitError(f"git {arguments[0]} failed: {' '.join(cause.split()).rstrip('.')}.")
    return done.stdout


def run(
    folder: Path, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
) -> str:
    return os.fsdecode(output(folder, *arguments, stdin=stdin, env=env)).removesuffix("\n")


def ask(folder: Path, *arguments: str) -> str | None:
    """Git's output, or None where it fails."""
    try:
        return run(folder, *arguments)
    except GitError:
        return None


def commit_of(folder: Path, ref: str) -> str | None:
    return ask(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")


def is_ancestor(folder: Path, earlier: str, later: str) -> bool:
    return ask(folder, "merge-base", "--is-ancestor", earlier, later) is not None


def authorship(folder: Path) -> dict[str, str]:
    """Variables for a commit: none where the person has an identity of their own."""
    return {} if ask(folder, "var", "GIT_COMMITTER_IDENT") else STAND_IN_AUTHOR


def read_tree(folder: Path, commit: str, *paths: str) -> dict[str, File]:
    """A commit's files as they are stored, with no filter or line-end conversion."""
    listing = output(folder, "ls-tree", "-rz", commit, "--", *paths).split(b"\0")[:-1]
    entries = [(*head.split(), path) for head, _, path in (e.partition(b"\t") for e in listing)]
    blobs = [
        (mode, name, os.fsdecode(path)) for mode, kind, name, path in entries if kind == b"blob"
    ]
    stream = output(folder, "cat-file", "--batch", stdin=b"".join(b[1] + b"\n" for b in blobs))
    files, at = {}, 0
    for mode, _, path in blobs:
        if mode == _LINK or ".." in path.split("/"):
            raise GitError(f"{path} is committed as a link, which cannot be followed here.")
        start = stream.index(b"\n", at) + 1
        at = start + int(stream[at:start].split()[2]) + 1
        files[path] = File(stream[start : at - 1], executable=mode == _EXECUTABLE)
    return files
