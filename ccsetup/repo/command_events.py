"""What command hooks need of our handler on each event: what starts it, and how long it may run."""

import math
import re
from collections.abc import Iterable
from typing import TypedDict

from ccsetup.agents.claude import host
from ccsetup.engine.config.matcher import listed_names, names_of
from ccsetup.engine.dispatch.command_hooks.definition import Definition

# Its matcher is also the list of the files that Claude Code watches.
_WATCHING_EVENT = "FileChanged"
_ANYTHING = ".*"
_WHOLE_NAMES = re.compile(r"\^(?:\((?:\?:)?([\w|-]+)\)|([\w-]+))\$")
_NAMES_AND_PREFIXES = re.compile(r"[\w-]+(\.\*)?(\|[\w-]+(\.\*)?)*")


class Need(TypedDict, total=False):
    """As the answers file and standard.json hold it, for jinja/wiring.jinja."""

    matches: list[str]  # The alternatives of a matcher. An empty list stands for all.
    timeout: int  # Of the longest hook, in seconds.
    message: str  # For the spinner, where adopted handlers had one.


def needs(definitions: Iterable[Definition]) -> dict[str, Need]:
    by_event: dict[str, list[Definition]] = {}
    for definition in definitions:
        by_event.setdefault(definition.event, []).append(definition)
    return {event: _need(event, by_event[event]) for event in host.EVENTS if event in by_event}


def _need(event: str, definitions: list[Definition]) -> Need:
    matchers = [definition.matcher for definition in definitions]
    longest = max(definition.timeout for definition in definitions)
    need = Need(matches=sorted(_alternatives(event, matchers)), timeout=math.ceil(longest))
    if messages := {each.status_message for each in definitions} - {""}:
        need["message"] = "; ".join(sorted(messages))
    return need


def _alternatives(event: str, matchers: list[str]) -> set[str]:
    if event == _WATCHING_EVENT:
        return {name for matcher in matchers for name in _file_names(matcher)}
    tools = [_tools(matcher) for matcher in matchers]
    if event in host.TOOL_EVENTS and all(tools):
        return {tool for listed in tools for tool in listed}
    return set()


def _file_names(matcher: str) -> list[str]:
    return [_ANYTHING] if matcher in ("", "*") else matcher.split("|")


def _tools(matcher: str) -> list[str]:
    """Empty for a matcher that cannot be joined with others. The dispatcher then chooses alone."""
    if anchored := _WHOLE_NAMES.fullmatch(matcher):
        matcher = anchored[1] or anchored[2]
    if names := listed_names(matcher):
        return names + [tool for tool in host.TOOLS if set(names_of(tool)) & set(names)]
    return matcher.split("|") if _NAMES_AND_PREFIXES.fullmatch(matcher) else []
