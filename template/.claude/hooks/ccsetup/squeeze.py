"""Drops the noise from command output, and nothing that Claude asked to see. Saves the whole."""

from __future__ import annotations

from runtime import Event, Result, output
from runtime.results import replace_response, watch_failed_commands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from squeezing.choice import Output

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


def is_exempt(command: str, cwd: str, skip: list[str]) -> bool:
    """Whether the output of `command` is left whole: it is no run, or is among `skip`."""
    from squeezing.intent import RUN, Intent

    intent = Intent(command, cwd)
    return intent.kind != RUN or intent.is_among(skip)


def shortened(text: str, command: str, path: str, budget: int) -> str | None:
    """What Claude gets if `command` fails with `text`; None if that is `text` itself."""
    from squeezing.choice import Output, replacement
    from squeezing.intent import Intent

    failure = Output(text, Intent(command, "/"), failed=True, is_persisted=False)
    return replacement(failure, path, budget, limit=None)


def _whole_output(response: dict[str, Any]) -> str:
    text: str = response.get("stdout") or ""
    # Past 30,000 characters, `stdout` holds only the start.
    if path := response.get("persistedOutputPath"):
        from runtime.bounded import read_text

        try:
            with open(path, "rb") as file:
                text = read_text(file)
        except OSError:
            text += "\n[only the start of this output could be read]"
    return "\n".join(filter(None, [text, response.get("stderr")]))


def _worth_a_look(event: Event, text: str, is_persisted: bool) -> Output | None:
    from squeezing import choice
    from squeezing.intent import Intent

    last_line = text[text.rfind("\n") + 1 :]
    if last_line.startswith(choice.NOTE_START) and len(text) <= choice.HOST_LIMIT:
        return None  # A command that exits 1 and still counts as a success comes here twice.
    intent = Intent(event.command, event.cwd)
    if intent.reads_saved_output or intent.is_among(event.options["skip"]):
        return None
    given = choice.Output(text, intent, event.failed_command, is_persisted)
    return given if choice.may_change(given) else None


def _saved_and_shortened(event: Event, given: Output) -> str | None:
    import squeeze_saved
    from squeezing import choice

    path = squeeze_saved.path_for(event, given.text)
    given.text = event.mask(given.text)
    short = choice.replacement(given, path, event.options["budget"], event.options["limit"])
    if short and not event.is_replay and not squeeze_saved.save(path, given.text):
        without_note = short.rpartition("\n")[0]
        return f"{without_note}\n{choice.NOTE_START}shortened; rerun with a filter for more]"
    return short
