"""Edits a JSON document in place: whatever is not changed keeps its bytes."""

from __future__ import annotations

import codecs
import json
import re
from pathlib import Path
from typing import Any, NamedTuple, Union

from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.text import utf8_text

Place = tuple[Union[str, int], ...]

_SPACE = re.compile(r"[ \t\r\n]*")
_NOT_A_NUMBER = re.compile(r'"(?:[^"\\]|\\.)*"|(NaN|-?Infinity)')
_DECODER = json.JSONDecoder()


class InvalidJson(UserError):
    def __init__(self, path: Path | str, error: json.JSONDecodeError) -> None:
        self.line = error.lineno
        self.cause = f"line {error.lineno}, column {error.colno}: {_cause(error)}"
        super().__init__(
            f"{path} is not valid JSON at {self.cause}. Correct it and run this again."
        )


def _cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if rest.startswith(("//", "/*", "#")):
        return "JSON has no comments"
    if rest.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        return "a merge left a conflict marker"
    if before.endswith(",") and rest.startswith(("}", "]")):
        return "a trailing comma comes before this"
    if rest.startswith(("\u201c", "\u201d", "'")):
        return "JSON takes straight double quotes"
    if rest[:1].isspace() and not rest[0].isascii():
        return "this is a non-breaking space"
    message = error.msg.removesuffix(" at")
    first_word = message.partition(" ")[0]
    if first_word.isupper():
        return message
    return first_word.lower() + message.removeprefix(first_word)


def _container_of(key: str | int, value: Any) -> Any:
    return [value] if isinstance(key, int) else {key: value}


class _Item(NamedTuple):
    key: str | int
    start: int  # Of its key, if it has one.
    value: int
    end: int


def line_in(path: str, place: Place) -> int:
    """Where a value stands in a file, or 1 if that cannot be told."""
    try:
        return Document(Path(path).read_bytes(), path).line(*place)
    except (UserError, OSError, KeyError):
        return 1


class Document:
    """A file that holds one JSON object. An empty or missing one counts as `{}`."""

    def __init__(self, data: bytes | None, path: Path | str) -> None:
        self.path = path
        self._mark = codecs.BOM_UTF8 if data and data.startswith(codecs.BOM_UTF8) else b""
        text = utf8_text(data or b"", path)
        self.text = text if text.strip() else "{}\n"
        try:
            value = json.loads(self.text, parse_constant=self._refuse_constant)
        except json.JSONDecodeError as error:
            raise InvalidJson(path, error) from None
        except (RecursionError, ValueError):
            raise UserError(f"{path} is nested too deeply, or has too long a number.") from None
        if not isinstance(value, dict):
            raise UserError(f"{path}, line 1, column 1: the file must hold a JSON object, in {{}}.")

    def _refuse_constant(self, word: str) -> None:
        at = next(match.start() for match in _NOT_A_NUMBER.finditer(self.text) if match[1])
        raise json.JSONDecodeError(f"JSON has no {word}", self.text, at)

    @property
    def data(self) -> bytes:
        return self._mark + self.text.encode(errors="backslashreplace")

    def get(self, *place: str | int) -> Any:
        """None where there is nothing."""
        item = self._find(place)
        return item and _DECODER.raw_decode(self.text, item.value)[0]

    def source(self, *place: str | int) -> str | None:
        item = self._find(place)
        return item and self.text[item.value : item.end]

    def line(self, *place: str | int) -> int:
        return self.text.count("\n", 0, self._at(place).start) + 1

    def keys(self, *place: str | int) -> list[str | int]:
        """A container's keys as written, repeats included."""
        return [item.key for item in self._items(self._at(place).value)]

    def expect(self, place: Place, kind: type) -> None:
        """Refuse a value that could be filled only by overwriting it."""
        if not isinstance(self.get(*place), (kind, type(None))):
            start = self._at(place).value
            column = start - self.text.rfind("\n", 0, start)
            name, wanted = ".".join(map(str, place)), "a list" if kind is list else "an object"
            where = f"{self.path}, line {self.line(*place)}, column {column}"
            raise UserError(f"{where}: `{name}` must be {wanted}.")

    def put(self, place: Place, value: Any) -> None:
        """Replace or add a value, and make the containers that lead to it."""
        if item := self._find(place):
            self._splice(item.value, item.end, self._dumps(value, self._indent(item.start)))
            return
        parent, key = place[:-1], place[-1]
        if self.get(*parent) is None:
            self.put(parent, _container_of(key, value))
        else:
            self._add(self._at(parent), key, value)

    def append(self, place: Place, value: Any) -> None:
        self.put((*place, len(self.get(*place) or [])), value)

    def put_source(self, place: Place, source: str) -> None:
        item = self._at(place)
        self._splice(item.value, item.end, source)

    def remove(self, *place: str | int) -> None:
        """The exact inverse of adding to a container that was not empty."""
        parent, item = self._at(place[:-1]), self._at(place)
        items = self._items(parent.value)
        at = items.index(item)
        if at:
            self._splice(items[at - 1].end, item.end, "")
        elif len(items) > 1:
            self._splice(item.start, items[1].start, "")
        else:
            self._splice(parent.value + 1, parent.end - 1, "")

    def _add(self, parent: _Item, key: str | int, value: Any) -> None:
        items = self._items(parent.value)
        if not items:
            filled = self._dumps(_container_of(key, value), self._indent(parent.start))
            self._splice(parent.value, parent.end, filled)
            return
        last = items[-1]
        is_multiline = "\n" in self.text[parent.value : items[0].start]
        if is_multiline:
            indent = self._indent(last.start)
            gap = self._newline + indent
        else:
            indent = None
            gap = " "
        entry = self._dumps(value, indent)
        if isinstance(key, str):
            entry = f"{json.dumps(key, ensure_ascii=False)}: {entry}"
        self._splice(last.end, last.end, f",{gap}{entry}")

    def _dumps(self, value: Any, indent: str | None) -> str:
        on_one_line = "\n" not in self.text.strip() and ":" in self.text
        if indent is None or on_one_line:
            return json.dumps(value, ensure_ascii=False)
        step = re.search(r'\n([ \t]+)"', self.text)
        text = json.dumps(value, ensure_ascii=False, indent=step[1] if step else "  ")
        return text.replace("\n", self._newline + indent)

    @property
    def _newline(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    def _indent(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]

    def _at(self, place: Place) -> _Item:
        item = self._find(place)
        if item is None:
            raise KeyError(place)
        return item

    def _find(self, place: Place) -> _Item | None:
        start = self._skip(0)
        item = _Item("", start, start, len(self.text.rstrip()))
        for key in place:
            # Of a repeated key, the last one counts.
            children = {each.key: each for each in self._items(item.value)}
            if key not in children:
                return None
            item = children[key]
        return item

    def _items(self, start: int) -> list[_Item]:
        text = self.text
        items: list[_Item] = []
        at = self._skip(start + 1)
        while text[start] in "{[" and text[at] not in "}]":
            key, value = len(items), at
            if text[start] == "{":
                key, end = _DECODER.raw_decode(text, at)
                value = self._skip(self._skip(end) + 1)
            end = _DECODER.raw_decode(text, value)[1]
            items.append(_Item(key, at, value, end))
            at = self._skip(end)
            if text[at] == ",":
                at = self._skip(at + 1)
        return items

    def _skip(self, at: int) -> int:
        match = _SPACE.match(self.text, at)
        return match.end() if match else at
