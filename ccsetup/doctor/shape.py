"""Checks of a settings file's structure, names and timeouts."""

import codecs
import json
import math
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from ccsetup.agents.claude import host, settings_schema
from ccsetup.doctor import matchers
from ccsetup.doctor.findings import Edit, Finding, SettingsFile
from ccsetup.doctor.spelling import nearest
from ccsetup.engine.config.matcher import is_one_rule
from ccsetup.engine.config.wiring import Handler, handlers
from ccsetup.engine.system.jsondoc import Place

VOIDS_FILE = "Claude Code ignores the whole file, permission rules included."
_TYPE_NAMES = {
    dict: "an object",
    list: "a list",
    str: "text",
    bool: "true or false",
    float: "a number",
}
_EXAMPLE_GROUP = '{"matcher": "...", "hooks": [{"type": "command", "command": "..."}]}'
_NOTE_KEY = re.compile(r"[_$/#].*|x-.*|comments?|description|name|id|notes?")
_KEY_MEANT = {"timeout_ms": "timeout, in seconds", "run_in_background": "async", "tools": "matcher"}
# Real waits, such as 1200, 1800 and 3600, are whole minutes and not round in thousands.
_SECOND_IN_MS = 1000
_ROUND_MS = 500


def check(file: SettingsFile) -> Iterator[Finding]:
    for each in (_duplicate_keys, _setting_values, _hooks_disabled, _misplaced_hooks, _events):
        yield from each(file)
    for handler in written_handlers(file):
        yield from _timeout_units(file, (*handler.place, "timeout"), handler.fields.get("timeout"))
        yield from _condition(file, handler)


def written_handlers(file: SettingsFile) -> Iterator[Handler]:
    """With those written flat, in place of an entry, whose other faults are worth knowing too."""
    yield from handlers(file.value)
    events = file.value.get("hooks")
    if not isinstance(events, dict):
        return
    for event, groups in events.items():
        for place, entry in _entries(("hooks", event), groups):
            if isinstance(entry, dict) and "hooks" not in entry:
                yield Handler(event, entry.get("matcher", ""), entry, place)


def _entries(place: Place, groups: Any) -> list[tuple[Place, Any]]:
    if isinstance(groups, list):
        return [((*place, at), group) for at, group in enumerate(groups)]
    return [(place, groups)]


def _setting_values(file: SettingsFile) -> Iterator[Finding]:
    for fault in settings_schema.fatal_faults(file.value):
        name = ".".join(map(str, fault.place))
        message = f"`{name}` {fault.problem}. {VOIDS_FILE}"
        fix = "Correct it, or remove it."
        yield file.finding("bad-shape", "error", fault.place, message, fix, voids_file=True)


def byte_order_mark(file: SettingsFile) -> Iterator[Finding]:
    if file.document.data.startswith(codecs.BOM_UTF8):
        message = "This starts with a BOM. It loads, but the desktop app is reported to refuse it."
        fix = "Save it as UTF-8 without a BOM."
        yield Finding(
            "byte-order-mark", "warning", file.path, file.scope, 1, message, fix, drops_bom=True
        )


def _hooks_disabled(file: SettingsFile) -> Iterator[Finding]:
    if file.value.get("disableAllHooks") is True:
        message = "disableAllHooks is set, so no hook runs."
        yield file.finding("hooks-disabled", "error", ("disableAllHooks",), message, "Remove it.")


def _misplaced_hooks(file: SettingsFile) -> Iterator[Finding]:
    for key in file.value:
        if key in host.EVENTS:
            fault = f"{key} is outside `hooks`"
            yield _bad_shape(file, key, (key,), fault, "Move it into `hooks`.")
        elif key.lower() in ("hook", "hooks") and key != "hooks":
            message = f"Claude Code does not read `{key}`, so nothing in it runs."
            yield file.finding("unknown-key", "error", (key,), message, "Rename it to `hooks`.")


