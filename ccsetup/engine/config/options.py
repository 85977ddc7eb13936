"""Checks option values against the catalog."""

from __future__ import annotations

from ccsetup.engine.system import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ccsetup.engine.config.catalog import Option

_TYPES: dict[str, tuple[Any, str]] = {
    "integer": (int, "a whole number, in digits only"),
    "boolean": (bool, "true or false"),
    "string": (str, "text"),
    "array": (list, "a list"),
    "object": (dict, "an object"),
}
_SHOWN_CHARACTERS = 80


class BadValue(ValueError):
    """With the keys that lead from the value to the part that is at fault."""

    def __init__(self, message: str, *place: str) -> None:
        super().__init__(message)
        self.place = place


def checked(value: Any, option: Option) -> Any:
    """`value` as the option's type. Raises ValueError to finish "the option ..."."""
    expected, type_name = _TYPES[option.type]
    value = _as_meant(value, expected)
    if value.__class__ is not expected:  # Not isinstance, for which True is a number.
        raise ValueError(f"must be {type_name}, not {shown(value)}")
    if expected is list:
        return _checked_list(value, option)
    if expected is dict:
        return _checked_object(value, option)
    if option.minimum is not None and not option.minimum <= value <= option.maximum:
        raise ValueError(f"must be from {option.minimum} to {option.maximum}, not {value}")
    if option.choices and value not in option.choices:
        raise ValueError(f"must be one of {', '.join(option.choices)}, not {shown(value)}")
    if option.format == "regex" and check_regex(value):
        raise ValueError(f"has a regular expression that matches empty text, {shown(value)}")
    return value


def _as_meant(value: Any, expected: type) -> Any:
    """Accept the spellings that can mean only one thing."""
    if isinstance(value, float) and expected is int and value.is_integer():
        return int(value)
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    if expected is int and word.isascii() and word.removeprefix("-").isdigit():
        return int(word)
    if expected is bool and word in ("true", "false"):
        return word == "true"
    return value


def _checked_list(items: list[Any], option: Option) -> list[Any]:
    if len(items) < option.fewest_items:
        raise ValueError("has a list that must not be empty")
    return [checked(item, option.item) for item in items]


def _checked_object(value: dict[str, Any], option: Option) -> dict[str, Any]:
    fields = option.fields
    for key in value:
        if key not in fields:
            raise ValueError(f"has an unknown field {shown(key)}{suggestion(key, fields)}")
    for key in option.required_fields:
        if key not in value:
            raise ValueError(f"has an entry without {shown(key)}")
    return {key: checked(item, fields[key]) for key, item in value.items()}


def check_regex(source: str, *place: str) -> bool:
    """Raises BadValue for one that does not compile. Tells whether it matches empty text."""
    try:
        return bool(fast.Regex(source).fullmatch(""))
    except Exception as error:
        raise BadValue(f"has a bad regular expression, {shown(source)}: {error}", *place) from None


def shown(value: Any) -> str:
    import json

    return json.dumps(value, ensure_ascii=False, default=str)[:_SHOWN_CHARACTERS]


def suggestion(word: str, known: Iterable[str]) -> str:
    import difflib

    nearest = difflib.get_close_matches(word, list(known), 1)
    return f" (did you mean {nearest[0]}?)" if nearest else ""
