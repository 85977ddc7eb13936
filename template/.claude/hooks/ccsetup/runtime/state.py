"""The log, and what hooks remember between calls: private, bounded, and outside every project."""

from __future__ import annotations

import os
import time

from runtime import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LOG_NAME = "log.jsonl"
_LOG_BYTES = 1_000_000
_MOST_ENTRIES = 500
_KEEP_SECONDS = 30 * 24 * 3600

# Why state could not be written in this call. The dispatcher tells the person.
write_errors: list[OSError] = []


def root() -> str:
    base = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    return os.environ.get("CCSETUP_STATE_DIR") or os.path.join(base, "ccsetup")


def session_store(session_id: str) -> Store:
    return Store(os.path.join(root(), "sessions", file_name(session_id)))


def project_store(project_dir: str) -> Store:
    path = os.path.realpath(project_dir)
    return Store(os.path.join(root(), "projects", file_name(path)))


def file_name(key: str) -> str:
    """A safe file name that is `key`'s alone."""
    safe = "".join(char if char.isascii() and char.isalnum() else "-" for char in key)[-60:]
    if safe == key:
        return key
    checksum = int.from_bytes(key.encode(errors="replace"), "big") % (2**61 - 1)
    return f"{safe.strip('-')}-{checksum:x}"


class Store:
    """A folder of small JSON values. Writes are atomic, so concurrent calls need no lock."""

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def path(self, key: str) -> str:
        return os.path.join(self.folder, file_name(key))

    def get(self, key: str, default: Any = None) -> Any:
        try:
            return fast.read_json(self.path(key))
        except (OSError, ValueError):
            return default

    def set(self, key: str, value: Any) -> None:
        import json

        draft = f"{self.path(key)}.{os.getpid()}"
        try:
            self._write(draft, json.dumps(value), os.O_TRUNC)
            os.replace(draft, self.path(key))
            prune(self.folder)
        except OSError as error:
            write_errors.append(error)

    def claim(self, key: str) -> bool:
        """True for the first caller only. Raises OSError where that cannot be recorded."""
        try:
            self._write(self.path(key), "true", os.O_EXCL)
        except FileExistsError:
            if not os.path.exists(self.path(key)):
                raise
            return False
        return True

    def append_to_log(self, record: dict[str, Any]) -> None:
        import json

        path = os.path.join(self.folder, LOG_NAME)
        try:
            self._write(path, json.dumps({"time": round(time.time(), 3), **record}), os.O_APPEND)
            os.utime(self.folder)
            if os.path.getsize(path) > _LOG_BYTES:
                os.replace(path, f"{path}.1")
        except FileNotFoundError:
            pass  # Another call has just rotated the log.
        except OSError as error:
            write_errors.append(error)

    def _write(self, path: str, line: str, mode: int) -> None:
        if not os.path.isdir(self.folder):
            parent = os.path.dirname(self.folder)
            for folder in (os.path.dirname(parent), parent, self.folder):
                os.makedirs(folder, mode=0o700, exist_ok=True)
            prune(parent)
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | mode, 0o600), "wb") as file:
            file.write(f"{line}\n".encode())


def prune(folder: str, most: int = _MOST_ENTRIES, seconds: float = _KEEP_SECONDS) -> None:
    """Delete the entries of `folder` that are older than `seconds`, or beyond the newest `most`."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: -entry.stat().st_mtime)
        for rank, entry in enumerate(entries):
            if rank >= most or entry.stat().st_mtime < time.time() - seconds:
                import shutil

                (shutil.rmtree if entry.is_dir(follow_symlinks=False) else os.remove)(entry.path)
    except FileNotFoundError:
        pass  # Another call is pruning too.
