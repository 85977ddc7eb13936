"""Runs git so that it takes no optional lock, starts no hook or monitor, and fetches nothing."""

from __future__ import annotations

import os

from ccsetup.engine.system import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO

# A git hook has these set, and they would point every call at that hook's repository.
REPOSITORY_VARIABLES = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"),
    *("GIT_PREFIX", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE"),
    *("GIT_IMPLICIT_WORK_TREE", "GIT_NAMESPACE", "GIT_QUARANTINE_PATH", "GIT_CONFIG"),
)
# In a partial clone, git fetches a missing object unasked, through programs that the repository's
# configuration names. A git that is too old for the first variable still obeys the second.
NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
NO_HOOKS = ("-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")
_USUAL_SECONDS = 15
_SHA256_DIGITS = 64


class GitError(Exception):
    """Git failed, or could not be started."""


class GitTimeout(GitError):
    pass


def environment() -> dict[str, str]:
    return {name: text for name, text in os.environ.items() if name not in REPOSITORY_VARIABLES}


def run(
    folder: str,
    *arguments: str,
    stdin: bytes | IO[bytes] | None = None,
    seconds: float = _USUAL_SECONDS,
    env: dict[str, str] | None = None,
    output: IO[bytes] | None = None,
) -> str:
    """What git prints, unless that goes to the file `output`. Give `stdin` if git reads it."""
    words = ["git", "-C", folder, "--no-optional-locks", *NO_HOOKS, *arguments]
    variables = {**environment(), **NO_FETCHING, **(env or {})}
    try:
        if stdin is None and output is None and fast.can_spawn():
            status, printed, errors = fast.spawn(words, variables, seconds)
        else:
            status, printed, errors = _with_streams(words, variables, seconds, stdin, output)
    except TimeoutError:
        raise GitTimeout("git takes too long") from None
    except OSError as error:
        raise GitError(f"git could not be started ({error.strerror})") from None
    if status:
        cause = errors.decode(errors="replace").strip().partition("\n")[0]
        raise GitError(f"git failed ({cause})")
    return os.fsdecode(printed).removesuffix("\n")


def _with_streams(
    words: list[str],
    env: dict[str, str],
    seconds: float,
    stdin: bytes | IO[bytes] | None,
    output: IO[bytes] | None,
) -> tuple[int, bytes, bytes]:
    import subprocess

    try:
        done = subprocess.run(
            words,
            input=stdin if isinstance(stdin, bytes) else None,
            stdin=None if isinstance(stdin, bytes) else stdin or subprocess.DEVNULL,
            stdout=output or subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=env,
            timeout=seconds,
            start_new_session=True,  # So that git removes its locks, even if our group is killed.
        )
    except subprocess.TimeoutExpired:
        raise TimeoutError from None
    return done.returncode, done.stdout or b"", done.stderr


def ask(
    folder: str, *arguments: str, stdin: bytes | None = None, env: dict[str, str] | None = None
) -> str | None:
    """What git prints, or None where it fails or is not installed."""
    try:
        return run(folder, *arguments, stdin=stdin, env=env)
    except GitError:
        return None


def lines(folder: str, *arguments: str, stdin: bytes | None = None) -> list[str]:
    return (ask(folder, *arguments, stdin=stdin) or "").splitlines()


def algorithm_of(object_id: str) -> str:
    """As `hashlib` and git's `--object-format` name it."""
    return "sha256" if len(object_id) == _SHA256_DIGITS else "sha1"
