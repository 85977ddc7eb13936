"""Reads a handler's `matcher` and `if` as Claude Code does."""

from __future__ import annotations

from ccsetup.engine.system.fast import Regex

EVERYTHING = ("", "*")
# Python reads `(?i)` and `(?P<name>`, and JavaScript does not.
PYTHON_ONLY_SYNTAX = Regex(r"(?<!\\)\(\?(?:[a-zA-Z]+\)|P<)")

_NAMES = Regex(r"[A-Za-z0-9_|, -]+")
_FORMER_NAMES = {"Agent": ["Task"], "TaskStop": ["KillShell"], "TaskOutput": ["BashOutputTool"]}
_RULE = Regex(r"(?s)([A-Z][\w-]*|mcp__[\w*.-]+)(?:\((.*)\))?")
_SECOND_RULE = Regex(r"\)\s*(?:[|,&]+|or|and)?\s*[A-Z]\w*\(")


def matches(matcher: str, value: str) -> bool:
    if matcher in (*EVERYTHING, value):
        return True
    listed = listed_names(matcher)
    if listed is not None:
        return any(name in listed for name in names_of(value))
    pattern = Regex(matcher)
    is_readable = pattern.is_valid() and not PYTHON_ONLY_SYNTAX.search(matcher)
    return is_readable and any(map(pattern.search, names_of(value)))


def listed_names(matcher: str) -> list[str] | None:
    """The exact names in a matcher, or None for one that is a regular expression."""
    if not _NAMES.fullmatch(matcher):
        return None
    return [name.strip() for name in matcher.replace(",", "|").split("|") if name.strip()]


def names_of(tool: str) -> list[str]:
    return [tool, *_FORMER_NAMES.get(tool, [])]


def permission_rule(condition: str) -> tuple[str, str] | None:
    """The tool of an `if`, and the pattern for its input."""
    rule = _RULE.fullmatch(condition)
    return (rule[1], rule[2] or "") if rule else None


def is_one_rule(condition: str) -> bool:
    """Claude Code takes a second rule for a part of the first one's pattern."""
    return permission_rule(condition) is not None and not _SECOND_RULE.search(condition)
