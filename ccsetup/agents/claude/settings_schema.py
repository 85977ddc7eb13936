"""What Claude Code accepts in settings.json, and from which file. See settings.schema.json."""

import difflib
import json
import re
from collections.abc import Iterator
from importlib import resources
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators

from ccsetup.base.schema import Fault, described
from ccsetup.engine.system.jsondoc import Place

SCHEMA = json.loads((resources.files(__package__) / "settings.schema.json").read_bytes())
_NEAR_MISS = 0.9
_RULE = re.compile(r"(?P<tool>[\w*.-]+)(\((?P<content>.+)\))?", re.DOTALL)
_FORMATS = FormatChecker(formats=())


def faults(settings: Any) -> list[Fault]:
    """Everything wrong in the value of a settings file, but for what is inside `hooks`."""
    strict = validators.extend(Draft202012Validator, {"properties": _properties_and_typos})  # type: ignore[no-untyped-call]
    return list(described(strict(SCHEMA, format_checker=_FORMATS).iter_errors(settings)))


def fatal_faults(settings: Any) -> list[Fault]:
    """Those for which Claude Code ignores the whole file."""
    found = dict.fromkeys(described(Draft202012Validator(SCHEMA).iter_errors(settings)))
    return [fault for fault in found if not _is_forgiven(fault.place)]


def is_managed_only(place: Place) -> bool:
    return "x-managed" in _schema_at(place)


def is_one_value(place: Place) -> bool:
    """Whether a part of the table or list here, or a mix of two, could be invalid."""
    return not {"anyOf", "required"}.isdisjoint(_schema_at(place))


def _is_forgiven(place: Place) -> bool:
    schemas = (_schema_at(place[:length]) for length in range(1, len(place) + 1))
    return any("x-forgiven" in schema or "x-managed" in schema for schema in schemas)


def _schema_at(place: Place) -> dict[str, Any]:
    schema: dict[str, Any] = SCHEMA
    for key in place:
        schema = schema.get("properties", {}).get(key, schema.get("additionalProperties", {}))
        if "$ref" in schema:
            schema = SCHEMA["$defs"][schema["$ref"].rpartition("/")[2]] | schema
    return schema


def _properties_and_typos(
    validator: Any, properties: dict[str, Any], value: Any, schema: Any
) -> Iterator[ValidationError]:
    """Only a near miss counts: any other unknown key may be a newer Claude Code's."""
    yield from Draft202012Validator.VALIDATORS["properties"](validator, properties, value, schema)
    known = {name.lower(): name for name in properties}
    for key in value if isinstance(value, dict) else ():
        spelling = re.sub("[_-]", "", key.lower())
        close = difflib.get_close_matches(spelling, known, n=1, cutoff=_NEAR_MISS)
        close = close or [name for name in known if sorted(name) == sorted(spelling)]
        if close and key not in properties:
            yield ValidationError(f"is not known (did you mean {known[close[0]]}?)", path=[key])


@_FORMATS.checks("permission-rule", raises=ValueError)
def _is_rule(rule: object) -> bool:
    if problem := _rule_problem(rule):
        raise ValueError(f"has a rule that is not valid: {problem}")
    return True


def _rule_problem(rule: object) -> str | None:
    parts = _RULE.fullmatch(rule) if isinstance(rule, str) else None
    if not parts:
        return "write Tool or Tool(pattern)"
    tool, content = parts["tool"], parts["content"]
    if tool[0].islower() and "_" not in tool:
        return "a tool's name starts with a capital"
    return content and _pattern_problem(tool, content)


def _pattern_problem(tool: str, pattern: str) -> str | None:
    if tool.startswith("mcp__"):
        return "an MCP tool takes no pattern"
    if tool == "WebFetch" and not re.fullmatch(r"domain:[^/]+|\*", pattern):
        return "write WebFetch(domain:example.com)"
    if tool == "WebSearch" and re.search("[*?]", pattern):
        return "WebSearch takes no wildcard"
    if tool == "Bash" and pattern == ":*":
        return "a command must come before :*"
    if tool in ("Read", "Edit", "Write") and ":*" in pattern:
        return ":* is for commands, and a path takes * or **"
    return None
