"""Runs other programs for a hook, under a time limit."""

from __future__ import annotations

import os
import signal
import subprocess
import tempfile
import threading
import time

from runtime.bounded import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import IO

_GIT_SECONDS = 15
_STEP_SECONDS = 0.1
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
    """Text is run by the shell, with standard error merged in; a list is run directly."""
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
    in_shell = isinstance(command, str)
    # Files, since a pipe stays open for as long as any process that the command left behind.
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        process = subprocess.Popen(
            command,
            shell=in_shell,
            cwd=cwd,
            stdin=source,
            stdout=out,
            stderr=out if in_shell else err,
            env=env,
            start_new_session=True,
        )
        status = _wait(process, seconds)
        return Finished(status, read(out), read_text(err))


def _wait(process: subprocess.Popen[bytes], seconds: float) -> int | None:
    """Its exit status, or None if it had to be killed."""
    # In a thread, since `wait` with a timeout polls, and wakes up late.
    waiter = threading.Thread(target=process.wait, daemon=True)
    waiter.start()
    try:
        end = time.monotonic() + seconds
        # In steps, since on Windows the handler's deadline cannot interrupt a wait.
        while waiter.is_alive() and (left := end - time.monotonic()) > 0:
            waiter.join(min(left, _STEP_SECONDS))
    finally:
        status = process.returncode
        if status is None:
            _kill(process)
    return status


def _kill(process: subprocess.Popen[bytes]) -> None:
    if os.name == "nt":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    try:
        os.killpg(process.pid, signal.SIGKILL)
    except (AttributeError, ProcessLookupError):  # On Windows, or if it has just ended.
        process.kill()
    process.wait()


def git(folder: str, *arguments: str) -> str | None:
    """Git's output, or None where it fails or is not installed."""
    try:
        done = run(["git", "--no-optional-locks", *arguments], folder, _GIT_SECONDS)
    except OSError:
        return None
    if done.status != 0:
        return None
    return done.stdout.removesuffix("\n")
