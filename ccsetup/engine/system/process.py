"""Runs other programs for a hook, under a time limit."""

from __future__ import annotations

import _thread
import os
import sys
import time

from ccsetup.engine.system.bounded import read_text
from ccsetup.engine.system.forked import Forked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from subprocess import Popen
    from typing import IO

_GIT_SECONDS = 15
_STEP_SECONDS = 0.1
_DYING_SECONDS = 2
_SIGKILL = 9
_PRIVATE_FILE = 0o600
_UNATTENDED = {"NO_COLOR": "1", "RUSTUP_AUTO_INSTALL": "0"}


class Finished:
    def __init__(self, status: int | None, stdout: str, stderr: str) -> None:
        self.status = status  # None when the time ran out.
        self.stdout = stdout
        self.stderr = stderr


def run(
    command: list[str] | str,
    cwd: str,
    seconds: float,
    stdin: str = os.devnull,
    env: dict[str, str] | None = None,
) -> Finished:
    """Text is run by the wiring's shell, with standard error merged in; a list is run directly."""
    with open(stdin, "rb") as source:
        return run_on(source, command, cwd, seconds, env or {**os.environ, **_UNATTENDED})


def run_on(
    source: IO[bytes],
    command: list[str] | str,
    cwd: str | None,
    seconds: float,
    env: dict[str, str],
    read: Callable[[IO[bytes]], str] = read_text,
) -> Finished:
    """As `run`, with an open file as standard input."""
    # Files, since a pipe stays open for as long as any process that the command left behind.
    with _scratch_file() as out, _scratch_file() as err:
        streams = [source, out, out if isinstance(command, str) else err]
        status = _wait(_start(_words(command), cwd, env, streams), seconds)
        return Finished(status, read(out), read_text(err))


def _scratch_file() -> IO[bytes]:
    """A file with no name. Where the system makes one, `tempfile` need not be imported."""
    try:
        folder = os.environ.get("TMPDIR") or "/tmp"
        return open(os.open(folder, os.O_TMPFILE | os.O_RDWR, _PRIVATE_FILE), "r+b")
    except (AttributeError, OSError):
        import tempfile

        return tempfile.TemporaryFile()


def _words(command: list[str] | str) -> list[str]:
    if isinstance(command, list):
        return command
    from ccsetup.engine.system.shells import in_the_wirings_shell

    return in_the_wirings_shell(command)


def _start(
    command: list[str], cwd: str | None, env: dict[str, str], streams: list[IO[bytes]]
) -> Forked | Popen[bytes]:
    if os.name == "nt":
        from ccsetup.engine.system.windows_job import Job

        return Job(command, cwd, env, streams)
    if hasattr(os, "fork") and "threading" not in sys.modules:
        return Forked(command, cwd, env, streams)
    import subprocess

    stdin, stdout, stderr = streams
    return subprocess.Popen(
        command,
        cwd=cwd,
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        env=env,
        start_new_session=True,
    )


def _wait(process: Forked | Popen[bytes], seconds: float) -> int | None:
    """Its exit status, or None if it had to be killed."""
    running = _thread.allocate_lock()
    running.acquire()
    # In a thread, since a wait with a timeout polls, and wakes up late.
    _thread.start_new_thread(_release_at_end, (process, running))
    try:
        end = time.monotonic() + seconds
        # In steps, since on Windows the handler's deadline cannot interrupt a wait.
        while process.returncode is None and (left := end - time.monotonic()) > 0:
            running.acquire(timeout=min(left, _STEP_SECONDS))
    finally:
        status = process.returncode
        if status is None:
            _kill(process)
            running.acquire(timeout=_DYING_SECONDS)
    return status


def _release_at_end(process: Forked | Popen[bytes], running: _thread.LockType) -> None:
    try:
        process.wait()
    finally:
        running.release()


def _kill(process: Forked | Popen[bytes]) -> None:
    """With all that it started."""
    try:
        if os.name == "nt" and not isinstance(process, Forked):
            process.kill()
        else:
            os.killpg(process.pid, _SIGKILL)
    except (ProcessLookupError, PermissionError):
        pass  # It has just ended.


def git(folder: str, *arguments: str) -> str | None:
    """Git's output, or None where it fails or is not installed."""
    try:
        done = run(["git", "--no-optional-locks", *arguments], folder, _GIT_SECONDS)
    except OSError:
        return None
    if done.status != 0:
        return None
    return done.stdout.removesuffix("\n")
