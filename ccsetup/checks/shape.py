"""Checks of a settings file's structure, names, matchers and timeouts."""

import difflib
import json
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from ccsetup.base.jsondoc import Place
from ccsetup.checks.findings import Finding, SettingsFile
from ccsetup.claude import host

VOIDS_FILE = "Claude Code ignores the whole file, permission rules included."
_NAMES = {dict: "an object", list: "a list", str: "text", bool: "true or false", float: "a number"}
_GROUP = '{"matcher": "...", "hooks": [{"type": "command", "command": "..."}]}'
_NOTES = re.compile(r"[_$/#].*|x-.*|comments?|description|name|id|notes?")
_INSTEAD = {"timeout_ms": "timeout, in seconds", "run_in_background": "async", "tools": "matcher"}


def check(file: SettingsFile) -> Iterator[Finding]:
    yield from _duplicate_keys(file)
    for place, kind in host.SETTING_TYPES.items():
        if file.document.source(*place) and not isinstance(file.document.get(*place), kind):
            message = f"`{'.'.join(place)}` is not {_NAMES[kind]}. {VOIDS_FILE}"
            fix = f"Make it {_NAMES[kind]}."
            yield file.finding("bad-shape", "error", place, message, fix, voids_file=True)
    if file.value.get("disableAllHooks") is True:
        message = "disableAllHooks is set, so no hook runs."
        yield file.finding("hooks-disabled", "error", ("disableAllHooks",), message, "Remove it.")
    for key in file.value:
        if key in host.EVENTS:
            yield _bad_shape(
                file, key, (key,), f"{key} is outside `hooks`", "Move it into `hooks`."
            )
        elif key.lower() in ("hook", "hooks") and key != "hooks":
            message = f"Claude Code does not read `{key}`, so nothing in it runs."
            yield file.finding("unknown-key", "error", (key,), message, "Rename it to `hooks`.")
    events = file.value.get("hooks")
    for event, groups in events.items() if isinstance(events, dict) else ():
        yield from _event(file, event, groups)


def _duplicate_keys(file: SettingsFile) -> Iterator[Finding]:
    repeats: dict[int, list[str]] = {}
    made = []  # Kept alive, so that no id is used twice.

    def note_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        made.append(result := dict(pairs))
        repeats[id(result)] = [key for key, n in Counter(k for k, _ in pairs).items() if n > 1]
        return result

    pending: list[tuple[Place, Any]] = [
        ((), json.loads(file.document.text, object_pairs_hook=note_repeats))
    ]
    for place, value in pending:
        if isinstance(value, dict | list):
            items = value.items() if isinstance(value, dict) else enumerate(value)
            pending += [((*place, key), item) for key, item in items]
        for key in repeats.get(id(value), ()):
            if not _NOTES.fullmatch(key):
                message = f"`{key}` appears twice, and all but this last one are dropped."
                yield file.finding("duplicate-key", "error", (*place, key), message, "Merge them.")


def _bad_shape(file: SettingsFile, event: str, place: Place, fault: str, fix: str) -> Finding:
    voids_file = event in host.GATING_EVENTS
    consequence = VOIDS_FILE if voids_file else "Only this entry is skipped."
    message = f"{fault}. {consequence}"
    return file.finding("bad-shape", "error", place, message, fix, voids_file=voids_file)


def _nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_spelling = {name.lower(): name for name in known}
    close = difflib.get_close_matches(re.sub("[_-]", "", word.lower()), by_spelling, 1, cutoff)
    return by_spelling[close[0]] if close else None


def _event(file: SettingsFile, event: str, groups: Any) -> Iterator[Finding]:
    place = ("hooks", event)
    if event not in host.EVENTS:
        if not _NOTES.fullmatch(event):
            nearest = _nearest(event, host.EVENTS, cutoff=0)
            message = f"There is no event {event}, so its hooks never run."
            yield file.finding(
                "unknown-event", "error", place, message, f"The nearest is {nearest}."
            )
    elif isinstance(groups, list):
        for at, group in enumerate(groups):
            yield from _group(file, event, (*place, at), group)
    elif groups is not None:
        yield _bad_shape(file, event, place, f"{event} is not a list", f"Write [{_GROUP}].")


def _group(file: SettingsFile, event: str, place: Place, group: Any) -> Iterator[Finding]:
    if not isinstance(group, dict) or not isinstance(group.get("hooks"), list):
        fault = f"This {event} entry has no `hooks` list"
        yield _bad_shape(file, event, place, fault, f"Write it as {_GROUP}.")
        return
    matcher, at_matcher = group.get("matcher", ""), (*place, "matcher")
    if not isinstance(matcher, str):
        fix = 'Write text such as "Edit|Write", or leave it out.'
        yield _bad_shape(file, event, at_matcher, f"This {event} matcher is not text", fix)
    elif matcher not in ("", "*", ".*") and (flaw := _matcher_fault(event, matcher)):
        yield file.finding("bad-matcher", "warning", at_matcher, *flaw)
    yield from _unknown_keys(file, place, group, ("matcher", "hooks"))
    for at, handler in enumerate(group["hooks"]):
        yield from _handler(file, event, (*place, "hooks", at), handler)


