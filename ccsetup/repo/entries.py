"""Puts a standard's entries into settings.json, and takes out those that it has dropped.

An entry is an `item` of the list at its `place`, or the `value` there. The answers file has a
record of each one that we added: the same `item`, or the `sha1` of the value and what it `was`.
`jinja/entries.jinja` does the same for plain Copier, and a test holds the two to one result.
"""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ccsetup.engine.system.jsondoc import Document

Keys = tuple[str, ...]

_NOTHING: Any = object()
# Tried on `key=JSON`. Copier's templates cannot call the finders that redact has.
_SECRET = re.compile(
    r"(?i)(secret|passw|credential|token(?!s))\w*\"?[=:]"
    r"|(key|auth|authorization|headers|cookie|dsn|_pat|_pwd|_pass)\"?[=:]"
    r"|://[^/\s]*@|bearer\s|(?=[a-z+]{0,40}\d)[a-z\d+]{16}"
)


@dataclass(frozen=True)
class Entry:
    place: Keys
    value: Any
    is_item: bool

    @staticmethod
    def of(fields: Mapping[str, Any]) -> "Entry":
        is_item = "item" in fields
        return Entry(tuple(fields["place"]), fields["item" if is_item else "value"], is_item)

    def is_in(self, document: Document) -> bool:
        found = document.get(*self.place)
        if self.is_item:
            return isinstance(found, list) and self.value in found
        return bool(found == self.value)

    def breach(self, document: Document) -> str:
        name = ".".join(self.place)
        if name in ("permissions.deny", "permissions.ask", "permissions.allow"):
            return f"settings.json lacks the {self.place[-1]} rule {self.value}"
        if self.is_item:
            return f"settings.json lacks {json.dumps(self.value, ensure_ascii=False)} in {name}"
        text = f"settings.json lacks the standard's value for {name}"
        if _holds_secret(document, self.place):
            return f"{text}; yours looks like a secret, so it stays until you remove it"
        return text


@dataclass(frozen=True)
class Record:
    place: Keys
    item: Any = _NOTHING
    sha1: Any = _NOTHING
    was: Any = _NOTHING

    @staticmethod
    def of(fields: Any) -> "Record":
        """Raises TypeError for what is no record."""
        record = Record(**fields)
        if not isinstance(fields["place"], list) or not record.place:
            raise TypeError
        json.dumps(record.fields)
        return replace(record, place=tuple(map(str, record.place)))

    @property
    def fields(self) -> dict[str, Any]:
        given = {key: value for key, value in vars(self).items() if value is not _NOTHING}
        return given | {"place": list(self.place)}

    def is_of(self, entry: Entry) -> bool:
        item = entry.value if entry.is_item else _NOTHING
        return (self.place, self.item) == (entry.place, item)


class Merge:
    """`had` keeps the text of each empty container that we fill, to be put back later."""

    def __init__(self, document: Document, had: dict[str, str]) -> None:
        self._document = document
        self._had = had

    def run(self, wanted: Sequence[Entry], before: Sequence[Record]) -> list[Record]:
        """The records that hold afterwards."""
        for record in reversed(before):
            if not any(map(record.is_of, wanted)):
                self._withdraw(record)
        after = []
        for entry in wanted:
            earlier = next((record for record in before if record.is_of(entry)), None)
            put = self._put_item if entry.is_item else self._put_value
            if made := put(entry, earlier):
                after.append(made)
        return after

    def _put_item(self, entry: Entry, earlier: Record | None) -> Record | None:
        if entry.is_in(self._document):
            return earlier
        self._open_tables(entry.place)
        self._open(entry.place, list)
        self._document.append(entry.place, entry.value)
        return Record(entry.place, item=entry.value)

    def _put_value(self, entry: Entry, earlier: Record | None) -> Record | None:
        document, place = self._document, entry.place
        if entry.is_in(document):
            return earlier and replace(earlier, sha1=_sha1(entry.value))
        is_ours = earlier and earlier.sha1 == _sha1(document.get(*place))
        if not is_ours and _holds_secret(document, place):
            return earlier
        record = earlier or Record(place)
        if not earlier and document.source(*place):
            record = Record(place, was=document.get(*place))
        self._open_tables(place)
        document.put(place, entry.value)
        return replace(record, sha1=_sha1(entry.value))

    def _open_tables(self, place: Keys) -> None:
        for length in range(1, len(place)):
            self._open(place[:length], dict)

    def _open(self, container: Keys, kind: type) -> None:
        self._document.expect(container, kind)
        source = self._document.source(*container)
        if source and not self._document.get(*container):
            self._had.setdefault(".".join(container), source)

    def _withdraw(self, record: Record) -> None:
        """A value that the team has changed since is theirs, and stays."""
        document, place = self._document, record.place
        found = document.get(*place)
        if isinstance(found, list) and record.item in found:
            document.remove(*place, found.index(record.item))
            self._close(place)
        elif record.sha1 != _sha1(found):
            return
        elif record.was is _NOTHING:
            document.remove(*place)
            self._close(place[:-1])
        else:
            document.put(place, record.was)

    def _close(self, container: Keys) -> None:
        """Leave emptied containers as they were before we filled them, which may be absent."""
        if not container or self._document.get(*container):
            return
        if source := self._had.pop(".".join(container), None):
            self._document.put_source(container, source)
        else:
            self._document.remove(*container)
            self._close(container[:-1])


def _sha1(value: object) -> str:
    text = json.dumps(value, sort_keys=True)
    return hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()


def _holds_secret(document: Document, place: Keys) -> bool:
    found = document.get(*place)
    if not found or isinstance(found, int | float):
        return False
    return bool(_SECRET.search(f"{place[-1]}={json.dumps(found)}"))
