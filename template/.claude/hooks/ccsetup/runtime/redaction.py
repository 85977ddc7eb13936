"""The `redact` hook's work. It is in the runtime, so that any install can do it for another."""

from __future__ import annotations

from runtime import output
from runtime.results import Result, deny, replace_response, watch_failed_commands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from runtime.event import Event

_MARK = "[REDACTED:"


def post_tool_use(event: Event) -> Result | None:
    response = event.payload.get("tool_response")
    if isinstance(response, dict) and response.get("isImage"):
        return None
    masked = output.map_text(response, event.mask)
    if event.tool_name.startswith("mcp__"):
        masked = _with_fields_masked(masked, event)
    if masked == response:
        return None
    count = str(masked).count(_MARK) - str(response).count(_MARK)
    event.log(f"masked {count} in {event.tool_name} output", masked=count)
    return replace_response(masked)


def pre_tool_use(event: Event) -> Result | None:
    if _MARK not in str(event.tool_input):
        return None
    from runtime.placeholders import about_to_be_written

    placeholder = about_to_be_written(event)
    if not placeholder:
        return None
    return deny(
        f"{placeholder} is a placeholder that ccsetup showed in place of a secret, and writing it "
        "would lose the real value. Use Edit on the text around it, with no placeholder in either "
        "string; copy the value with a command that does not spell it out; or ask the user."
    )


def session_start(event: Event) -> Result | None:
    from runtime import tags

    tags.make_key()  # Now, since in Claude Code's sandbox a failed command can only read it.
    return watch_failed_commands() if event.options["failed-commands"] else None


def _with_fields_masked(value: object, event: Event, name: str = "") -> object:
    """In structured results, a secret may be known only by the name of its field."""
    if isinstance(value, dict):
        return {key: _with_fields_masked(item, event, key) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_fields_masked(item, event, name) for item in value]
    if isinstance(value, str) and name and len(value) < 1000 and "\n" not in value:
        masked = event.mask(f"{name}: '{value}'")
        return masked[len(name) + 3 : -1] if masked.startswith(f"{name}: '{_MARK}") else value
    return value
