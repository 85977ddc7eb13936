"""Puts our handlers into a settings file, and takes them out. Nothing else in it changes.

`jinja/merge.jinja` does the same for plain Copier, and a test holds the two to one result.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ccsetup.engine.config.install import OURS
from ccsetup.engine.system.jsondoc import Document, Place

_WHOLE_FILE = "file"
_USUAL_MESSAGE = "ccsetup is "  # How the status messages in the catalog start.
_EMPTY = re.compile(r"\ufeff?\s*(null|\[\s*]|\{\s*})?\s*")


@dataclass(frozen=True)
class Handlers:
    """Ours, as a file should have them."""

    groups: dict[str, dict[str, Any]] = field(default_factory=dict)  # One for each event.
    # The events of command hooks and slow ones, where a shorter timeout is raised.
    timed: list[str] = field(default_factory=list)

    def timeout(self, event: str) -> int:
        return int(self.groups[event]["hooks"][0]["timeout"])


class Handler(NamedTuple):
    event: str
    matcher: Any
    fields: dict[str, Any]
    place: Place

    @property
    def is_ours(self) -> bool:
        return OURS in str(self.fields.get("command", ""))

    @property
    def group_place(self) -> Place:
        """The place without its last two steps, "hooks" and the handler's position."""
        return self.place[:-2]


def handlers(settings: dict[str, Any]) -> Iterator[Handler]:
    """Every handler that is in a well-shaped place."""
    events = settings.get("hooks")
    if not isinstance(events, dict):
        return
    for event, groups in events.items():
        for group_at, group in _objects_in(groups):
            for handler_at, fields in _objects_in(group.get("hooks")):
                place = ("hooks", event, group_at, "hooks", handler_at)
                yield Handler(event, group.get("matcher", ""), fields, place)


def _objects_in(listed: object) -> list[tuple[int, dict[str, Any]]]:
    """The objects of a JSON array, with their positions."""
    if not isinstance(listed, list):
        return []
    return [(at, item) for at, item in enumerate(listed) if isinstance(item, dict)]


