"""Keeps whole outputs where Claude can read them with no permission prompt."""

from __future__ import annotations

import os
import time
from binascii import crc32
from glob import escape, glob

from ccsetup.engine.api import Event
from ccsetup.engine.system import state

_MOST_BYTES = 100_000_000
_MOST_FILES = 200
_KEEP_SECONDS = 7 * 24 * 3600
_FOLDER = "tool-results"
_OUR_NAMES = f"ccsetup-{'[0-9a-f]' * 8}.txt"  # Claude Code makes no such name.


def path_for(event: Event, text: str) -> str:
    sessions = os.path.dirname(event.transcript_path or event.session_store.folder)
    name = f"ccsetup-{crc32(text.encode(errors='replace')):08x}.txt"
    return os.path.abspath(os.path.join(sessions, state.file_name(event.session_id), _FOLDER, name))


def save(path: str, text: str) -> bool:
    folder = os.path.dirname(path)
    try:
        if folder.startswith(state.root()):
            state.make_folder(folder)
        state.make_private_folder(folder)
        state.write(path, text.encode(errors="replace"))
    except OSError as error:
        state.write_errors.append(error)
        return False
    _prune(os.path.dirname(os.path.dirname(folder)))
    return True


def _prune(sessions: str) -> None:
    """Bound what all of this project's sessions have saved."""
    oldest_kept = time.time() - _KEEP_SECONDS
    total_bytes = 0
    try:
        saved = glob(os.path.join(escape(sessions), "*", _FOLDER, _OUR_NAMES))
        for rank, path in enumerate(sorted(saved, key=os.path.getmtime, reverse=True)):
            total_bytes += os.path.getsize(path)
            is_old = os.path.getmtime(path) < oldest_kept
            if is_old or total_bytes > _MOST_BYTES or rank >= _MOST_FILES:
                os.remove(path)
    except OSError:
        pass  # Another call is pruning too.
