"""Checks option values against the catalog, whose entries are a small subset of JSON Schema."""

from __future__ import annotations

from runtime import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

ENABLED = {"type": "boolean", "default": True, "description": "Run this hook"}
_TYPES: dict[str, tuple[Any, str]] = {
    "integer": (int, "a whole number, in digits only"),
    "boolean": (bool, "true or false"),
    "string": (str, "text"),
    "array": (list, "a list"),
    "object": (dict, "an object"),
}


def checked(value: Any, spec: dict[str, Any]) -> Any:
    """`value` as the type that `spec` gives. Raises ValueError to finish "the option ..."."""
    expected, name = _TYPES[spec["type"]]
    value = _as_meant(value, expected)
    if value.__class__ is not expected:  # Not isinstance, for which True is a number.
        raise ValueError(f"must be {name}, not {_shown(value)}")
    if "minimum" in spec and not spec["minimum"] <= value <= spec["maximum"]:
        raise ValueError(f"must be from {spec['minimum']} to {spec['maximum']}, not {value}")
    if "enum" in spec and value not in spec["enum"]:
        raise ValueError(f"must be one of {', '.join(spec['enum'])}, not {_shown(value)}")
    if spec.get("format") == "regex":
        try:
            matches_nothing = fast.Regex(value).fullmatch("")
        except Exception as error:
            raise ValueError(f"has a bad regular expression, {_shown(value)}: {error}") from None
        if matches_nothing:
            raise ValueError(f"has a regular expression that matches empty text, {_shown(value)}")
    if expected is list:
        if len(value) < spec.get("minItems", 0):
            raise ValueError("has a list that must not be empty")
        return [checked(item, spec["items"]) for item in value]
    return _checked_object(value, spec) if expected is dict else value


def _as_meant(value: Any, expected: type) -> Any:
    """Accept the spellings that can mean only one thing."""
    word = value.strip().lower() if isinstance(value, str) else ""
    if expected is int and word.isascii() and word.removeprefix("-").isdigit():
        return int(word)
    if expected is int and isinstance(value, float) and value.is_integer():
        return int(value)
    if expected is bool and word in ("true", "false"):
        return word == "true"
    return value


def _checked_object(value: dict[str, Any], spec: dict[str, Any]) -> dict[str, Any]:
    fields = spec["properties"]
    for key in value:
        if key not in fields:
            raise ValueError(f"has an unknown field {_shown(key)}{suggestion(key, fields)}")
    for key in spec["required"]:
        if key not in value:
            raise ValueError(f"has an entry without {_shown(key)}")
    return {key: checked(item, fields[key]) for key, item in value.items()}


def _shown(value: Any) -> str:
    import json

    return json.dumps(value, ensure_ascii=False, default=str)[:80]


def suggestion(word: str, known: Iterable[str]) -> str:
    import difflib

    nearest = difflib.get_close_matches(word, list(known), 1)
    return f" (did you mean {nearest[0]}?)" if nearest else ""
