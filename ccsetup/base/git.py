"""Runs git, with no hook or monitor of the repository's, and no prompt without a terminal."""

import io
import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ccsetup.base import cache
from ccsetup.base.files import File
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.git import NO_FETCHING, NO_HOOKS, environment

STAND_IN_AUTHOR = {
    "GIT_AUTHOR_NAME": "ccsetup",
    "GIT_AUTHOR_EMAIL": "ccsetup@localhost",
    "GIT_COMMITTER_NAME": "ccsetup",
    "GIT_COMMITTER_EMAIL": "ccsetup@localhost",
}
_SETTINGS = (
    "safe.bareRepository=all",
    "gc.auto=0",
    "maintenance.auto=false",
)
_NETWORK_COMMANDS = ("fetch", "push")
_CAUSE_STARTS = ("fatal", "error", " !")
_REMOTE = "remote:"
_MOST_TOLD_CHARACTERS = 400
_OTHER_ALGORITHM = re.compile(r"mismatched algorithms: client \w+; server (\w+)")
_LINK_MODE = b"120000"
_EXECUTABLE_MODE = b"100755"


class GitError(UserError):
    pass


def output(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    seconds: float | None = None,
    statuses: range = range(1),
    may_fetch: bool = False,
) -> bytes:
    """`may_fetch` lets a partial clone get the objects that it lacks."""
    command = arguments[0]
    is_unattended = seconds is not None or not _has_terminal()
    variables = environment() | _pinned(folder)
    if is_unattended:
        variables["GIT_TERMINAL_PROMPT"] = "0"
    if not may_fetch and command not in _NETWORK_COMMANDS:
        variables |= NO_FETCHING
    variables.update(env or {})
    try:
        done = _finish(_command_line(folder, arguments), stdin, variables, seconds, is_unattended)
    except FileNotFoundError:
        raise GitError("git is not installed, or not on PATH.") from None
    except subprocess.TimeoutExpired:
        raise GitError(f"git {command} got no answer in {seconds} s.") from None
    if done.returncode not in statuses:
        raise GitError(f"git {command} failed: {_cause(done)}.")
    return done.stdout


