"""Logs what happened, and tells the person of each failure once a session."""

from __future__ import annotations

import os

from ccsetup.engine.system import fast, state
from ccsetup.engine.system.folders import ENGINE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.api.event import Event

_MESSAGE_CHARACTERS = 600
_MASKING_SECONDS = 0.5

failed: list[str] = []  # The hooks that have failed in this call.


class OutOfTime(BaseException):
    """Not an Exception, so that a hook's own `except Exception` cannot swallow it."""

    def __init__(self) -> None:
        super().__init__("it took too long")


def out_of_time(*_: object) -> None:
    raise OutOfTime


class Described(Exception):
    """A failure in another process, which has put it into words."""


def withheld_notice(error: BaseException) -> str:
    return (
        f"[ccsetup withheld this output, because masking its secrets failed with "
        f"{type(error).__name__}. The tool did run. `ccsetup logs` shows the cause.]"
    )


def describe(error: BaseException, event: Event) -> str:
    """The error and its place. Its text may quote tool output, so it is masked or left out."""
    kind = type(error).__name__
    if isinstance(error, Described):
        return safe(str(error), event)
    if isinstance(error, (SyntaxError, ImportError)):
        return f"{kind}: {error}"
    return f"{kind}: {safe(str(error), event)}{_place(error)}"


def _place(error: BaseException) -> str:
    """The last line that ran of a hook's script, or of the engine."""
    import traceback

    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.name == "out_of_time":
            continue
        if frame.filename.startswith(ENGINE + os.sep):
            return f" ({os.path.relpath(frame.filename, ENGINE)}, line {frame.lineno})"
        if f"{os.sep}hooks{os.sep}" in frame.filename:
            return f" ({os.path.basename(frame.filename)}, line {frame.lineno})"
    return ""


def safe(text: str, event: Event) -> str:
    return masked(text, event)[:_MESSAGE_CHARACTERS]


def masked(text: str, event: Event) -> str:
    """For the dispatcher's own use between hooks: it neither raises nor hangs."""
    fast.set_alarm(_MASKING_SECONDS, out_of_time)
    try:
        return event.mask(text)
    except (Exception, OutOfTime):
        return "(details withheld, as redaction failed)"
    finally:
        fast.set_alarm(0, out_of_time)


def log(event: Event, hook: str, outcome: str, fields: dict[str, Any]) -> None:
    if outcome == "failed":
        failed.append(hook)
    record = {"session": event.session_id, "event": event.name, "tool": event.tool_name}
    event.project_store.append_to_log({**record, "hook": hook, "outcome": outcome, **fields})


def is_news(event: Event, subject: str) -> bool:
    """True the first time in a session that it is asked about `subject`."""
    if event.stop_hook_active or event.failed_command:
        return False  # Nothing is printed now, so it stays news for a later event.
    try:
        return event.session_store.claim(f"told {subject}")
    except OSError:
        return _claim_in_temporary_folder(f"ccsetup {event.session_id} {subject}")


def _claim_in_temporary_folder(key: str) -> bool:
    """For when state cannot be written. Where this fails too, everything is news."""
    import tempfile

    try:
        os.mkdir(os.path.join(tempfile.gettempdir(), state.file_name(key)), 0o700)
    except OSError as error:
        return not isinstance(error, FileExistsError)
    return True
