"""Logs what happened, and tells the person of each failure once a session."""

from __future__ import annotations

import os

from runtime import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from runtime.event import Event

_MESSAGE_CHARACTERS = 600


def describe(error: BaseException, event: Event) -> str:
    """The error and its place. Its text may quote tool output, so it is masked or left out."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if f"{os.sep}hooks{os.sep}" in frame.filename]
    place = f" ({os.path.basename(ours[-1].filename)}, line {ours[-1].lineno})" if ours else ""
    if isinstance(error, (SyntaxError, ImportError)):
        return f"{type(error).__name__}: {error}"
    return f"{type(error).__name__}: {safe(str(error), event)}{place}"


def safe(text: str, event: Event) -> str:
    try:
        return event.mask(text)[:_MESSAGE_CHARACTERS]
    except Exception:
        return "(details withheld, as redaction failed)"


def log(event: Event, hook: str, outcome: str, fields: dict[str, Any]) -> None:
    record = {"session": event.session_id, "event": event.name, "tool": event.tool_name}
    event.project_store.append_to_log({**record, "hook": hook, "outcome": outcome, **fields})


def is_news(event: Event, subject: str) -> bool:
    """True the first time in a session that it is asked about `subject`."""
    if event.stop_hook_active or event.failed_command:
        return False  # Nothing is printed now, so it stays news for a later event.
    try:
        return event.session_store.claim(f"told {subject}")
    except OSError:
        import tempfile

    try:
        marker = state.file_name(f"ccsetup {event.session_id} {subject}")
        os.mkdir(os.path.join(tempfile.gettempdir(), marker), 0o700)
    except OSError as error:
        return not isinstance(error, FileExistsError)
    return True