class _ObjectWithRepeats(dict[str, Any]):
    """A JSON object that remembers which keys were written more than once."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        counts = Counter(key for key, _ in pairs)
        self.repeated = [key for key, times in counts.items() if times > 1]


def _repeated_places(text: str) -> Iterator[Place]:
    root = json.loads(text, object_pairs_hook=_ObjectWithRepeats)
    pending: deque[tuple[Place, Any]] = deque([((), root)])
    while pending:
        place, value = pending.popleft()
        if isinstance(value, list):
            pending.extend(((*place, at), item) for at, item in enumerate(value))
        elif isinstance(value, _ObjectWithRepeats):
            pending.extend(((*place, key), item) for key, item in value.items())
            for key in value.repeated:
                yield (*place, key)


def _duplicate_keys(file: SettingsFile) -> Iterator[Finding]:
    for place in _repeated_places(file.document.text):
        key = str(place[-1])
        if not _NOTE_KEY.fullmatch(key):
            message = f"`{key}` appears twice, and all but this last one are dropped."
            yield file.finding("duplicate-key", "error", place, message, "Merge them.")


def _bad_shape(file: SettingsFile, event: str, place: Place, fault: str, fix: str) -> Finding:
    voids_file = event in host.GATING_EVENTS
    consequence = VOIDS_FILE if voids_file else "Only this entry is skipped."
    message = f"{fault}. {consequence}"
    return file.finding("bad-shape", "error", place, message, fix, voids_file=voids_file)


def _events(file: SettingsFile) -> Iterator[Finding]:
    events = file.value.get("hooks")
    if not isinstance(events, dict):
        return
    for event, groups in events.items():
        if event in host.EVENTS:
            yield from _event(file, event, groups)
        elif not _NOTE_KEY.fullmatch(event):
            message = f"There is no event {event}, so its hooks never run."
            fix = f"The nearest is {nearest(event, host.EVENTS, least_likeness=0)}."
            yield file.finding("unknown-event", "error", ("hooks", event), message, fix)


def _event(file: SettingsFile, event: str, groups: Any) -> Iterator[Finding]:
    place = ("hooks", event)
    if isinstance(groups, list):
        for at, group in enumerate(groups):
            yield from _group(file, event, (*place, at), group)
    elif groups is not None:
        yield _bad_shape(file, event, place, f"{event} is not a list", f"Write [{_EXAMPLE_GROUP}].")


def _group(file: SettingsFile, event: str, place: Place, group: Any) -> Iterator[Finding]:
    has_handlers = isinstance(group, dict) and isinstance(group.get("hooks"), list)
    if not has_handlers:
        fault = f"This {event} entry has no `hooks` list"
        yield _bad_shape(file, event, place, fault, f"Write it as {_EXAMPLE_GROUP}.")
    if isinstance(group, dict):
        yield from _matcher(file, event, (*place, "matcher"), group.get("matcher", ""))
    if not has_handlers:
        return
    yield from _unknown_keys(file, place, group, ("matcher", "hooks"))
    for at, handler in enumerate(group["hooks"]):
        yield from _handler(file, event, (*place, "hooks", at), handler)


def _matcher(file: SettingsFile, event: str, place: Place, matcher: Any) -> Iterator[Finding]:
    if not isinstance(matcher, str):
        fix = 'Write text such as "Edit|Write", or leave it out.'
        yield _bad_shape(file, event, place, f"This {event} matcher is not text", fix)
    elif flaw := matchers.flaw_in(event, matcher):
        yield file.finding("bad-matcher", "warning", place, flaw.message, flaw.fix)


def _handler(file: SettingsFile, event: str, place: Place, handler: Any) -> Iterator[Finding]:
    if not isinstance(handler, dict) or str(handler.get("type")) not in host.HANDLER_KEYS:
        fix = f"Give it a `type`: {', '.join(host.HANDLER_KEYS)}."
        yield _bad_shape(file, event, place, f"This {event} handler has no known type", fix)
        return
    keys = host.HANDLER_KEYS[handler["type"]]
    for key in keys.required:
        if key not in handler:
            yield _bad_shape(file, event, place, f"This handler has no `{key}`", "Add it.")
    for key, value in handler.items():
        if key in keys.types and (wanted := _unmet_demand(key, value, keys.types[key])):
            fault = f"`{key}` is not {wanted}"
            yield _bad_shape(file, event, (*place, key), fault, f"Make it {wanted}.")
    yield from _unknown_keys(file, place, handler, keys.types)


def _condition(file: SettingsFile, handler: Handler) -> Iterator[Finding]:
    condition = handler.fields.get("if")
    if not condition or not isinstance(condition, str) or handler.event not in host.EVENTS:
        return
    if handler.event not in host.TOOL_EVENTS:
        cause = f"{handler.event} has no tool call for `if` to match"
        fix = "Remove `if`, and let the command decide."
    elif not is_one_rule(condition):
        cause = "`if` is not exactly one permission rule"
        fix = 'Write one rule, such as "Bash(git *)". Each further rule needs a handler of its own.'
    else:
        return
    message = f"{cause}, so this handler never runs."
    yield file.finding("bad-condition", "error", (*handler.place, "if"), message, fix)


def _timeout_units(file: SettingsFile, place: Place, timeout: Any) -> Iterator[Finding]:
    if not isinstance(timeout, int | float):
        return
    if timeout >= _SECOND_IN_MS and timeout % _ROUND_MS == 0:
        seconds = math.ceil(Fraction(timeout) / _SECOND_IN_MS)
        message = f"Timeouts are in seconds, so a stuck hook gets {int(timeout) // 60:,} minutes."
        edit = Edit(place, lambda _: seconds)
        fix = f"Write {seconds}."
        yield file.finding("timeout-units", "warning", place, message, fix, edit=edit)


def _unmet_demand(key: str, value: Any, kind: type) -> str | None:
    """What the value has to be, if it is not."""
    if key == "timeout":
        is_met = type(value) in (int, float) and value > 0
        demand = "a number above 0"
    elif key in host.HANDLER_CHOICES:
        is_met = value in host.HANDLER_CHOICES[key]
        demand = " or ".join(host.HANDLER_CHOICES[key])
    elif key in host.LISTS_OF_TEXT:
        is_met = isinstance(value, list) and all(isinstance(item, str) for item in value)
        demand = "a list of text"
    else:
        is_met = isinstance(value, kind)
        demand = _TYPE_NAMES[kind]
    return None if is_met else demand


def _unknown_keys(
    file: SettingsFile, place: Place, entry: dict[str, Any], known: Iterable[str]
) -> Iterator[Finding]:
    for key in entry:
        if key not in known and not _NOTE_KEY.fullmatch(key):
            meant = _KEY_MEANT.get(key) or nearest(key, known)
            fix = f"Use {meant}." if meant else f"Remove it; this entry takes {', '.join(known)}."
            message = f"Claude Code does not know `{key}` here, so it has no effect."
            yield file.finding("unknown-key", "warning", (*place, key), message, fix)
