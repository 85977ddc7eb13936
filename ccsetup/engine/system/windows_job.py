"""Starts a program on Windows so that it can be ended with all that it started.

`taskkill /T` follows parents, and so misses a process whose parent has ended, as most under Git
Bash have. A job object holds them all.
"""

from __future__ import annotations

import ctypes
import subprocess
from typing import IO, Any

_CREATE_SUSPENDED = 0x4
_KILLED = 1
_libraries: Any = vars(ctypes).get("windll")  # Only Windows has it.


class Job(subprocess.Popen[bytes]):
    _handle: int

    def __init__(
        self, command: list[str], cwd: str | None, env: dict[str, str], streams: list[IO[bytes]]
    ) -> None:
        stdin, stdout, stderr = streams
        # Suspended, so that it starts nothing before it is in the job.
        super().__init__(
            command,
            cwd=cwd,
            env=env,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            creationflags=_CREATE_SUSPENDED,
        )
        process = ctypes.c_void_p(self._handle)
        try:
            self._job = ctypes.c_void_p(_libraries.kernel32.CreateJobObjectW(None, None))
            _libraries.kernel32.AssignProcessToJobObject(self._job, process)
        finally:
            _libraries.ntdll.NtResumeProcess(process)

    def kill(self) -> None:
        _libraries.kernel32.TerminateJobObject(self._job, _KILLED)
        super().kill()  # A sandbox may have refused the job.
