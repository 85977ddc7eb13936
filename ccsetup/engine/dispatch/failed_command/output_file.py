"""The file in which Claude Code collects a command's output, known by an inherited descriptor.

In Claude Code's sandbox its path is read-only, and the descriptor is write-only.
"""

from __future__ import annotations

import errno
import fcntl
import os
import stat
import sys
from glob import escape, iglob

from ccsetup.engine.system.bounded import read_text

_LONGEST_MACOS_PATH = 1024
_OFFSET_BITS = 63


class OutputFile:
    def __init__(self, descriptor: int) -> None:
        """Raises LookupError for any other file: a command can point the descriptor at one."""
        self._descriptor = descriptor
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode) or status.st_nlink != 1:
            raise LookupError("the output is not in a plain file")
        self.path = _path_behind(descriptor) or _search_for(status)
        if not _is_task_output(self.path):
            raise LookupError("the output is not where Claude Code collects it")

    @property
    def session_id(self) -> str:
        *_, session, _tasks, _name = self.path.split(os.sep)
        return session

    def read(self) -> str:
        with open(self.path, "rb") as file:
            if not os.path.sameopenfile(file.fileno(), self._descriptor):
                raise LookupError("the output has moved")
            return read_text(file)

    def settle(self, text: str) -> None:
        """Make `text` all that Claude Code reads, whatever a background job writes from now on."""
        content = text.encode(errors="replace")
        try:
            self._swap(content)
        except OSError as error:
            self._overwrite(content, is_last_write=error.errno == errno.EROFS)

    def _swap(self, content: bytes) -> None:
        """Jobs keep the old file, and can write to it for as long as they like."""
        draft = f"{self.path}.ccsetup"
        with open(draft, "xb") as file:
            os.fchmod(file.fileno(), stat.S_IMODE(os.fstat(self._descriptor).st_mode))
            file.write(content)
        os.replace(draft, self.path)

    def _overwrite(self, content: bytes, is_last_write: bool) -> None:
        if is_last_write:
            self._refuse_further_writes()
        os.ftruncate(self._descriptor, 0)
        os.pwrite(self._descriptor, content, 0)

    def _refuse_further_writes(self) -> None:
        """For the Linux sandbox, which ends every job with the shell.

        Jobs share this descriptor's position, and nothing can be written at the largest one.
        """
        flags = fcntl.fcntl(self._descriptor, fcntl.F_GETFL)
        fcntl.fcntl(self._descriptor, fcntl.F_SETFL, flags & ~os.O_APPEND)
        os.lseek(self._descriptor, self._largest_position(), os.SEEK_SET)

    def _largest_position(self) -> int:
        largest = 0
        with open(self.path, "rb", buffering=0) as file:
            for bit in reversed(range(_OFFSET_BITS)):
                try:
                    largest = file.seek(largest | 1 << bit)
                except OSError:
                    continue
        return largest


def _path_behind(descriptor: int) -> str:
    try:
        if sys.platform == "darwin":
            padded = fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(_LONGEST_MACOS_PATH))
            return os.fsdecode(padded.rstrip(b"\0"))
        return os.readlink(f"/proc/self/fd/{descriptor}")
    except OSError:
        return ""


def _search_for(status: os.stat_result) -> str:
    """Where the system will not name the file, look among those that Claude Code keeps."""
    folders = (os.environ.get("CLAUDE_CODE_TMPDIR"), os.environ.get("TMPDIR"), "/tmp")
    for folder in filter(None, folders):
        for path in iglob(os.path.join(escape(folder), "claude*/*/*/tasks/*.output")):
            try:
                if os.path.samestat(os.lstat(path), status):
                    return path
            except OSError:
                continue  # Another command has just ended.
    return ""


def _is_task_output(path: str) -> bool:
    try:
        _root, *_, top, _project, _session, folder, name = path.split(os.sep)
    except ValueError:
        return False
    return top.startswith("claude") and folder == "tasks" and name.endswith(".output")
