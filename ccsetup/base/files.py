"""Files held in memory, by their path with forward slashes."""

import codecs
import json
import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ccsetup.engine.system.errors import UserError

DRAFT_SUFFIX = ".ccsetup-draft"
MOST_BYTES = 5_000_000
_ZIP_START = b"PK\x03\x04"


class File(NamedTuple):
    data: bytes
    executable: bool = False


def json_file(value: object) -> File:
    return File(f"{json.dumps(value, indent=2)}\n".encode())


def read(path: Path) -> bytes | None:
    """None for a file that does not exist."""
    if not path.exists():
        return None
    if not path.is_file():
        raise UserError(f"{path} is not a regular file. Move it away.")
    if path.stat().st_size > MOST_BYTES:
        raise UserError(f"{path} is larger than 5 MB, the most that ccsetup reads of one file.")
    return path.read_bytes()


def plain(data: bytes) -> bytes:
    """Without what an editor or a checkout adds unasked, which is no edit."""
    if data.startswith(_ZIP_START):
        return data
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


def runnable(name: str, file: File) -> File:
    """sh cannot run a script with CRLF line ends, as a checkout may give it."""
    if name.endswith((".sh", "/ccsetup/run")):
        return file._replace(data=plain(file.data))
    return file


def read_folder(folder: Path, prefix: str = "") -> dict[str, File]:
    found = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "__pycache__"]
        for name in names:
            path = Path(parent, name)
            if name.endswith(DRAFT_SUFFIX) or (data := read(path)) is None:
                continue
            executable = bool(path.stat().st_mode & stat.S_IXUSR)
            found[prefix + path.relative_to(folder).as_posix()] = File(data, executable)
    return dict(sorted(found.items()))


def write_folder(folder: Path, files: Mapping[str, File]) -> None:
    """For scratch folders. A repository is written through a Plan."""
    for name, file in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.data)
        if file.executable:
            path.chmod(0o755)
