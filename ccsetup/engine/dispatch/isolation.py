"""Calls a hook in a process of its own, where no hang, exit or crash can cost the reply."""

from __future__ import annotations

import io
import os
import sys
import time
from select import select

from ccsetup.engine.api import failures
from ccsetup.engine.api.failures import OutOfTime, out_of_time
from ccsetup.engine.dispatch.loader import answer_of, results_in
from ccsetup.engine.system import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, NoReturn

    from ccsetup.engine.api.event import Event
    from ccsetup.engine.api.results import Result
    from ccsetup.engine.config.install import Install

_SHARE_BEFORE_KILLING = 0.9  # A hook is first interrupted, so that it can clean up.
_SIGKILL = 9  # `signal` would import `enum`.
_READ_BYTES = 1 << 16
_POLL_SECONDS = 0.05
_HANDLERS_DESCRIPTORS = range(3, 256)


class _Printed(io.BytesIO):
    """What a hook writes to `sys.stderr`, for the dispatcher to mask and pass on."""

    def fileno(self) -> int:
        return 2  # For a hook that gives `sys.stderr` to a subprocess. It leads nowhere.

    def text(self) -> str:
        return self.getvalue().decode(errors="replace")


def call_in_new_python(hook: str, install: Install, event: Event, seconds: float) -> list[Result]:
    """For a hook of the other install, whose version may differ, and where there is no fork."""
    from ccsetup.engine.system import process

    request = {
        "hook": hook,
        "payload": event.payload,
        "redaction": event.redaction,
        "options": event.options,
        "is_denied": event.is_denied,
        "is_trial": event.is_trial,
        "seconds": seconds,
    }
    command = [sys.executable, "-I", "-S", os.path.join(install.folder, "dispatch.py"), "--call"]
    data = fast.dumps(request).encode()
    done = process.run(command, None, seconds, data, dict(os.environ), _read_whole)
    if done.status is None:
        raise OutOfTime
    if done.status or not done.stdout:
        last_words = done.stderr.strip().rpartition("\n")[2]
        raise failures.Described(last_words or "it ended Python without an answer")
    return results_in(fast.loads(done.stdout), event)


def _read_whole(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")


def call_in_fork(hook: str, install: Install, event: Event, seconds: float) -> list[Result]:
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        _serve(writer, hook, install, event, seconds * _SHARE_BEFORE_KILLING)
    os.close(writer)
    try:
        answer = fast.loads(_read_line(reader, child, seconds).decode())
        if answer.get("is_late"):
            _end_group(child)
    except BaseException:
        _end_group(child)
        raise
    finally:
        os.close(reader)
    if answer["printed"]:
        print(failures.masked(answer["printed"], event), end="", file=sys.stderr, flush=True)
    if "failure" in answer:
        raise failures.Described(answer["failure"])
    return results_in(answer, event)


def _serve(writer: int, hook: str, install: Install, event: Event, seconds: float) -> NoReturn:
    try:
        os.setsid()
        os.dup2(1, 2)
        os.closerange(_HANDLERS_DESCRIPTORS.start, writer)
        os.closerange(writer + 1, _HANDLERS_DESCRIPTORS.stop)
        line = _answer_line(hook, install, event, seconds)
        with open(writer, "wb") as pipe:
            pipe.write(f"{line}\n".encode())
    finally:
        fast.finish()


def _answer_line(hook: str, install: Install, event: Event, seconds: float) -> str:
    printed = _Printed()
    sys.stderr = io.TextIOWrapper(printed, "utf-8", "replace", write_through=True)
    try:
        fast.set_alarm(seconds, out_of_time)
        line = fast.dumps({**answer_of(hook, install, event), "printed": printed.text()})
        fast.set_alarm(0, out_of_time)
    except BaseException as error:
        fast.set_alarm(0, out_of_time)
        failure = {
            "failure": failures.describe(error, event),
            "is_late": isinstance(error, OutOfTime),
            "printed": printed.text(),
        }
        return fast.dumps(failure)
    return line


def _read_line(reader: int, child: int, seconds: float) -> bytes:
    """Not to the end of the pipe, which a process that the hook forked may keep open."""
    end = time.monotonic() + seconds
    received = bytearray()
    has_ended = False
    while not received.endswith(b"\n"):
        left = end - time.monotonic()
        if left <= 0:
            raise OutOfTime
        is_ready = bool(select([reader], [], [], min(left, _POLL_SECONDS))[0])
        if is_ready and (part := os.read(reader, _READ_BYTES)):
            received += part
        elif is_ready or has_ended:
            raise failures.Described("it ended Python without an answer")
        else:
            has_ended = os.waitpid(child, os.WNOHANG)[0] == child
    return bytes(received)


def _end_group(child: int) -> None:
    try:
        os.killpg(child, _SIGKILL)
    except OSError:
        pass  # All of it has ended.
