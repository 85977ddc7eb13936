"""The log, and what hooks remember between calls: private, bounded, and outside every project.

The state folder may be one that other programs use too. So everything is written and pruned in one
subfolder, which we made. Formats 1 and 2 wrote beside it, and their files are still read.
"""

from __future__ import annotations

import os
import time

from ccsetup.engine.system import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

LOG_NAME = "log.jsonl"
# The launchers know these two names too.
_SUBFOLDER = "ccsetup-data"
_MARKER = "made-by-ccsetup"
KEPT_INSTALLS = "installs"
_PRIVATE_FOLDER = 0o700
_PRIVATE_FILE = 0o600
_LOG_BYTES = 1_000_000
_NAME_CHARACTERS = 60
_MOST_ENTRIES = 500
_KEEP_SECONDS = 30 * 24 * 3600

# Why state could not be written in this call. The dispatcher tells the person.
write_errors: list[OSError] = []


def state_folder() -> str:
    base = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    return os.path.abspath(os.environ.get("CCSETUP_STATE_DIR") or os.path.join(base, "ccsetup"))


def root() -> str:
    return os.path.join(state_folder(), _SUBFOLDER)


def session_store(session_id: str) -> Store:
    return Store("sessions", file_name(session_id))


def project_store(project_dir: str) -> Store:
    return Store("projects", file_name(os.path.realpath(project_dir)))


def kept_install(session_id: str) -> str:
    """The copy of the `.claude` folder that the session began with. Empty if it has none."""
    try:
        return os.fsdecode(fast.read_bytes(session_store(session_id).path("install")))[:-1]
    except OSError:
        return ""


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
    """A folder of small JSON values. Writes are atomic, so concurrent calls need no lock."""

    def __init__(self, *names: str) -> None:
        self.folder = os.path.join(root(), *names)
        self.folders = (self.folder, os.path.join(state_folder(), *names))  # To read from.

    def path(self, key: str) -> str:
        return os.path.join(self.folder, file_name(key))

    def has(self, key: str) -> bool:
        return self.written_at(key) > 0

    def written_at(self, key: str) -> float:
        """0 for a key that is not set."""
        paths = [os.path.join(folder, file_name(key)) for folder in self.folders]
        return max(map(os.path.getmtime, filter(os.path.exists, paths)), default=0)

    def file_names(self) -> set[str]:
        folders = filter(os.path.isdir, self.folders)
        return {name for folder in folders for name in os.listdir(folder)}

    def get(self, key: str, default: Any = None) -> Any:
        for folder in self.folders:
            try:
                return fast.read_json(os.path.join(folder, file_name(key)))
            except (OSError, ValueError):
                continue
        return default

    def set(self, key: str, value: Any) -> None:
        try:
            self.make()
            write(self.path(key), fast.dumps(value).encode())
            prune(self.folder)
        except OSError as error:
            write_errors.append(error)

    def remove(self, key: str) -> None:
        try:
            os.remove(self.path(key))
        except FileNotFoundError:
            pass

    def claim(self, key: str, value: Any = True) -> bool:
        """Set `key` for the first caller only, and tell whether that is this one.

        Raises OSError where nothing can be written.
        """
        self.make()
        try:
            write(self.path(key), fast.dumps(value).encode(), publish=os.link)
        except FileExistsError:
            return False
        return True

    def append_to_log(self, record: dict[str, Any]) -> None:
        path = os.path.join(self.folder, LOG_NAME)
        line = fast.dumps({"time": round(time.time(), 3), **record})
        try:
            self.make()
            with open(path, "ab", opener=open_privately) as file:
                file.write(f"{line}\n".encode())
            os.utime(self.folder)  # A store's age is its folder's.
            if os.path.getsize(path) > _LOG_BYTES:
                os.replace(path, f"{path}.1")
        except FileNotFoundError:
            pass  # Another call has just rotated the log.
        except OSError as error:
            write_errors.append(error)

    def make(self) -> None:
        is_new = not os.path.isdir(self.folder)
        make_folder(self.folder)
        if is_new and os.path.dirname(self.folder) != root():
            prune(os.path.dirname(self.folder))


def make_folder(folder: str) -> None:
    """Make `folder`, which is in `root()`. Raises OSError if someone else has that name."""
    marker = os.path.join(root(), _MARKER)
    if not os.path.exists(marker):
        make_private_folder(root())
        if os.listdir(root()) and not os.path.exists(marker):  # Another call may be making it.
            raise FileExistsError(f"{root()} was not made by ccsetup")
        open(marker, "a", opener=open_privately).close()
        write(os.path.join(root(), ".gitignore"), b"*\n")
    make_private_folder(folder)


def make_private_folder(folder: str) -> None:
    """With its parents private too, which `makedirs` would leave to the umask."""
    if not os.path.isdir(folder):
        make_private_folder(os.path.dirname(folder))
        os.makedirs(folder, _PRIVATE_FOLDER, exist_ok=True)


def write(path: str, content: bytes, publish: Callable[[str, str], None] = os.replace) -> None:
    """Whole or not at all, and for this user's eyes only."""
    draft = f"{path}.{os.urandom(4).hex()}"
    try:
        with open(draft, "xb", opener=open_privately) as file:
            file.write(content)
        publish(draft, path)
    finally:
        if os.path.exists(draft):
            os.remove(draft)


def open_privately(path: str, flags: int) -> int:
    return os.open(path, flags, _PRIVATE_FILE)


def prune(folder: str) -> None:
    """Delete what is old, or beyond the newest entries."""
    oldest_kept = time.time() - _KEEP_SECONDS
    try:
        times = {entry.path: entry.stat().st_mtime for entry in os.scandir(folder)}
        for rank, path in enumerate(sorted(times, key=times.__getitem__, reverse=True)):
            if rank >= _MOST_ENTRIES or times[path] < oldest_kept:
                remove(path)
    except OSError:
        pass  # Another call is pruning too.


def remove(path: str) -> None:
    """With all that it holds. As `shutil.rmtree`, which is slow to import."""
    if os.path.isdir(path) and not os.path.islink(path):
        for name in os.listdir(path):
            remove(os.path.join(path, name))
        os.rmdir(path)
    elif os.path.lexists(path):
        os.remove(path)
