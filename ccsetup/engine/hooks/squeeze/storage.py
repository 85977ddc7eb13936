"""Keeps whole outputs where Claude can read them with no permission prompt."""

from __future__ import annotations

import os
import time
from binascii import crc32

from ccsetup.engine.api import Event
from ccsetup.engine.secrets.masking import PLACEHOLDER_START
from ccsetup.engine.system import state, state_files

_MOST_BYTES = 100_000_000
_MOST_FILES = 200
_KEEP_SECONDS = 7 * 24 * 3600
_FOLDER = "tool-results"
_DIGEST_CHARACTERS = 8


def path_for(event: Event, text: str) -> str:
    content = text.encode(errors="replace")
    if sessions := os.path.dirname(event.transcript_path):
        name = f"ccsetup-{crc32(content):08x}.txt"
    else:
        sessions, name = _without_transcripts(), _signed_name(content)
    return os.path.join(sessions, state.file_name(event.session_id), _FOLDER, name)


def save(path: str, text: str) -> bool:
    folder = os.path.dirname(path)
    try:
        os.makedirs(folder, mode=state_files.PRIVATE_FOLDER, exist_ok=True)
        state_files.replace(path, text.encode(errors="replace"), _is_ours)
    except OSError as error:
        state.write_errors.append(error)
        return False
    if _is_in_state(path):
        state_files.hide_from_git(folder, _is_ours)
    _prune(_sessions_around(path))
    return True


def _without_transcripts() -> str:
    """Where output is saved when the event names no transcript."""
    return os.path.abspath(os.path.join(state.root(), "saved"))


def _signed_name(content: bytes) -> str:
    """A name that proves the file to be ours, in a folder that may hold other people's."""
    import hashlib  # Slow to load.

    return f"ccsetup-{hashlib.sha256(content).hexdigest()[:_DIGEST_CHARACTERS]}.txt"


def _sessions_around(path: str) -> str:
    session = os.path.dirname(os.path.dirname(os.path.abspath(path)))
    return os.path.dirname(session)


def _is_in_state(path: str) -> bool:
    return _sessions_around(path) == _without_transcripts()


def _is_ours(path: str) -> bool:
    """Saved output is kept as it is, so it cannot be signed as other state is."""
    name = os.path.basename(path)
    if not name.startswith("ccsetup-") or not state_files.is_private_file(path):
        return False
    if not _is_in_state(path):
        return True  # The folder is Claude Code's, which makes no such name.
    # The name comes from the content, as it was before any secret was masked.
    content = state_files.read_start(path, _MOST_BYTES)
    return name.startswith(_signed_name(content)) or PLACEHOLDER_START.encode() in content


def _prune(sessions: str) -> None:
    """Bound what all of this project's sessions have saved."""
    oldest_kept = time.time() - _KEEP_SECONDS
    total_bytes = 0
    try:
        newest_first = sorted(_saved_in(sessions), key=os.path.getmtime, reverse=True)
        for rank, path in enumerate(newest_first):
            total_bytes += os.path.getsize(path)
            is_old = os.path.getmtime(path) < oldest_kept
            if is_old or total_bytes > _MOST_BYTES or rank >= _MOST_FILES:
                _remove(path)
    except OSError:
        pass  # Another call is pruning too.


def _saved_in(sessions: str) -> list[str]:
    paths = []
    for session in os.listdir(sessions):
        folder = os.path.join(sessions, session, _FOLDER)
        if os.access(folder, os.R_OK) and os.path.isdir(folder):
            paths += [os.path.join(folder, name) for name in os.listdir(folder) if ".txt" in name]
    return list(filter(_is_ours, paths))


def _remove(path: str) -> None:
    os.remove(path)
    folder = os.path.dirname(path)
    if _is_in_state(path) and os.listdir(folder) in ([], [state_files.GITIGNORE]):
        state_files.remove_folder(folder)
        if not os.listdir(session := os.path.dirname(folder)):
            os.rmdir(session)
