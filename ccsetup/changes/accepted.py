"""The record of the local edits that are meant."""

import difflib
import hashlib
from typing import Any

from ccsetup.base import files
from ccsetup.changes.staging import Installed
from ccsetup.engine.system.jsondoc import Document
from ccsetup.repo.target import ACCEPTED, Target

_CONTEXT_LINES = 2
_HEADER_LINES = 2


def recorded(target: Target) -> dict[str, Any]:
    """The digest of each file's accepted edit."""
    path = target.path(ACCEPTED)
    return dict(Document(files.read(path), path).get())


def digest(installed: Installed, name: str) -> str:
    """Of the changed lines and those beside them, so that it outlasts an update elsewhere."""
    pristine = installed.pristine.files[name].data
    found = files.read(installed.target.path(name)) or b""
    before, after = (files.plain(data).splitlines(keepends=True) for data in (pristine, found))
    diff = list(difflib.diff_bytes(difflib.unified_diff, before, after, n=_CONTEXT_LINES))
    lines = [line for line in diff[_HEADER_LINES:] if not line.startswith(b"@@")]
    return hashlib.sha256(b"".join(lines)).hexdigest()


def among(installed: Installed, edited: list[str]) -> list[str]:
    record = recorded(installed.target) if edited else {}
    return [name for name in edited if record.get(name) == digest(installed, name)]
