"""The format of a policy rule, and why a rule could never act.

Every call checks every rule, so this is plain loops that import nothing slow.
"""

from __future__ import annotations

from ccsetup.engine.config.options import BadValue, check_regex, checked, shown, suggestion
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.config.catalog import Option

    Rule = dict[str, Any]

USUAL_EVENT = "PreToolUse"
EDIT = "edit"  # As a `tool`: all of the next.
EDITING_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
SHELL_TOOLS = ("Bash", "PowerShell")
LONGEST_TIMEOUT = 450

_ON_A_TOOL = ("tool", "command", "path", "added", "input", "branch")
# For each event, the conditions that it can meet.
CONDITIONS = {
    "PreToolUse": _ON_A_TOOL,
    "PostToolUse": (*_ON_A_TOOL, "output"),
    "UserPromptSubmit": ("prompt", "branch"),
    "Stop": ("changed", "ran", "branch"),
    "Notification": ("branch",),
    "SessionStart": ("branch",),
}
ACTIONS = {
    "PreToolUse": ("deny", "ask", "context", "run"),
    "PostToolUse": ("context", "run"),
    "UserPromptSubmit": ("deny", "context", "run"),
    "Stop": ("context", "run"),
    "Notification": ("run",),
    "SessionStart": ("context", "run"),
}
PATH_LISTS = ("path", "changed")
ALL_CONDITIONS = (*_ON_A_TOOL, "output", "prompt", "changed", "ran")
_FOR_RUNNING = ("run", "cwd", "timeout")
_TYPES = {
    **dict.fromkeys(("id", "message", "event", "action", "run", "cwd", *ALL_CONDITIONS), str),
    **dict.fromkeys(PATH_LISTS, list),
    **dict.fromkeys(("input", "unless", "examples"), dict),
    "timeout": int,
}
_TYPE_NAMES = {str: "text", list: "a list", dict: "an object", int: "a whole number"}
_TOOLS = (EDIT, *EDITING_TOOLS, *SHELL_TOOLS, "Read", "Grep", "Glob", "WebFetch", "Skill", "Agent")
_BY_SMALL_LETTERS = {name.lower(): name for name in _TOOLS}


def event_of(rule: Rule) -> str:
    return str(rule.get("event", USUAL_EVENT))


def from_short_form(entry: dict[str, Any]) -> Rule:
    """An entry of `guard.rules`."""
    return {
        "id": entry["id"],
        "command": entry["pattern"],
        "action": entry.get("action", "deny"),
        "message": entry.get("reason") or "This repository does not allow that command.",
    }


def checked_value(value: Any, option: Option) -> Any:
    """As `options.checked`, for any option. Rules have more to them than a schema can say."""
    if option.format == "rule" and isinstance(value, dict):
        check_rule(value)
        return value
    if option.type == "array" and option.item.format == "rule" and isinstance(value, list):
        return [checked_value(item, option.item) for item in value]
    return checked(value, option)


def check_rule(rule: Rule) -> None:
    """Raises BadValue, which names the rule and has the place of the field at fault."""
    try:
        _check_fields(rule, (), _TYPES)
        _check_action(rule)
        _check_conditions(rule, (), event_of(rule))
        if "unless" in rule:
            _check_fields(rule["unless"], ("unless",), ALL_CONDITIONS)
            _check_conditions(rule["unless"], ("unless",), event_of(rule))
        _check_tool(rule)
        _check_examples(rule.get("examples", {}))
    except BadValue as error:
        name = f"the rule {shown(rule['id'])}" if "id" in rule else "a rule"
        raise BadValue(f"has {name}, which {error}", *error.place) from None


def _check_fields(fields: dict[str, Any], place: tuple[str, ...], known: Any) -> None:
    for name, value in fields.items():
        if name not in known:
            hint = suggestion(name, known)
            raise BadValue(f"has an unknown field {shown(name)}{hint}", *place, name)
        if value.__class__ is not _TYPES[name]:
            raise BadValue(f"needs {_TYPE_NAMES[_TYPES[name]]} as `{name}`", *place, name)
        if not value and name not in ("examples", "message"):
            raise BadValue(f"has an empty `{name}`", *place, name)


def _check_action(rule: Rule) -> None:
    event, action = event_of(rule), rule.get("action")
    for name in ("id", "action", *(["run"] if action == "run" else [])):
        if name not in rule:
            raise BadValue(f"has no `{name}`")
    if event not in ACTIONS:
        raise BadValue(f"has the event {shown(event)}, not one of {', '.join(ACTIONS)}", "event")
    if action not in ACTIONS[event]:
        allowed = " or ".join(ACTIONS[event])
        raise BadValue(f"has the action {shown(action)}, and {event} takes {allowed}", "action")
    if action in ("deny", "ask") and rule.keys().isdisjoint((*ALL_CONDITIONS, "unless")):
        raise BadValue("has no condition, and would stop everything")
    for name in _FOR_RUNNING:
        if name in rule and action != "run":
            raise BadValue(f'has `{name}`, which only the action "run" uses', name)
    if not 0 < rule.get("timeout", 1) <= LONGEST_TIMEOUT:
        raise BadValue(f"needs a timeout from 1 to {LONGEST_TIMEOUT} seconds", "timeout")
    has_files = "path" in CONDITIONS[event] or "changed" in CONDITIONS[event]
    if not has_files and any(each in rule.get("run", "") for each in ("{file}", "{files}")):
        raise BadValue(f"uses {{file}}, and {event} has no file", "run")


def _check_conditions(fields: dict[str, Any], place: tuple[str, ...], event: str) -> None:
    for name, value in fields.items():
        if name not in ALL_CONDITIONS:
            continue
        if name not in CONDITIONS[event]:
            events = " or ".join(each for each in CONDITIONS if name in CONDITIONS[each])
            raise BadValue(f"has `{name}`, which only {events} can meet", *place, name)
        texts = value.values() if name == "input" else value if name in PATH_LISTS else [value]
        for text in texts:
            if not isinstance(text, str):
                raise BadValue(f"needs text in `{name}`, not {shown(text)}", *place, name)
            if name not in PATH_LISTS:
                check_regex(text, *place, name)
        if name in PATH_LISTS and all(text.startswith(("!", "#")) or not text for text in texts):
            raise BadValue(f"has a `{name}` that matches no file", *place, name)


def _check_tool(rule: Rule) -> None:
    if "command" in rule and "added" in rule:
        raise BadValue("has both `command` and `added`, which no tool has", "added")
    if "tool" not in rule:
        return
    tool = rule["tool"]
    if tool not in _TOOLS and (meant := _BY_SMALL_LETTERS.get(tool.lower())):
        raise BadValue(f"has the tool {shown(tool)} (did you mean {meant}?)", "tool")
    for name, tools in (("command", SHELL_TOOLS), ("added", (EDIT, *EDITING_TOOLS))):
        if name in rule and not any(map(Regex(tool).fullmatch, tools)):
            raise BadValue(f"has `{name}`, which the tool {shown(tool)} never has", name)


def _check_examples(examples: dict[str, Any]) -> None:
    for name, listed in examples.items():
        if name not in ("match", "pass"):
            raise BadValue(f"has {shown(name)} in `examples`, not match or pass", "examples", name)
        if not isinstance(listed, list) or not all(
            isinstance(each, (str, dict)) for each in listed
        ):
            raise BadValue(f"needs a list of texts or payloads as `{name}`", "examples", name)