def _handler(file: SettingsFile, event: str, place: Place, handler: Any) -> Iterator[Finding]:
    if not isinstance(handler, dict) or str(handler.get("type")) not in host.HANDLER_KEYS:
        fix = f"Give it a `type`: {', '.join(host.HANDLER_KEYS)}."
        yield _bad_shape(file, event, place, f"This {event} handler has no known type", fix)
        return
    needed, kinds = host.HANDLER_KEYS[handler["type"]]
    for key in needed:
        if key not in handler:
            yield _bad_shape(file, event, place, f"This handler has no `{key}`", "Add it.")
    for key, value in handler.items():
        if key in kinds and (wanted := _unmet(key, value, kinds[key])):
            yield _bad_shape(
                file, event, (*place, key), f"`{key}` is not {wanted}", f"Make it {wanted}."
            )
    yield from _unknown_keys(file, place, handler, kinds)
    timeout = handler.get("timeout")
    # Real waits, such as 1200, 1800 and 3600, are whole minutes and not round in thousands.
    if isinstance(timeout, int | float) and timeout >= 1000 and timeout % 500 == 0:
        seconds, place = -(-int(timeout) // 1000), (*place, "timeout")
        message = f"Timeouts are in seconds, so a stuck hook gets {timeout // 60:,.0f} minutes."
        edit = (place, lambda _: seconds)
        yield file.finding(
            "timeout-units", "warning", place, message, f"Write {seconds}.", edit=edit
        )


def _unmet(key: str, value: Any, kind: type) -> str | None:
    if key == "timeout":
        return None if type(value) in (int, float) and value > 0 else "a number above 0"
    if key == "shell":
        return None if value in host.SHELLS else " or ".join(host.SHELLS)
    return None if isinstance(value, kind) else _NAMES[kind]


def _unknown_keys(
    file: SettingsFile, place: Place, entry: dict[str, Any], known: Iterable[str]
) -> Iterator[Finding]:
    for key in entry:
        if key not in known and not _NOTES.fullmatch(key):
            meant = _INSTEAD.get(key) or _nearest(key, known)
            fix = f"Use {meant}." if meant else f"Remove it; this entry takes {', '.join(known)}."
            message = f"Claude Code does not know `{key}` here, so it has no effect."
            yield file.finding("unknown-key", "warning", (*place, key), message, fix)


def _matcher_fault(event: str, matcher: str) -> tuple[str, str] | None:
    never = f"`{matcher}` never matches, so these hooks never run."
    if event in host.EVENTS_WITHOUT_MATCHER:
        return f"{event} ignores `{matcher}`, so these hooks always run.", "Remove the matcher."
    values, names = host.MATCHED_VALUES.get(event), host.listed_names(matcher)
    if values is None:
        return None
    if names is None:
        fix = _pattern_fix(event, matcher, values)
        return (never, fix) if fix else None
    unknown = [name for name in names if name not in values and not re.match("mcp__.+__.", name)]
    for name in unknown:
        consequence = (
            never if len(unknown) == len(names) else f"`{name}` in `{matcher}` never matches."
        )
        if name.startswith("mcp__"):
            return consequence, f"Write `{name.rstrip('_')}__.*` for all of that server's tools."
        meant = _nearest(name, values, cutoff=0.75)
        if meant and meant not in names:
            return consequence, f"Write {meant}."
    if len(unknown) < len(names):
        return None
    return (
        never,
        "Name a tool, such as Bash." if values is host.TOOLS else f"Use {', '.join(values)}.",
    )


def _pattern_fix(event: str, matcher: str, values: tuple[str, ...]) -> str | None:
    if "(?" in matcher:  # JavaScript and Python differ here.
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            re.compile(matcher)
    except re.error as error:
        return f"Correct the regular expression ({error.msg}). It sees names only, never paths."
    if any(host.matches(event, matcher, value) for value in values):
        return None
    if values is not host.TOOLS:
        return f"Use {', '.join(values)}."
    # Anything else might be the name of an MCP tool.
    if "__" not in matcher and (
        matcher.lstrip("^(").startswith(values) or re.search(r"\\\.|[/: ]", matcher)
    ):
        return (
            'A matcher sees only the tool\'s name. Filter with "if": "Bash(git *)" on the handler.'
        )
    return None