class WiredFile:
    """`had` keeps the text of each empty container that we filled, to be put back later."""

    def __init__(self, before: bytes | None, path: str, had: dict[str, str]) -> None:
        self.before = before
        self.document = Document(before, path)
        self.had = {place: text for place, text in had.items() if _EMPTY.fullmatch(text)}
        self._first_text = self.document.text
        self._emptied: set[Place] = set()

    def faults(self, wiring: Handlers) -> list[str]:
        kept, surplus = self._sorted(wiring)
        stale = {handler.event for handler in surplus}
        faults = [f"{event} has a changed or extra handler" for event in sorted(stale)]
        faults += [f"{event} is not wired" for event in wiring.groups if event not in kept | stale]
        for handler in self._too_short(wiring):
            faults.append(f"{handler.event} has a timeout too short for its hooks")
        return faults

    def rewire(self, wiring: Handlers) -> None:
        if self.before is not None and not self.document.get():
            self.had[_WHOLE_FILE] = self.before.decode()
        for handler in self._too_short(wiring):
            self.document.put((*handler.place, "timeout"), wiring.timeout(handler.event))
        for handler in list(handlers(self.document.get())):
            if message := _adopted_message(handler, wiring):
                self.document.put((*handler.place, "statusMessage"), message)
        kept, surplus = self._sorted(wiring)
        for handler in reversed(surplus):
            self._remove(handler, wiring)
        moved = _moved(surplus, wiring)
        for event, group in wiring.groups.items():
            if event not in kept:
                listed = [moved[event]] if event in moved else group["hooks"]
                self._fill(("hooks", event), {**group, "hooks": listed})

    def content(self) -> bytes | None:
        """None if nothing is left of the file."""
        if self.document.text == self._first_text:
            return self.before
        if self.document.get():
            return self.document.data
        if _WHOLE_FILE in self.had:
            return self.had.pop(_WHOLE_FILE).encode()
        return self.document.data if os.path.islink(self.document.path) else None

    def _too_short(self, wiring: Handlers) -> list[Handler]:
        ours = [handler for handler in handlers(self.document.get()) if handler.is_ours]
        return [handler for handler in ours if _is_too_short(handler, wiring)]

    def _sorted(self, wiring: Handlers) -> tuple[set[str], list[Handler]]:
        """The events whose handler is right, and our other handlers."""
        kept: set[str] = set()
        surplus = []
        for handler in handlers(self.document.get()):
            if not handler.is_ours:
                continue
            if _is_right(handler, wiring) and handler.event not in kept:
                kept.add(handler.event)
            else:
                surplus.append(handler)
        return kept, surplus

    def _fill(self, place: tuple[str, str], value: Any) -> None:
        document = self.document
        for container, kind in ((place[:1], dict), (place, list)):
            document.expect(container, kind)
            source = document.source(*container)
            if source and not document.get(*container) and container not in self._emptied:
                self.had.setdefault(".".join(container), source)
        document.append(place, value)

    def _remove(self, handler: Handler, wiring: Handlers) -> None:
        document = self.document
        document.remove(*handler.place)
        group = handler.group_place
        if not document.get(*group, "hooks"):
            document.remove(*group)
        event = ("hooks", handler.event)
        if document.get(*event):
            return
        if handler.event in wiring.groups:
            self._emptied.add(event)
            return
        self._put_back(event)
        if document.get("hooks"):
            return
        if wiring.groups:
            self._emptied.add(("hooks",))
        else:
            self._put_back(("hooks",))

    def _put_back(self, container: tuple[str, ...]) -> None:
        """Leave an emptied container as it was before we filled it, which may be absent."""
        source = self.had.pop(".".join(container), None)
        if source:
            self.document.put_source(container, source)
        else:
            self.document.remove(*container)


def _moved(surplus: list[Handler], wiring: Handlers) -> dict[str, Any]:
    """Each event's handler with the timeout that the user gave it, under today's command."""
    current = {}
    renewed = {}
    for handler in surplus:
        event = handler.event
        timeout = handler.fields.get("timeout")
        if _is_current(handler, wiring):
            current[event] = handler.fields
        elif event in wiring.groups and isinstance(timeout, (int, float)):
            least = wiring.timeout(event) if event in wiring.timed else 0
            renewed[event] = {**wiring.groups[event]["hooks"][0], "timeout": max(timeout, least)}
    return {**renewed, **current}


def _adopted_message(handler: Handler, wiring: Handlers) -> str | None:
    """That of the adopted handlers, if ours should show it. One that the user wrote stays."""
    if not (handler.is_ours and _is_current(handler, wiring)):
        return None
    wanted = wiring.groups[handler.event]["hooks"][0].get("statusMessage", _USUAL_MESSAGE)
    shown = str(handler.fields.get("statusMessage", _USUAL_MESSAGE))
    is_ours = shown.startswith(_USUAL_MESSAGE) or set(shown.split("; ")) < set(wanted.split("; "))
    return str(wanted) if is_ours and not wanted.startswith(_USUAL_MESSAGE) else None


def _is_right(handler: Handler, wiring: Handlers) -> bool:
    if not _is_current(handler, wiring):
        return False
    return bool(handler.matcher == wiring.groups[handler.event].get("matcher", ""))


def _is_too_short(handler: Handler, wiring: Handlers) -> bool:
    if handler.event not in wiring.timed or not _is_current(handler, wiring):
        return False
    timeout = handler.fields.get("timeout")
    return not isinstance(timeout, (int, float)) or timeout < wiring.timeout(handler.event)


def _is_current(handler: Handler, wiring: Handlers) -> bool:
    wanted = wiring.groups.get(handler.event)
    return wanted is not None and handler.fields["command"] == wanted["hooks"][0]["command"]
