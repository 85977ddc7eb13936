"""Drops the noise from command output, and nothing that Claude asked to see. Saves the whole."""

# Your formatter and linters leave this file alone, so that updates merge with your edits.
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: disable-error-code="import-not-found, import-untyped, no-any-return"
# fmt: off

from __future__ import annotations

from ccsetup.engine.api import output
from ccsetup.engine.api.results import replace_response, watch_failed_commands
from runtime import Event, Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.hooks.squeeze.choice import Output

_USUAL_LIMIT = 700  # Below this, the note would take most of what could be saved.
_PREVIEW_CHARACTERS = 2000  # What Claude Code shows of an output that it has moved to a file.


def post_tool_use(event: Event) -> Result | None:
    response = event.payload.get("tool_response")
    if not isinstance(response, dict) or response.get("isImage"):
        return None
    text = _whole_output(response)
    if len(text) <= (event.options["limit"] or _USUAL_LIMIT):
        return None
    given = _worth_a_look(event, text, is_persisted="persistedOutputPath" in response)
    short = _saved_and_shortened(event, given) if given else None
    if not given or not short:
        return None
    shown = _PREVIEW_CHARACTERS if "persistedOutputPath" in response else given.host_limit
    saved = max(min(shown, len(text)) - len(short), 0)
    event.log(f"{len(text):,} characters to {len(short):,}", saved=saved)
    emptied = {"stderr": ""} if "stderr" in response else {}
    return replace_response({**output.with_text(response, short), **emptied})


def session_start(event: Event) -> Result | None:
    return watch_failed_commands() if event.options["failed-commands"] else None


def _whole_output(response: dict[str, Any]) -> str:
    text: str = response.get("stdout") or ""
    # Past 30,000 characters, `stdout` holds only the start.
    if path := response.get("persistedOutputPath"):
        from ccsetup.engine.system.bounded import read_file

        try:
            text = read_file(path)
        except OSError:
            text += "\n[only the start of this output could be read]"
    return "\n".join(filter(None, [text, response.get("stderr")]))


def _worth_a_look(event: Event, text: str, is_persisted: bool) -> Output | None:
    from ccsetup.engine.hooks.squeeze import choice
    from ccsetup.engine.hooks.squeeze.intent import Intent

    last_line = text[text.rfind("\n") + 1 :]
    if last_line.startswith(choice.NOTE_START) and len(text) <= choice.HOST_LIMIT:
        return None  # A command that exits 1 and still counts as a success comes here twice.
    intent = Intent(event.command, event.cwd)
    if intent.reads_saved_output or intent.is_among(event.options["skip"]):
        return None
    given = choice.Output(text, intent, event.failed_command, is_persisted)
    return given if choice.may_change(given) else None


def _saved_and_shortened(event: Event, given: Output) -> str | None:
    from ccsetup.engine.hooks.squeeze import choice, storage

    path = storage.path_for(event, given.text)
    given.text = event.mask(given.text)
    short = choice.replacement(given, path, event.options["budget"], event.options["limit"])
    if short and not event.is_replay and not storage.save(path, given.text):
        without_note = short.rpartition("\n")[0]
        return f"{without_note}\n{choice.NOTE_START}shortened; rerun with a filter for more]"
    return short
