"""What undo does as a session starts."""

from __future__ import annotations

import os
from shlex import quote

from ccsetup.engine.api import Event
from ccsetup.engine.hooks.undo import WAITING
from ccsetup.engine.hooks.undo.store import all_stores
from ccsetup.engine.system import env_file, state

_HEADING = "# ccsetup: take undo's snapshot as a command starts"


def watch_command_starts(event: Event) -> None:
    """Have each command's shell start the hook, if a call waits and the state can be written."""
    if path := env_file.path():
        mark = quote(event.session_store.path(WAITING))
        command = env_file.dispatch_command(
            event.project_dir, event.session_id, "--starting", "undo", event.session_id
        )
        start = f'{command} "$$" "${{PWD-}}" {env_file.SCRIPT} </dev/null >/dev/null 2>&1'
        env_file.add_once(path, _HEADING, f"if [ -w {mark} ]; then {start} || :; fi")


def prune_every_store() -> None:
    """Other projects' too, since no hook may ever run there again."""
    for store in all_stores():
        if store.is_abandoned():
            state.remove(store.folder)
        elif os.path.isdir(store.saves):
            with store.lock():
                store.prune_saves()
