"""What a plan does to settings.json beside the wiring, in words for whoever reviews it."""

import json
from collections.abc import Iterator

from ccsetup.changes.plan import Plan
from ccsetup.changes.staging import Installed
from ccsetup.engine.system.jsondoc import Document
from ccsetup.repo.entries import Entry, Keys
from ccsetup.repo.target import SETTINGS, Target
from ccsetup.templates.source import Version

_MOST_LINES = 40


def changed_settings(plan: Plan, target: Target) -> list[str]:
    """A value that is replaced is the team's, and is not repeated."""
    path = target.path(SETTINGS)
    if path not in plan.changes:
        return []
    before = _entries_in(Document(plan.changes[path].before, path))
    after = _entries_in(Document(plan.content(path), path))
    lines = [_addition(entry) for entry in after if entry not in before]
    still_set = {entry.place for entry in after}
    for entry in before:
        is_replaced = not entry.is_item and entry.place in still_set
        if entry not in after and not is_replaced:
            lines.append(_removal(entry))
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"Makes {len(lines) - _MOST_LINES} more such changes."]
    return lines


def rules_left(plan: Plan, installed: Installed, new: Version) -> list[str]:
    """The deny rules that the standard drops, but that are not on record as its own."""
    path = installed.target.path(SETTINGS)
    wanted = installed.wanted(new).wiring.deny
    dropped = [rule for rule in installed.pristine.wiring.deny if rule not in wanted]
    if not dropped:
        return []
    present = Document(plan.content(path), path).get("permissions", "deny") or []
    return [
        f"Leaves the deny rule `{rule}`, which the standard drops, as it may be your own."
        for rule in dropped
        if rule in present
    ]


def _entries_in(document: Document) -> list[Entry]:
    settings = {key: value for key, value in document.get().items() if key != "hooks"}
    return list(_entries(settings, ()))


def _entries(value: object, place: Keys) -> Iterator[Entry]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _entries(inner, (*place, key))
    elif isinstance(value, list):
        yield from (Entry(place, item, is_item=True) for item in value)
    elif value is not None:
        yield Entry(place, value, is_item=False)


def _addition(entry: Entry) -> str:
    if entry.is_item:
        return f"Adds {_shown(entry.value)} to `{'.'.join(entry.place)}`."
    return f"Sets `{'.'.join(entry.place)}` to {_shown(entry.value)}."


def _removal(entry: Entry) -> str:
    if entry.is_item:
        return f"Takes {_shown(entry.value)} out of `{'.'.join(entry.place)}`."
    return f"Unsets `{'.'.join(entry.place)}`."


def _shown(value: object) -> str:
    text = value if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False)
    return f"`{text}`"
