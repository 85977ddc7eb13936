"""Starts a program without `subprocess`, whose import costs as much as starting Python."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, NoReturn

_STANDARD_STREAMS = 3
_DESCRIPTORS_TO_CLOSE = 256
_NOT_STARTED = 127


class Forked:
    """A program in a session of its own. Not for Windows, nor for a process with threads."""

    def __init__(
        self, command: list[str], cwd: str | None, env: dict[str, str], streams: list[IO[bytes]]
    ) -> None:
        """Raises OSError if it cannot be started. `streams` are its input, output and errors."""
        self.returncode: int | None = None
        reader, writer = os.pipe()
        self.pid = os.fork()
        if self.pid == 0:
            _become(command, cwd, env, streams, writer)
        os.close(writer)
        with open(reader, "rb") as pipe:
            failure = pipe.read()  # Starting the program closes the pipe, with nothing in it.
        if failure:
            self.wait()
            raise OSError(int(failure), os.strerror(int(failure)), command[0])

    def wait(self) -> int:
        self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return self.returncode


def _become(
    command: list[str], cwd: str | None, env: dict[str, str], streams: list[IO[bytes]], report: int
) -> NoReturn:
    try:
        os.setsid()
        for descriptor, stream in enumerate(streams):
            os.dup2(stream.fileno(), descriptor)
        os.closerange(_STANDARD_STREAMS, report)
        os.closerange(report + 1, _DESCRIPTORS_TO_CLOSE)
        signals = __import__("_signal")  # `signal` would import `enum`.
        for ignored_by_python in (signals.SIGPIPE, signals.SIGXFSZ):
            signals.signal(ignored_by_python, signals.SIG_DFL)
        os.chdir(cwd or os.curdir)
        os.execvpe(command[0], command, env)
    except OSError as error:
        os.write(report, str(error.errno).encode())
    finally:
        os._exit(_NOT_STARTED)
