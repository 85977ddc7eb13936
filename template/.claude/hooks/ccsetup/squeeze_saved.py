"""Keeps whole outputs where Claude can read them with no permission prompt."""

from __future__ import annotations

import glob
import hashlib
import os
import time
from contextlib import suppress

from runtime import Event, owned, state
from runtime.masking import PLACEHOLDER_START

_MOST_BYTES = 100_000_000
_MOST_FILES = 200
_KEEP_SECONDS = 7 * 24 * 3600
_FOLDER = "tool-results"
_DIGEST_CHARACTERS = 8


def path_for(event: Event, text: str) -> str:
    sessions = os.path.dirname(event.transcript_path) or _without_transcripts()
    name = _name_for(text.encode(errors="replace"))
    return os.path.join(sessions, state.file_name(event.session_id), _FOLDER, name)


def save(path: str, text: str) -> bool:
    folder = os.path.dirname(path)
    try:
        os.makedirs(folder, mode=owned.PRIVATE_FOLDER, exist_ok=True)
        owned.replace(path, text.encode(errors="replace"), _is_ours)
    except OSError as error:
        state.write_errors.append(error)
        return False
    if _is_in_state(path):
        owned.hide_from_git(folder, _is_ours)
    _prune(_sessions_around(path))
    return True


def _without_transcripts() -> str:
    """Where output is saved when the event names no transcript."""
    return os.path.abspath(os.path.join(state.root(), "saved"))


def _name_for(content: bytes) -> str:
    return f"ccsetup-{hashlib.sha256(content).hexdigest()[:_DIGEST_CHARACTERS]}.txt"


def _sessions_around(path: str) -> str:
    session = os.path.dirname(os.path.dirname(os.path.abspath(path)))
    return os.path.dirname(session)


def _is_in_state(path: str) -> bool:
    return _sessions_around(path) == _without_transcripts()


def _is_ours(path: str) -> bool:
    """Saved output is kept as it is, so it cannot be signed as other state is."""
    name = os.path.basename(path)
    if not name.startswith("ccsetup-") or not owned.is_private_file(path):
        return False
    if not _is_in_state(path):
        return True  # The folder is Claude Code's, which makes no such name.
    # The name comes from the content, as it was before any secret was masked.
    content = owned.read_start(path, _MOST_BYTES)
    return name.startswith(_name_for(content)) or PLACEHOLDER_START.encode() in content


def _prune(sessions: str) -> None:
    """Bound what all of this project's sessions have saved."""
    paths = glob.glob(os.path.join(glob.escape(sessions), "*", _FOLDER, "ccsetup-*.txt*"))
    oldest_kept = time.time() - _KEEP_SECONDS
    total_bytes = 0
    with suppress(OSError):  # Another call is pruning too.
        newest_first = sorted(filter(_is_ours, paths), key=os.path.getmtime, reverse=True)
        for rank, path in enumerate(newest_first):
            total_bytes += os.path.getsize(path)
            is_old = os.path.getmtime(path) < oldest_kept
            if is_old or total_bytes > _MOST_BYTES or rank >= _MOST_FILES:
                _remove(path)


def _remove(path: str) -> None:
    os.remove(path)
    folder = os.path.dirname(path)
    if _is_in_state(path) and os.listdir(folder) in ([], [owned.GITIGNORE]):
        with suppress(OSError):  # Something else is in the session's folder.
            owned.remove_folder(folder)
            os.rmdir(os.path.dirname(folder))
