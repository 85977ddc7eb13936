"""Puts our handlers into settings.json and takes them out. Nothing else in the file changes.

`jinja/merge.jinja` does the same for plain Copier, and a test holds the two to one result.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ccsetup.base import files
from ccsetup.base.jsondoc import Document, Place
from runtime.install import OURS

_WHOLE_FILE = "file"
_EMPTY = re.compile(r"\ufeff?\s*(null|\[\s*]|\{\s*})?\s*")


@dataclass(frozen=True)
class Wiring:
    groups: dict[str, dict[str, Any]] = field(default_factory=dict)  # One for each event.
    deny: list[str] = field(default_factory=list)


class Handler(NamedTuple):
    event: str
    matcher: Any
    fields: dict[str, Any]
    place: Place

    @property
    def is_ours(self) -> bool:
        return OURS in str(self.fields.get("command", ""))


def handlers(settings: dict[str, Any]) -> Iterator[Handler]:
    """Every handler that is in a well-shaped place."""
    events = settings.get("hooks")
    for event, groups in events.items() if isinstance(events, dict) else ():
        for at, group in enumerate(groups if isinstance(groups, list) else ()):
            listed = group.get("hooks") if isinstance(group, dict) else None
            for position, fields in enumerate(listed if isinstance(listed, list) else ()):
                if isinstance(fields, dict):
                    place = ("hooks", event, at, "hooks", position)
                    yield Handler(event, group.get("matcher", ""), fields, place)


class Settings:
    """`had` keeps the text of each empty container that we filled, to be put back later."""

    def __init__(self, path: Path, had: dict[str, str]) -> None:
        self._before = files.read(path)
        self._document = Document(self._before, path)
        self._is_link = path.is_symlink()
        self._emptied: set[Place] = set()
        self.had = {place: text for place, text in had.items() if _EMPTY.fullmatch(text)}

    @property
    def exists(self) -> bool:
        return self._before is not None

    def faults(self, wiring: Wiring) -> list[str]:
        kept, surplus = self._sorted(wiring)
        stale = {handler.event for handler in surplus}
        faults = [f"{event} has a changed or surplus handler" for event in sorted(stale)]
        faults += [f"{event} is not wired" for event in wiring.groups if event not in kept | stale]
        return faults + ["disableAllHooks is set"] * bool(self._document.get("disableAllHooks"))

    def lacking(self, wiring: Wiring) -> list[str]:
        """The deny rules that are not there."""
        present = self._document.get("permissions", "deny")
        return [
            rule for rule in wiring.deny if not isinstance(present, list) or rule not in present
        ]

    def wired(self, wiring: Wiring) -> bytes | None:
        """The file with exactly this wiring of ours, or None if nothing is left of it."""
        document, start = self._document, self._document.text
        if self._before is not None and not document.get():
            self.had[_WHOLE_FILE] = self._before.decode()
        kept, surplus = self._sorted(wiring)
        for handler in reversed(surplus):
            self._remove(handler, wiring)
        for event, group in wiring.groups.items():
            if event not in kept:
                # A timeout that the user gave our handler moves with it.
                moved = [h.fields for h in surplus if h.event == event and _is_current(h, wiring)]
                self._fill(("hooks", event), {**group, "hooks": moved[-1:] or group["hooks"]})
        for rule in self.lacking(wiring):
            self._fill(("permissions", "deny"), rule)
        if document.text == start:
            return self._before
        if document.get():
            return document.data
        if _WHOLE_FILE in self.had:
            return self.had.pop(_WHOLE_FILE).encode()
        return document.data if self._is_link else None

    def _sorted(self, wiring: Wiring) -> tuple[set[str], list[Handler]]:
        """The events whose handler is right, and our other handlers."""
        kept, surplus = set(), []
        for handler in (each for each in handlers(self._document.get()) if each.is_ours):
            event = handler.event
            right = _is_current(handler, wiring) and event not in kept
            if right and handler.matcher == wiring.groups[event].get("matcher", ""):
                kept.add(event)
            else:
                surplus.append(handler)
        return kept, surplus

    def _fill(self, place: tuple[str, str], value: Any) -> None:
        document = self._document
        for container, kind in ((place[:1], dict), (place, list)):
            document.expect(container, kind)
            source = document.source(*container)
            if source and not document.get(*container) and container not in self._emptied:
                self.had.setdefault(".".join(container), source)
        document.append(place, value)

    def _remove(self, handler: Handler, wiring: Wiring) -> None:
        document, (_, event, at, _, _) = self._document, handler.place
        document.remove(*handler.place)
        if not document.get("hooks", event, at, "hooks"):
            document.remove("hooks", event, at)
        for place, needed in (
            (("hooks", event), event in wiring.groups),
            (("hooks",), wiring.groups),
        ):
            if document.get(*place):
                return
            if needed:
                self._emptied.add(place)
                return
            source = self.had.pop(".".join(map(str, place)), None)
            if source:
                document.put_source(place, source)
            else:
                document.remove(*place)


def _is_current(handler: Handler, wiring: Wiring) -> bool:
    wanted = wiring.groups.get(handler.event)
    return wanted is not None and handler.fields["command"] == wanted["hooks"][0]["command"]
