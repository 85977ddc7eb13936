"""Reads the payload, and writes the one reply."""

from __future__ import annotations

import os
import sys

from runtime import failures, fast
from runtime.calling import call_here
from runtime.dispatcher import Dispatcher
from runtime.event import Event
from runtime.install import Install

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

_CLAUDE_DIR = os.path.abspath(os.path.join(os.path.dirname(__file__), "..", "..", ".."))


def main(arguments: list[str]) -> NoReturn:
    # Whatever a hook or its subprocess prints goes to standard error, and cannot spoil the reply.
    wire = os.dup(1)
    os.dup2(2, 1)
    if arguments[:1] == ["--failed"]:
        from runtime.failed_commands import rewrite

        rewrite(wire, _CLAUDE_DIR, arguments[1:])
        fast.finish()
    received = sys.stdin.buffer.read().decode(errors="replace").removeprefix("\ufeff")
    if "--call" in arguments:
        message = _call(fast.loads(received))
    else:
        message = _handle(received, user_level="--user" in arguments)
    if message:
        with open(wire, "wb") as file:
            file.write(f"{fast.dumps(message)}\n".encode())
    fast.finish()


def _handle(received: str, user_level: bool) -> dict[str, Any]:
    try:
        payload = fast.loads(received)
        if not isinstance(payload, dict) or not isinstance(payload.get("hook_event_name"), str):
            raise ValueError("it names no event")
    except (ValueError, RecursionError) as error:
        fault = f"the payload from Claude Code could not be read: {error}. Run `ccsetup update`."
        return _give_up(Event({"hook_event_name": "unknown"}), fault)
    event = Event(payload)
    try:
        reply = Dispatcher(_CLAUDE_DIR, user_level, event).run()
        if reply.watches_failed_commands:
            from runtime.exit_trap import set_trap

            set_trap(event, _CLAUDE_DIR, user_level)
        return reply.message()
    except Exception as error:
        return _give_up(event, f"{failures.describe(error, event)}. Run `ccsetup status`.")


def _give_up(event: Event, fault: str) -> dict[str, Any]:
    failures.log(event, "dispatcher", "failed", {"message": fault})
    if not failures.is_news(event, "dispatcher"):
        return {}
    return {"systemMessage": f"ccsetup hooks did not run: {fault}"}


def _call(request: dict[str, Any]) -> dict[str, Any]:
    """Run one hook for a project's dispatcher. Every release must understand this exchange."""
    event = Event(request["payload"], request["redaction"])
    event.options = request["options"]
    event.is_denied = request.get("is_denied", False)
    results = call_here(request["hook"], Install(_CLAUDE_DIR), event)
    return {
        "results": [[each.kind, each.value] for each in results],
        # Apart from the results, so that for a release that knows nothing of it they stand.
        "unless_saved": [position for position, each in enumerate(results) if each.unless_saved],
        "log": event.log_fields,
    }
