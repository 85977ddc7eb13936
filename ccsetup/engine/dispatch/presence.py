"""Tells the user level, or a plugin, whether Claude Code really loaded a project's hooks.

Nothing in a payload says so: `--setting-sources user`, or one bad key, leaves them out. So the
project's handler leaves a mark, once for each Claude Code process and session.
"""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.api.event import Event
    from ccsetup.engine.config.install import Install

_WAIT_SECONDS = 2.0  # The two handlers start together, and ours may be the quicker.
_POLL_SECONDS = 0.01


def announce(event: Event) -> None:
    if _host() and not _is_marked(event):
        event.session_store.set(f"loaded-{_host()}", True)


def is_loaded(project: Install, event: Event, most_seconds: float) -> bool:
    if not _host() or _is_marked(event):
        return True
    if not leaves_marks(project):
        return not is_left_out_by_flag("project")
    key = f"awaited-{_host()}"
    store = event.session_store
    if store.get(key) is None:
        store.set(key, time.time() + min(_WAIT_SECONDS, most_seconds))
    until = store.get(key, 0)  # Only the session's first calls wait.
    while time.time() < until and not _is_marked(event):
        time.sleep(_POLL_SECONDS)
    return _is_marked(event)


def leaves_marks(install: Install) -> bool:
    return install.catalog.format >= 2


def _host() -> str:
    return os.environ.get("CLAUDE_PID", "")


def _is_marked(event: Event) -> bool:
    return event.session_store.has(f"loaded-{_host()}")


def is_left_out_by_flag(source: str) -> bool:
    try:
        with open(f"/proc/{_host()}/cmdline", "rb") as file:
            words = file.read().replace(b"\0--setting-sources=", b"\0--setting-sources\0")
    except OSError:
        return False
    _, flag, rest = words.rpartition(b"\0--setting-sources\0")
    return bool(flag) and source.encode() not in rest.partition(b"\0")[0]
