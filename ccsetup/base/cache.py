"""The per-user cache. All of it can be deleted, and processes may share it.

Its folder may hold other people's files. Each entry of ours is named by the hash of its key, and
nothing else is ever written or deleted.
"""

import hashlib
import os
import shutil
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from ccsetup.base.files import File
from ccsetup.engine.system.errors import UserError

_WAIT_SECONDS = 120
_NAME_LENGTH = 24
_NAME_PATTERN = "[0-9a-f]" * _NAME_LENGTH
_RENDER_SUFFIX = ".ccsetup.zip"
_MOST_RENDERS = 200
_KEEP_SECONDS = 30 * 24 * 3600
_EXECUTABLE = b"executable"


def root() -> Path:
    return Path(os.environ.get("CCSETUP_CACHE_DIR") or user_cache_path("ccsetup")).absolute()


def place(kind: str, key: object) -> Path:
    """The path of an entry."""
    (root() / kind).mkdir(parents=True, exist_ok=True)
    return root() / kind / hashlib.sha256(ascii(key).encode()).hexdigest()[:_NAME_LENGTH]


def entry_around(folder: Path) -> Path | None:
    """The entry that `folder` is, or lies in."""
    cache, folder = root().resolve(), folder.absolute()
    for candidate in (folder, *folder.parents):
        if candidate.match(_NAME_PATTERN) and candidate.parent.parent.resolve() == cache:
            return candidate
    return None


def discard(entry: Path) -> None:
    if entry.is_dir() and not entry.is_symlink():
        shutil.rmtree(entry)
    else:
        entry.unlink(missing_ok=True)


@contextmanager
def lock(subject: Path) -> Iterator[None]:
    """One process at a time. The process that holds it may take it again."""
    path = place("locks", os.path.realpath(subject))
    try:
        with FileLock(path, timeout=_WAIT_SECONDS, is_singleton=True):
            yield
    except Timeout:
        raise UserError(f"Another ccsetup is busy with {subject}. Run this when it ends.") from None


def remembered_render(key: object, render: Callable[[], dict[str, File]]) -> dict[str, File]:
    """The files that `render` makes, which is done once for all processes."""
    path = place("renders", key).with_suffix(_RENDER_SUFFIX)
    with lock(path):
        # An archive has checksums. zipfile reports damage with errors of many kinds.
        with suppress(Exception):
            return _read_archive(path)
        made = render()
        discard(path)
        _write_archive(path, made)
    _prune_renders(path.parent)
    return made


def _read_archive(path: Path) -> dict[str, File]:
    with zipfile.ZipFile(path) as archive:
        return {
            member.filename: File(archive.read(member), executable=member.comment == _EXECUTABLE)
            for member in archive.infolist()
        }


def _write_archive(path: Path, made: dict[str, File]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, file in made.items():
            member = zipfile.ZipInfo(name)
            member.comment = _EXECUTABLE if file.executable else b""
            archive.writestr(member, file.data)


def _prune_renders(folder: Path) -> None:
    with suppress(FileNotFoundError):  # Another process is pruning too.
        renders = folder.glob(_NAME_PATTERN + _RENDER_SUFFIX)
        for rank, path in enumerate(sorted(renders, key=os.path.getmtime, reverse=True)):
            if rank >= _MOST_RENDERS or os.path.getmtime(path) < time.time() - _KEEP_SECONDS:
                discard(path)
