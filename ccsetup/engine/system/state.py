"""The log, and what hooks remember between calls: private, bounded, and outside every project."""

from __future__ import annotations

import os
import time

from ccsetup.engine.system import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LOG_NAME = "log.jsonl"
_LOG_BYTES = 1_000_000
_NAME_CHARACTERS = 60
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
    safe = "".join(map(_safe_character, key[-_NAME_CHARACTERS:]))
    if safe == key:
        return key
    return f"{safe.strip('-')}-{fast.checksum(key)}"


def _safe_character(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    return "-"


class Store:
    """A folder of small JSON values. Writes are atomic, so concurrent calls need no lock.

    The folder may hold other people's files, which are never changed. See `owned`, which is
    imported only to write, since a quiet call only reads.
    """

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
        from ccsetup.engine.system import state_files

        try:
            self._make_folder()
            state_files.replace(self.path(key), state_files.json_line(value))
            state_files.prune_files(self.folder, _MOST_ENTRIES, _KEEP_SECONDS)
            state_files.hide_from_git(self.folder)
        except OSError as error:
            write_errors.append(error)

    def claim(self, key: str) -> bool:
        """True for the first caller only. Raises OSError where that cannot be recorded."""
        from ccsetup.engine.system import state_files

        self._make_folder()
        try:
            state_files.create(self.path(key), state_files.json_line(True))
        except FileExistsError:
            return False
        state_files.hide_from_git(self.folder)
        return True

    def append_to_log(self, record: dict[str, Any]) -> None:
        from ccsetup.engine.system import state_files

        path = os.path.join(self.folder, LOG_NAME)
        line = state_files.json_line({"time": round(time.time(), 3), **record})
        try:
            self._make_folder()
            state_files.append(path, line)
            os.utime(self.folder)  # A store's age is its folder's.
            if os.path.getsize(path) > _LOG_BYTES:
                state_files.rotate(path, f"{path}.1")
            state_files.hide_from_git(self.folder)
        except FileNotFoundError:
            pass  # Another call has just rotated the log.
        except OSError as error:
            write_errors.append(error)

    def _make_folder(self) -> None:
        from ccsetup.engine.system import state_files

        if os.path.isdir(self.folder):
            return
        stores = os.path.dirname(self.folder)
        for folder in (os.path.dirname(stores), stores, self.folder):
            os.makedirs(folder, mode=state_files.PRIVATE_FOLDER, exist_ok=True)
        state_files.prune_stores(stores, _MOST_ENTRIES, _KEEP_SECONDS)
