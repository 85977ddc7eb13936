"""The files that wait to be formatted when the turn ends."""

from __future__ import annotations

import os

from ccsetup.engine.api import Event
from ccsetup.engine.system.state import file_name
from ccsetup.engine.toolchain.detection import names_in
from ccsetup.engine.toolchain.edited import EditedFile

# One entry for each file, since edits can run side by side.
_PREFIX = "to-format-"
_UNIQUE_END = 40  # Of a stored name, which ends in a checksum.


def remember(file: EditedFile, event: Event) -> None:
    key = _PREFIX + file_name(file.path)[-_UNIQUE_END:]
    if event.session_store.get(key) is None:
        event.session_store.set(key, [file.path, file.root])


def take_all(event: Event) -> list[EditedFile]:
    """Those that are still there, and have not become links. They wait no longer."""
    store = event.session_store
    files = []
    for key in names_in(store.folder):
        if key.startswith(_PREFIX) and (entry := store.get(key)):
            os.remove(store.path(key))
            path, root = entry
            if os.path.isfile(path) and os.path.realpath(path) == path:
                files.append(EditedFile(path, root))
    return sorted(files, key=lambda file: file.path)
