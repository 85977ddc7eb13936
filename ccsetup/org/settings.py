"""A standard's `[permissions]` and `[settings]`: their faults, and what repositories get."""

import datetime
import math
import re
from collections.abc import Iterator
from typing import Any

from ccsetup.agents.claude import settings_schema
from ccsetup.base.schema import Fault
from ccsetup.engine.system.jsondoc import Place

RULE_LISTS = ("deny", "ask", "allow")
# Copier reads JSON as YAML, which refuses these or takes them for line ends.
NOT_FOR_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def faults(permissions: dict[str, Any], settings: dict[str, Any]) -> Iterator[Fault]:
    """With their places in standard.toml."""
    yield from settings_schema.faults({"permissions": permissions})
    for name in ("ask", "allow"):
        yield from _unportable(permissions.get(name), ("permissions", name))
    yield from _unportable(settings, ("settings",))
    if "hooks" in settings:
        yield Fault(("settings", "hooks"), "cannot be set; put your own hooks in hooks/")
    for fault in settings_schema.faults(settings):
        yield fault._replace(place=("settings", *fault.place))
    if settings.get("disableAllHooks"):
        yield Fault(("settings", "disableAllHooks"), "would turn the standard's hooks off")
    for name in RULE_LISTS:
        if name in settings.get("permissions", {}):
            yield Fault(("settings", "permissions", name), "belongs under [permissions]")


def _unportable(value: object, place: Place) -> Iterator[Fault]:
    """Values that JSON cannot hold, or that Copier would misread in settings.json."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _unportable(key, (*place, key))
            yield from _unportable(item, (*place, key))
    elif isinstance(value, list):
        for at, item in enumerate(value):
            yield from _unportable(item, (*place, at))
    elif problem := _scalar_problem(value):
        yield Fault(place, problem)


def _scalar_problem(value: object) -> str | None:
    if isinstance(value, datetime.date | datetime.time):
        return "is a date; put it in quotes"
    if isinstance(value, float) and (not math.isfinite(value) or "e" in repr(value)):
        return "is too large or too small a number"
    if isinstance(value, str) and (found := NOT_FOR_YAML.search(value)):
        return f"has the invisible character U+{ord(found[0]):04X}"
    return None


def entries(value: object, place: tuple[str, ...] = ()) -> Iterator[dict[str, object]]:
    """One for each item of a list and each other value that a repository's settings can hold."""
    if settings_schema.is_managed_only(place):
        return
    if settings_schema.is_one_value(place) or not isinstance(value, dict | list):
        yield {"place": place, "value": value}
    elif isinstance(value, list):
        yield from ({"place": place, "item": item} for item in value)
    else:
        for key, item in value.items():
            yield from entries(item, (*place, key))
