"""Finds the matchers that cannot do what their author meant."""

import re
import warnings
from dataclasses import dataclass

from ccsetup.agents.claude import host
from ccsetup.doctor.spelling import nearest
from ccsetup.engine.config.matcher import PYTHON_ONLY_SYNTAX, listed_names
from ccsetup.engine.dispatch.agents.editors import CURSOR_TOOLS

_MATCH_EVERYTHING = ("", "*", ".*")
_MCP_TOOL = re.compile(r"mcp__.+__.")
_PATH_OR_COMMAND = re.compile(r"\\\.|[/: ]")
_LEAST_LIKENESS = 0.75
_USE_A_CONDITION = (
    'A matcher sees only the tool\'s name. Filter with "if": "Bash(git *)" on the handler.'
)


@dataclass(frozen=True)
class Flaw:
    message: str
    fix: str


def flaw_in(event: str, matcher: str) -> Flaw | None:
    if matcher in _MATCH_EVERYTHING:
        return None
    if event in host.EVENTS_WITHOUT_MATCHER:
        message = f"{event} ignores `{matcher}`, so these hooks always run."
        return Flaw(message, "Remove the matcher.")
    if event not in host.MATCHED_VALUES:
        return None
    names = listed_names(matcher)
    if names is None:
        return _flaw_in_pattern(event, matcher)
    return _flaw_in_names(event, matcher, names)


def _flaw_in_names(event: str, matcher: str, names: list[str]) -> Flaw | None:
    values = host.MATCHED_VALUES[event]
    unknown = [name for name in names if name not in values and not _MCP_TOOL.match(name)]
    some_match = len(unknown) < len(names)
    for name in unknown:
        fix = _respelling(name, names, values)
        if not fix or (some_match and name in CURSOR_TOOLS):
            continue
        if some_match:
            return Flaw(f"`{name}` in `{matcher}` never matches.", fix)
        return _never_matches(matcher, fix)
    if some_match:
        return None
    return _never_matches(matcher, _valid_choices(event))


def _respelling(name: str, listed: list[str], values: tuple[str, ...]) -> str | None:
    if name.startswith("mcp__"):
        return f"Write `{name.rstrip('_')}__.*` for all of that server's tools."
    meant = nearest(name, values, _LEAST_LIKENESS)
    if meant and meant not in listed:
        return f"Write {meant}."
    return None


def _flaw_in_pattern(event: str, matcher: str) -> Flaw | None:
    if found := PYTHON_ONLY_SYNTAX.search(matcher):
        fix = f"Remove `{found[0]}`, which JavaScript does not read, and spell names exactly."
        return _never_matches(matcher, fix)
    if "(?" in matcher:  # JavaScript and Python differ here.
        return None
    if error := _syntax_error(matcher):
        fix = f"Correct the regular expression ({error}). It sees names only, never paths."
        return _never_matches(matcher, fix)
    if any(host.matches(event, matcher, value) for value in host.MATCHED_VALUES[event]):
        return None
    if event not in host.TOOL_EVENTS:
        return _never_matches(matcher, _valid_choices(event))
    if _is_meant_for_arguments(matcher):
        return _never_matches(matcher, _USE_A_CONDITION)
    return None  # It might be the name of an MCP tool.


def _syntax_error(pattern: str) -> str | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            re.compile(pattern)
    except re.error as error:
        return error.msg
    return None


def _is_meant_for_arguments(pattern: str) -> bool:
    if "__" in pattern:
        return False
    starts_with_a_tool = pattern.lstrip("^(").startswith(host.TOOLS)
    return starts_with_a_tool or bool(_PATH_OR_COMMAND.search(pattern))


def _valid_choices(event: str) -> str:
    if event in host.TOOL_EVENTS:
        return "Name a tool, such as Bash."
    return f"Use {', '.join(host.MATCHED_VALUES[event])}."


def _never_matches(matcher: str, fix: str) -> Flaw:
    return Flaw(f"`{matcher}` never matches, so these hooks never run.", fix)
