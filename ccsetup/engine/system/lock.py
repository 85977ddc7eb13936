"""Lets one process at a time work in a folder."""

from __future__ import annotations

import os
import sys


class FolderLock:
    """It does nothing on Windows, and on network file systems that cannot lock a folder."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def __enter__(self) -> None:
        if sys.platform != "win32":
            import fcntl

            self._descriptor = os.open(self._folder, os.O_RDONLY)
            try:
                fcntl.flock(self._descriptor, fcntl.LOCK_EX)
            except OSError:
                pass

    def __exit__(self, *_: object) -> None:
        if sys.platform != "win32":
            os.close(self._descriptor)
