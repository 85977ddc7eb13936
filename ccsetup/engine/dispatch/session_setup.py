"""As a session starts: wires the personal settings, and keeps a copy of the install for it."""

from __future__ import annotations

import hashlib
import os
import shutil
from pathlib import Path

from ccsetup.engine.api.event import Event
from ccsetup.engine.config import personal_wiring
from ccsetup.engine.config.install import Install
from ccsetup.engine.config.tuning import PERSONAL_FILE, SHARED_FILE
from ccsetup.engine.system import state
from ccsetup.engine.system.fast import read_bytes

_WIRED = (
    "ccsetup added its hooks to your .claude/settings.local.json, so that they also run in "
    "subfolders. To turn that off: `ccsetup config set ccsetup.personal-wiring false --local`"
)
_KEPT_FOLDERS = ("hooks/ccsetup", "hooks/custom")
_KEPT_FILES = ("settings.json", SHARED_FILE, PERSONAL_FILE)
_LARGEST_KEPT = 2_000_000


def set_up(install: Install, event: Event) -> str:
    """What to tell the person, if anything. Raises OSError."""
    root = Path(install.claude_dir).parent
    is_wanted = install.tuning.general["personal-wiring"]
    is_new = not personal_wiring.launcher_of(root).exists()
    has_written = _wire(root, is_wanted)
    if is_wanted and personal_wiring.launcher_of(root).exists():
        _keep_copy(Path(install.claude_dir), event.session_store)
    return _WIRED if is_wanted and is_new and has_written else ""


def _wire(root: Path, is_wanted: bool) -> bool:
    """A file that is left alone is for `ccsetup doctor` to explain."""
    seen: dict[Path, bytes | None] = {}
    try:
        changes = personal_wiring.changes(
            root, is_wanted, lambda path: seen.setdefault(path, _read(path))
        )
    except personal_wiring.LeftAlone:
        return False
    return bool(changes) and all(_replace(path, seen[path], new) for path, new in changes.items())


def _read(path: Path) -> bytes | None:
    return read_bytes(str(path)) if path.exists() else None


def _replace(path: Path, old: bytes | None, new: bytes | None) -> bool:
    """Unless it has changed since it was read: Claude Code writes the settings too."""

    def publish(draft: str, real: str) -> None:
        if old is not None:
            shutil.copymode(real, draft)
        if _read(path) == old:
            os.replace(draft, real)

    if new is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        state.write(os.path.realpath(path), new, publish)
    elif _read(path) == old:
        path.unlink()
    return _read(path) == new


def _keep_copy(claude_dir: Path, session: state.Store) -> None:
    """Named by its content, so that sessions with the same hooks store them once."""
    paths = [path for name in _KEPT_FOLDERS for path in (claude_dir / name).rglob("*")]
    files = {
        path.relative_to(claude_dir): path
        for path in sorted([*paths, *(claude_dir / name for name in _KEPT_FILES)])
        if path.is_file() and path.stat().st_size <= _LARGEST_KEPT and path.suffix != ".pyc"
    }
    digest = hashlib.sha256()
    for name, path in files.items():
        digest.update(os.fsencode(name) + hashlib.sha256(path.read_bytes()).digest())
    copy = state.Store(state.KEPT_INSTALLS, digest.hexdigest()[:32])
    if not copy.has("complete"):
        copy.make()
        for name, path in files.items():
            Path(copy.folder, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, Path(copy.folder, name))
        copy.claim("complete")
    os.utime(copy.folder)  # So that it is not pruned.
    session.make()
    state.write(session.path("install"), os.fsencode(f"{copy.folder}\n"))