def _finish(
    words: list[str],
    stdin: bytes,
    variables: dict[str, str],
    seconds: float | None,
    is_unattended: bool,
) -> subprocess.CompletedProcess[bytes]:
    with ExitStack() as afterwards:
        with _interrupts_held():
            process = subprocess.Popen(
                words,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=variables,
                start_new_session=is_unattended,  # So that ssh has no terminal to ask on.
            )
            afterwards.enter_context(process)
            afterwards.callback(_stop, process, is_unattended)
        printed, complaints = process.communicate(stdin, seconds)
    return subprocess.CompletedProcess(words, process.returncode, printed, complaints)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """An interrupt while git starts would leave it running, with nobody who knows its id."""
    held: list[int] = []
    handlers = {
        number: signal.signal(number, lambda received, _: held.append(received))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for received in held:
            signal.raise_signal(received)


def _stop(process: subprocess.Popen[bytes], has_own_group: bool) -> None:
    """Politely, so that git removes its locks; and with its ssh, which would wait on."""
    if process.returncode is not None:
        return
    if has_own_group and sys.platform != "win32":
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
    else:
        process.terminate()
    process.wait()


def _has_terminal() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty()


def _command_line(folder: Path, arguments: tuple[str, ...]) -> list[str]:
    words = ["git", "-C", str(folder), *NO_HOOKS]
    for setting in _SETTINGS:
        words += ["-c", setting]
    return [*words, *arguments]


def _pinned(folder: Path) -> dict[str, str]:
    """From a damaged cache entry git would look upwards, and act on any repository around it."""
    entry = cache.entry_around(folder)
    if entry is None:
        return {}
    if (entry / ".git").is_dir():
        return {"GIT_DIR": str(entry / ".git"), "GIT_WORK_TREE": str(entry)}
    return {"GIT_DIR": str(entry)}


def _cause(done: subprocess.CompletedProcess[bytes]) -> str:
    lines = done.stderr.decode(errors="replace").splitlines() or [f"exit {done.returncode}"]
    cause = next((line for line in lines if line.startswith(_CAUSE_STARTS)), lines[0])
    # Only the host's own lines say which of its rules refused a push.
    told = " ".join(line.removeprefix(_REMOTE) for line in lines if line.startswith(_REMOTE))
    if told.strip() and not cause.startswith(_REMOTE):
        cause = f"{cause.rstrip('.')}. The remote says: {told[:_MOST_TOLD_CHARACTERS]}"
    return " ".join(cause.split()).rstrip(".")


def run(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    may_fetch: bool = False,
) -> str:
    printed = output(folder, *arguments, stdin=stdin, env=env, may_fetch=may_fetch)
    return os.fsdecode(printed).removesuffix("\n")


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


def ensure_sound(entry: Path, bare: bool) -> None:
    """Make this cache entry a repository, anew and empty if it is damaged. Hold its lock."""
    if not _is_sound(entry):
        start_anew(entry, bare, "sha1")
    for stale in (entry if bare else entry / ".git").rglob("*.lock"):  # Left by a kill.
        stale.unlink()


def start_anew(entry: Path, bare: bool, algorithm: str) -> None:
    cache.discard(entry)
    (entry if bare else entry / ".git").mkdir(parents=True)
    run(entry, "init", "--quiet", "--bare" if bare else "--no-bare", f"--object-format={algorithm}")


def fetch_into(entry: Path, *arguments: str, seconds: float | None) -> None:
    """A cache entry takes on its source's hash algorithm, which git names when they differ."""
    words = ("fetch", "--quiet", "--prune", *arguments)
    try:
        output(entry, *words, env={"LANGUAGE": "en"}, seconds=seconds)
    except GitError as error:
        if not (mismatch := _OTHER_ALGORITHM.search(str(error))):
            raise
        start_anew(entry, not (entry / ".git").is_dir(), mismatch[1])
        output(entry, *words, seconds=seconds)


def _is_sound(entry: Path) -> bool:
    """Unlike fsck, this reads every object without judging the history's style."""
    if entry.is_symlink():
        return False
    return ask(entry, "rev-list", "--all", "--objects", "--verify-objects", "--quiet") is not None


class _Blob(NamedTuple):
    path: str
    mode: bytes
    id: bytes


def read_tree(folder: Path, commit: str, *paths: str, may_fetch: bool = False) -> dict[str, File]:
    """A commit's files as they are stored, with no filter or line-end conversion."""
    blobs = _blobs(output(folder, "ls-tree", "-rz", commit, "--", *paths, may_fetch=may_fetch))
    request = b"".join(blob.id + b"\n" for blob in blobs)
    stream = io.BytesIO(output(folder, "cat-file", "--batch", stdin=request, may_fetch=may_fetch))
    files = {}
    for blob in blobs:
        size = stream.readline().split()[-1]  # After "ID blob", or "missing" after the ID.
        if not size.isdigit():
            raise GitError(f"{blob.path} is missing from the repository at {folder}.")
        files[blob.path] = File(stream.read(int(size)), executable=blob.mode == _EXECUTABLE_MODE)
        stream.readline()
    return files


def _blobs(listing: bytes) -> list[_Blob]:
    blobs = []
    for row in filter(None, listing.split(b"\0")):
        details, _, name = row.partition(b"\t")
        mode, kind, blob_id = details.split()
        path = os.fsdecode(name)
        if mode == _LINK_MODE or ".." in path.split("/"):
            raise GitError(f"{path} is committed as a link, which cannot be followed here.")
        if kind == b"blob":
            blobs.append(_Blob(path, mode, blob_id))
    return blobs
