"""Unpacks engine.zip into the user's cache, and mends and prunes the copies there.

    engines/SHA-256/ccsetup/engine/    the sources, which tracebacks name
    engines/SHA-256/cpython-311/       the same as bytecode for one Python, which is what runs

Each file is replaced whole, and the index that `dispatch.py` looks for comes last. So calls may
unpack side by side, and after a kill the next call starts again.
"""

from __future__ import annotations

import hashlib
import importlib
import io
import marshal
import os
import shutil
import sys
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from importlib.util import MAGIC_NUMBER
from pathlib import Path

from ccsetup.engine.system import state

_WRITTEN_AT = 1_000_000_000  # Every file of a copy gets this time, so any later write shows.
_INDEX_BYTES = 65536  # As in dispatch.py.
_BYTECODE_HEADER = MAGIC_NUMBER + bytes(12)
_KEEP_SECONDS = 30 * 24 * 3600
_SHA_256 = "[0-9a-f]" * 64
_TAG = sys.implementation.cache_tag


def copy_or_archive(archive: str, copies: str, checked: Callable[[str], str]) -> str:
    """The folder to import from. With no safe place it is the archive, which is only slower."""
    if not os.path.isabs(copies):
        return archive
    data = Path(archive).read_bytes()
    copy = Path(copies, hashlib.sha256(data).hexdigest())
    try:
        state.make_private_folder(str(copy / _TAG))
        checked(str(copy / _TAG))
        _unpack(data, copy.resolve())
        _prune(copy.parent)
        return checked(str(copy / _TAG))
    except OSError:
        return archive


def mend(archive: str, copy: str) -> bool:
    """Unpack the running copy again if it is damaged, and say whether it was."""
    with suppress(OSError):
        data = Path(archive).read_bytes()
        if Path(copy).name != hashlib.sha256(data).hexdigest():
            return False  # An update has just replaced the archive.
        names = list(_members(data))
        names += [f"{_TAG}/{name}c" for name in names if name.endswith(".py")]
        if not all(_is_intact(Path(copy, name)) for name in names):
            _unpack(data, Path(copy))
            return True
    return False


def _members(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _is_intact(path: Path) -> bool:
    """A power cut can leave a file empty."""
    return path.is_file() and path.stat().st_mtime == _WRITTEN_AT and path.stat().st_size > 0


def _unpack(data: bytes, copy: Path) -> None:
    _write(copy / ".gitignore", b"*\n")  # A home folder may be a repository.
    for name, content in _members(data).items():
        _write(copy / name, content)
        if name.endswith(".py"):
            _write(copy / _TAG / f"{name}c", _compiled(content, copy / name))
    _write(copy / _TAG / "index", data[-_INDEX_BYTES:])
    importlib.invalidate_caches()


def _compiled(source: bytes, path: Path) -> bytes:
    code = compile(source, path, "exec", dont_inherit=True, optimize=2)
    return _BYTECODE_HEADER + marshal.dumps(code)


def _write(path: Path, content: bytes) -> None:
    state.make_private_folder(str(path.parent))
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}")
    try:
        draft.touch(0o600)
        draft.write_bytes(content)
        os.utime(draft, (_WRITTEN_AT, _WRITTEN_AT))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _prune(copies: Path) -> None:
    """Every call renews its copy's time, so an old one has no session left."""
    for copy in copies.glob(_SHA_256):
        with suppress(OSError):
            is_ours = (copy / "ccsetup/engine").is_dir()
            if is_ours and copy.stat().st_mtime < time.time() - _KEEP_SECONDS:
                shutil.rmtree(copy)
