"""Runs other programs for a hook, under a time limit."""

from __future__ import annotations

import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, NamedTuple

from ccsetup.engine.system import git
from ccsetup.engine.system.bounded import read_text
from ccsetup.engine.system.shells import in_the_wirings_shell

_STEP_SECONDS = 0.1
_DYING_SECONDS = 2
_UNATTENDED = {"NO_COLOR": "1", "RUSTUP_AUTO_INSTALL": "0"}


class Finished(NamedTuple):
    status: int | None  # None when the time ran out.
    stdout: str
    stderr: str


def environment() -> dict[str, str]:
    return {**git.environment(), **_UNATTENDED}


def run(
    command: list[str] | str,
    cwd: str | None,
    seconds: float,
    stdin: bytes = b"",
    env: dict[str, str] | None = None,
    read: Callable[[IO[bytes]], str] = read_text,
) -> Finished:
    """Text is run by the wiring's shell, with standard error merged in; a list is run directly."""
    # Files, since a pipe stays open for as long as any process that the command left behind.
    scratch = tempfile.TemporaryFile
    with scratch() as source, scratch() as out, scratch() as err:
        source.write(stdin)
        source.seek(0)
        words = in_the_wirings_shell(command) if isinstance(command, str) else command
        streams: list[IO[bytes]] = [source, out, out if isinstance(command, str) else err]
        status = _wait(_start(words, cwd, env or environment(), streams), seconds)
        return Finished(status, read(out), read_text(err))


def _start(
    command: list[str], cwd: str | None, env: dict[str, str], streams: list[IO[bytes]]
) -> subprocess.Popen[bytes]:
    if os.name == "nt":
        from ccsetup.engine.system.windows_job import Job

        return Job(command, cwd, env, streams)
    stdin, stdout, stderr = streams
    return subprocess.Popen(
        command, cwd=cwd, env=env, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
    )


def _wait(process: subprocess.Popen[bytes], seconds: float) -> int | None:
    """Its exit status, or None if it had to be killed."""
    # In a thread, since a wait with a timeout polls, and wakes up late.
    waiting = threading.Thread(target=process.wait, daemon=True)
    waiting.start()
    try:
        end = time.monotonic() + seconds
        # In steps, since on Windows the handler's deadline cannot interrupt a wait.
        while process.returncode is None and (left := end - time.monotonic()) > 0:
            waiting.join(min(left, _STEP_SECONDS))
    finally:
        status = process.returncode
        if status is None:
            _kill(process)
            waiting.join(_DYING_SECONDS)
    return status


def _kill(process: subprocess.Popen[bytes]) -> None:
    """With all that it started."""
    with suppress(ProcessLookupError, PermissionError):  # It has just ended.
        if os.name == "nt":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
