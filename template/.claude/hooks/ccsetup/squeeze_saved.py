"""Keeps whole outputs where Claude can read them with no permission prompt."""

from __future__ import annotations

import glob
import hashlib
import os
import time

from runtime import Event, state

_MOST_BYTES = 100_000_000
_MOST_FILES = 200
_KEEP_SECONDS = 7 * 24 * 3600


def path_for(event: Event, text: str) -> str:
    transcripts = os.path.dirname(event.transcript_path) or os.path.join(state.root(), "saved")
    name = f"ccsetup-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:8]}.txt"
    return os.path.join(transcripts, state.file_name(event.session_id), "tool-results", name)


def save(path: str, text: str) -> bool:
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        draft = f"{path}.{os.getpid()}.txt"
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(text.encode(errors="replace"))
        os.replace(draft, path)
    except OSError as error:
        state.write_errors.append(error)
        return False
    _prune(os.path.abspath(os.path.join(path, *[os.pardir] * 3)))
    return True


def _prune(transcripts: str) -> None:
    """Bound what all of this project's sessions have saved."""
    paths = glob.glob(os.path.join(glob.escape(transcripts), "*", "tool-results", "ccsetup-*.txt"))
    try:
        total = 0
        for rank, path in enumerate(sorted(paths, key=os.path.getmtime, reverse=True)):
            total += os.path.getsize(path)
            too_old = os.path.getmtime(path) < time.time() - _KEEP_SECONDS
            if too_old or total > _MOST_BYTES or rank >= _MOST_FILES:
                os.remove(path)
    except FileNotFoundError:
        pass  # Another call is pruning too.
