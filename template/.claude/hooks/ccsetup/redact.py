"""Masks secrets in tool output, and keeps the placeholders from being written to disk.

`event.mask` finds the secrets; `redact.patterns` and `redact.allow` tune it. If masking fails,
the dispatcher withholds the output.
"""

# Your formatter and linters leave this file alone, so that updates merge with your edits.
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: disable-error-code="import-not-found, import-untyped, no-any-return"
# fmt: off

from __future__ import annotations

import os

from ccsetup.engine.api import output
from ccsetup.engine.api.results import replace_response, watch_failed_commands
from ccsetup.engine.system.fast import Regex
from runtime import Event, Result, add_context, ask, deny

_MARK = "[REDACTED:"
_ENCODERS = Regex(r"(?i)\b(?:od|xxd|hexdump|hd|base(?:32|64|nc)|uuencode|openssl|format-hex)\b")
_LONGEST_FIELD = 1000
_LINES_NAMED = 5


def post_tool_use(event: Event) -> Result | None:
    response = event.payload.get("tool_response")
    if isinstance(response, dict) and response.get("isImage"):
        return None
    if isinstance(response, dict) and response.get("persistedOutputPath"):
        from ccsetup.engine.hooks.redact.saved_output import mask_file

        mask_file(str(response["persistedOutputPath"]), event.mask)
    if withheld := _withhold_encoded_secret(event):
        return withheld
    masked = output.map_text(response, event.mask)
    if event.tool_name.startswith("mcp__"):
        masked = _with_fields_masked(masked, event)
    if masked != response and event.may_skip_paths:
        masked = output.map_text(response, event.mask_by_path)
    if masked == response:
        return None
    count = str(masked).count(_MARK) - str(response).count(_MARK)
    event.log(f"masked {count} in {event.tool_name} output", masked=count)
    return replace_response(masked)


def pre_tool_use(event: Event) -> Result | None:
    may_write = ".env" in event.file_path
    if event.command:
        from ccsetup.engine.shell.read_only import is_everyday

        may_write = not all(map(is_everyday, event.commands))
    if may_write and not event.is_replay:
        event.known_values()  # Noted now, since the call may remove them.
    return _deny_written_placeholder(event) or _ask_about_dropped_secrets(event)


def user_prompt_submit(event: Event) -> Result | None:
    if "@" not in event.prompt:
        return None
    from ccsetup.engine.hooks.redact.mentions import exposed_file

    name = exposed_file(event)
    if not name:
        return None
    event.log(f"refused a prompt that attaches {name}")
    return deny(
        f"ccsetup did not send this prompt: @{name} would attach a secret, and attachments cannot "
        "be masked in this session. Name the file without the @, and Claude will read it masked."
    )


def post_tool_batch(event: Event) -> Result | None:
    """An Edit whose text is not in the file fails before any other hook sees it."""
    for call in event.payload.get("tool_calls") or []:
        if _MARK in str(call.get("tool_input")) and "not found" in str(call.get("tool_response")):
            from ccsetup.engine.hooks.redact.placeholders import about_to_be_replaced

            if placeholder := about_to_be_replaced(call["tool_input"], event.cwd):
                return add_context(
                    f"That edit failed because {placeholder} is not in the file: ccsetup showed it "
                    "in place of a secret. An edit of the text before or after it works."
                )
    return None


def session_start(event: Event) -> Result | None:
    from ccsetup.engine.secrets import tags

    tags.key()  # Made now, since in Claude Code's sandbox a failed command can only read it.
    event.known_values()
    return watch_failed_commands() if event.options["failed-commands"] else None


def _withhold_encoded_secret(event: Event) -> Result | None:
    if event.is_replay or not _ENCODERS.search(event.command):
        return None
    from ccsetup.engine.hooks.redact.encoders import encoded_source

    source = encoded_source(event)
    if not source:
        return None
    notice = (
        f"[ccsetup withheld this output, because it encodes {event.mask(source)}, which holds a "
        "secret. The command did run. Printed as plain text, it is shown with the secret masked.]"
    )
    event.log(f"withheld an encoding of {source}", masked=1)
    return replace_response(output.withheld(event.payload["tool_response"], notice))


def _deny_written_placeholder(event: Event) -> Result | None:
    if _MARK not in str(event.tool_input):
        return None
    from ccsetup.engine.hooks.redact.placeholders import about_to_be_written

    placeholder = about_to_be_written(event)
    if not placeholder:
        return None
    return deny(
        f"{placeholder} is a placeholder that ccsetup showed in place of a secret, and writing it "
        "would lose the real value. Edit the text around it, copy the value with a command that "
        "does not spell it out, or ask the user."
    )


def _ask_about_dropped_secrets(event: Event) -> Result | None:
    if event.tool_name != "Write" or event.is_replay:
        return None
    path = os.path.join(event.cwd, event.file_path)
    if not os.path.isfile(path):
        return None
    from ccsetup.engine.hooks.redact.dropped_secrets import dropped_lines
    from ccsetup.engine.system.text import first_few

    numbers = dropped_lines(path, str(event.tool_input.get("content", "")), event.mask_by_path)
    if not numbers:
        return None
    named = first_few(list(map(str, numbers)), _LINES_NAMED)
    lines = "line" if len(numbers) == 1 else "lines"
    return ask(
        f"This Write drops {lines} {named} of {event.mask(event.file_path)}, where ccsetup masks a "
        "secret, so the real value would be lost. An Edit of the other lines keeps it."
    )




def _with_fields_masked(value: object, event: Event, name: str = "") -> object:
    """In structured results, a secret may be known only by the name of its field."""
    if isinstance(value, dict):
        return {key: _with_fields_masked(item, event, key) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_fields_masked(item, event, name) for item in value]
    if isinstance(value, str) and name and len(value) < _LONGEST_FIELD and "\n" not in value:
        start = f"{name}: '"
        masked = event.mask(f"{start}{value}'")
        if masked.startswith(start + _MARK):
            return masked.removeprefix(start).removesuffix("'")
    return value
