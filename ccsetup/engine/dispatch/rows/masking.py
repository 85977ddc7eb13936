"""Masks the texts of one row for the hooks module. Tuning is read anew for each."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from ccsetup.engine.api import failures
from ccsetup.engine.api.event import Event
from ccsetup.engine.dispatch.levels import Levels
from ccsetup.engine.dispatch.plugin.levels import PluginLevels
from ccsetup.engine.secrets.masking import PLACEHOLDER, PLACEHOLDER_START
from ccsetup.engine.secrets.module_marks import mark_as_seen
from ccsetup.engine.system.bounded import read_file
from ccsetup.engine.system.folders import is_same, user_claude_dir

# Claude Code numbers the lines of a file that it quotes.
_LINE_NUMBER = re.compile(r"(?: *\d{1,7}[\t→])?")
_MAY_QUOTE_A_FILE = ("", "Read", "Edit")  # An attachment has no tool.


class Request(NamedTuple):
    texts: list[str]
    typed: bool  # Whether these are the person's own words.
    session: str
    project: str
    tool: str = ""  # For a tool's result, the call that it answers.
    input: object = None
    cwd: str = ""  # Claude may have moved, as to a worktree with .env files of its own.
    is_prompt: bool = False  # Whether UserPromptSubmit follows.
    edited_file: str = ""  # In place of masking: tell what the placeholders stand for there.


def masked_texts(request: Request, claude_dir: str, is_plugin: bool = False) -> list[str]:
    event = _event(request)
    levels = _levels(claude_dir, event, is_plugin)
    if not _is_set(levels, "module"):
        return request.texts
    event.redaction = levels.redaction()
    if request.edited_file:
        return _values_behind(request.texts[0], request.edited_file, event)
    texts = request.texts
    if not request.typed or _is_set(levels, "prompts"):
        texts = _masked(request, event, levels)
    if request.is_prompt and "@" in texts[0]:
        for prompt in {*texts, *request.texts}:  # A slash command goes on as it was typed.
            mark_as_seen(event.session_store, prompt)
    return texts


def _values_behind(sought: str, path: str, event: Event) -> list[str]:
    """Pairs in a row: a placeholder in `sought`, and the file's text that it stands for."""
    with suppress(OSError):
        event.mask(read_file(os.path.join(event.cwd, path)).replace("\r\n", "\n"))
    pairs = []
    for placeholder in {match[0] for match in PLACEHOLDER.finditer(sought)}:
        for shown, value in event.replaced.items():
            # By its tag, since the kind can depend on how the file was shown.
            name, bracket, line_ends = shown.partition("]")
            if placeholder.endswith(name[name.rindex("-") :] + bracket):
                whole = placeholder + line_ends
                pairs += [whole if whole in sought else placeholder, value]
    return pairs


def _masked(request: Request, event: Event, levels: Levels) -> list[str]:
    if request.tool in _MAY_QUOTE_A_FILE:
        texts = [_past_line_numbers(text, event.mask) for text in request.texts]
    else:
        texts = [event.mask(text) for text in request.texts]
    if texts != request.texts:
        _log(
            event,
            levels.running.catalog.masking_hook.name,
            _placeholders(texts) - _placeholders(request.texts),
        )
    return texts


def _is_set(levels: Levels, option: str) -> bool:
    """At any level that redacts. Another may be of a release that has no such option."""
    name = levels.running.catalog.masking_hook.name
    return any(each.tuning.values[name].get(option) for each in levels.having(name))


def _event(request: Request) -> Event:
    payload = {
        "hook_event_name": "session.append",
        "session_id": request.session,
        "cwd": request.cwd or request.project,
        "tool_name": request.tool,
        "tool_input": request.input,
    }
    event = Event(payload)
    event.project_dir = request.project  # An inherited variable may be an outer session's.
    return event


def _levels(claude_dir: str, event: Event, is_plugin: bool) -> Levels:
    if is_plugin:
        return PluginLevels(claude_dir, event)
    return Levels(claude_dir, is_same(claude_dir, user_claude_dir()), event)


def _past_line_numbers(text: str, mask: Callable[[str], str]) -> str:
    """Some secrets are known by how their line starts, or by the lines above it."""
    lines = text.split("\n")
    numbers = [match[0] for line in lines if (match := _LINE_NUMBER.match(line))]
    bare = "\n".join(line.removeprefix(number) for number, line in zip(numbers, lines))
    masked = mask(bare)
    masked_lines = masked.split("\n")
    if len(masked_lines) != len(lines):  # It was so long that only its two ends are left.
        return masked
    return "\n".join(number + line for number, line in zip(numbers, masked_lines))


def _placeholders(texts: list[str]) -> int:
    return sum(text.count(PLACEHOLDER_START) for text in texts)


def _log(event: Event, hook: str, count: int) -> None:
    message = f"masked {count} in {event.tool_name or 'a message'}, through the hooks module"
    with suppress(OSError):
        failures.log(event, hook, "replace_output", {"message": message, "masked": count})
