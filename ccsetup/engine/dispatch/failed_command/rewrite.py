"""Lets `redact` and `squeeze` act on a command that exits non-zero.

No hook may replace that output. But Claude Code reads it from a file once the shell has exited, so
an EXIT trap (see `trap`) can rewrite that file.
"""

from __future__ import annotations

import os
from collections.abc import Callable

from ccsetup.engine.api import failures
from ccsetup.engine.api.event import Event
from ccsetup.engine.dispatch.dispatcher import Dispatcher
from ccsetup.engine.dispatch.failed_command.output_file import OutputFile
from ccsetup.engine.shell.claudes_script import command_in


def rewrite(
    descriptor: int, arguments: list[str], dispatcher_for: Callable[[Event], Dispatcher]
) -> None:
    """Run by the trap, with the output open as `descriptor`. If this raises, the trap says so."""
    transcript, cwd, script = arguments
    file = OutputFile(descriptor)
    payload = {
        "hook_event_name": "PostToolUse",
        "failed_command": True,
        "session_id": os.environ.get("CLAUDE_CODE_SESSION_ID", file.session_id),
        "transcript_path": transcript,
        "cwd": cwd or os.sep,
        "tool_name": "Bash",
        "tool_input": {"command": command_in(script)},
    }
    event = Event(payload)
    dispatcher = dispatcher_for(event)
    is_masking = event.redaction["enabled"] and event.redaction["failed-commands"]
    try:
        event.payload["tool_response"] = {"stdout": file.read()}
    except OSError as error:
        if not is_masking:
            raise
        file.settle(failures.withheld_notice(error))
        return
    if dispatcher.run().output_replaced or is_masking:
        file.settle(event.output)
