"""Runs git so that it takes no optional lock, starts no hook or monitor, and fetches nothing."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO

# A git hook has these set, and they would point every call at that hook's repository.
REPOSITORY_VARIABLES = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"),
    *("GIT_PREFIX", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE"),
    *("GIT_IMPLICIT_WORK_TREE", "GIT_NAMESPACE", "GIT_QUARANTINE_PATH"),
)
# In a partial clone, git fetches a missing object unasked, through programs that the repository's
# configuration names. A git that is too old for the first variable still obeys the second.
NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
NO_HOOKS = ("-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")
_USUAL_SECONDS = 15


class GitError(Exception):
    """Git failed, or could not be started."""


class GitTimeout(GitError):
    pass


def environment() -> dict[str, str]:
    return {name: text for name, text in os.environ.items() if name not in REPOSITORY_VARIABLES}


def run(
    folder: str,
    *arguments: str,
    stdin: bytes = b"",
    seconds: float = _USUAL_SECONDS,
    env: dict[str, str] | None = None,
    output: IO[bytes] | None = None,
) -> str:
    """What git prints, unless that goes to the file `output`."""
    import subprocess

    try:
        done = subprocess.run(
            ["git", "--no-optional-locks", *NO_HOOKS, *arguments],
            cwd=folder,
            input=stdin,
            stdout=output or subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**environment(), **NO_FETCHING, **(env or {})},
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        raise GitTimeout("git takes too long") from None
    except OSError as error:
        raise GitError(f"git could not be started ({error.strerror})") from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise GitError(f"git failed ({cause})")
    return os.fsdecode(done.stdout or b"").removesuffix("\n")


def ask(
    folder: str, *arguments: str, stdin: bytes = b"", env: dict[str, str] | None = None
) -> str | None:
    """What git prints, or None where it fails or is not installed."""
    try:
        return run(folder, *arguments, stdin=stdin, env=env)
    except GitError:
        return None


def lines(folder: str, *arguments: str, stdin: bytes = b"") -> list[str]:
    return (ask(folder, *arguments, stdin=stdin) or "").splitlines()
