"""Checks a value against a JSON Schema, and says in plain words what is wrong with it."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from jsonschema import ValidationError

from ccsetup.engine.system.jsondoc import Place

_TYPE_NAMES = {
    "string": "text in quotes",
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
    "array": "a list",
    "object": "an object",
}


class Fault(NamedTuple):
    place: Place
    problem: str  # Goes on from the name of the place.

    def __str__(self) -> str:
        name = ".".join(key for key in self.place if isinstance(key, str))
        return f"{name} {self.problem}"


def described(errors: Iterable[ValidationError]) -> Iterator[Fault]:
    for error in errors:
        if alternative := _closest_alternative(error):
            yield from described(alternative)
        else:
            yield Fault(tuple(error.absolute_path), _problem(error))


def _closest_alternative(error: ValidationError) -> list[ValidationError]:
    """The errors under the branch of an `anyOf` that has the value's type, and fits it best."""
    branches: dict[object, list[ValidationError]] = {}
    for each in error.context:
        branches.setdefault(each.relative_schema_path[0], []).append(each)
    fitting = [
        errors
        for errors in branches.values()
        if not any(each.validator in ("type", "enum") and not each.path for each in errors)
    ]
    return min(fitting, key=len, default=[])


def _problem(error: ValidationError) -> str:
    rule: Any = error.validator_value
    value: Any = error.instance
    match str(error.validator):
        case "required":
            return f"needs {next(key for key in rule if key not in value)}"
        case "minItems":
            return "must not be empty"
        case "format":
            return str(error.cause)
        case "anyOf":
            kinds = dict.fromkeys(_expected(each.schema) for each in error.context if not each.path)
            return f"must be {' or '.join(kinds)}"
        case "properties":
            return error.message
    return f"must be {_expected(error.schema)}"


def _expected(schema: Any) -> str:
    if "title" in schema:
        return str(schema["title"])
    if "enum" in schema:
        return " or ".join(json.dumps(choice) for choice in schema["enum"] if choice)
    kind = schema["type"]
    return _TYPE_NAMES[kind if isinstance(kind, str) else kind[0]]
