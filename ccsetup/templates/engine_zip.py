"""Builds and reads engine.zip. Run this module to build the template's from the checkout."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from ccsetup.base import files
from ccsetup.repo.target import ENGINE, SCRIPTS

_UNIX = 3
_PLAIN_FILE = 0o100644 << 16
_MOST_BYTES = 4 * files.MOST_BYTES


def sources(checkout: Path) -> dict[str, bytes]:
    """The members that the archive should have."""
    found = files.read_folder(checkout / "ccsetup/engine", "ccsetup/engine/")
    members = {name: file.data for name, file in found.items()}
    members["ccsetup/__init__.py"] = (checkout / "ccsetup/__init__.py").read_bytes()
    # So that an install without redact can mask for another level that has it.
    members["redact.py"] = (checkout / "template" / SCRIPTS / "redact.py").read_bytes()
    return {name: files.plain(data) for name, data in members.items()}


def build(members: Mapping[str, bytes]) -> bytes:
    """The same for the same members. Each is compressed apart, so git stores only what changed."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in sorted(members.items()):
            member = zipfile.ZipInfo(name)  # Dated 1980.
            member.create_system = _UNIX
            member.external_attr = _PLAIN_FILE
            archive.writestr(member, data, zipfile.ZIP_DEFLATED, compresslevel=9)
    return content.getvalue()


def members_of(data: bytes | None) -> dict[str, bytes]:
    """Nothing for an archive that is missing, damaged, far too large, or leads outside itself."""
    try:
        with zipfile.ZipFile(io.BytesIO(data or b"")) as archive:
            is_huge = sum(member.file_size for member in archive.infolist()) > _MOST_BYTES
            if is_huge or any(".." in name for name in archive.namelist()):
                return {}
            return {name: archive.read(name) for name in archive.namelist()}
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError):
        return {}


if __name__ == "__main__":
    root = Path(__file__).resolve().parents[2]
    (root / "template" / ENGINE).write_bytes(build(sources(root)))
