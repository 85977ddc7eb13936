"""Reads the fields of a JSON object by their type, and names the line of a wrong one."""

from collections.abc import Callable
from typing import Any, TypeVar

from ccsetup.base.errors import UserError
from ccsetup.base.jsondoc import Document, Place

_Value = TypeVar("_Value")
_TYPE_NAMES = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


class Entry:
    """One object of a document. `fill_in` is applied to each value that is read."""

    def __init__(self, document: Document, place: Place, fill_in: Callable[[Any], Any]) -> None:
        self._document = document
        self._place = place
        self._fill_in = fill_in
        self.fields = document.get(*place)

    def fault(self, message: str, *keys: str | int) -> UserError:
        line = self._document.line(*self._place, *keys)
        return UserError(f"{self._document.path}, line {line}: {message}.")

    def require(self, what: str, *keys: str) -> None:
        for key in keys:
            if self.fields.get(key) is None:
                raise self.fault(f"{what} needs `{key}`")

    def get(self, key: str, default: _Value) -> _Value:
        """The value must have the type of `default`."""
        value = self.fields.get(key)
        if value is None:
            return default
        if type(value) is not type(default):
            raise self.fault(f"`{key}` must be {_TYPE_NAMES[type(default)]}", key)
        filled: _Value = self._fill_in(value)
        return filled

    def table(self, key: str) -> dict[str, Any]:
        return self.get(key, {})

    def items(self, key: str) -> list[Any]:
        return self.get(key, [])

    def texts(self, key: str) -> dict[str, str]:
        table = self.table(key)
        for name, value in table.items():
            if not isinstance(value, str):
                raise self.fault(f"`{key}` must give a text for `{name}`", key, name)
        return table

    def entry(self, key: str) -> "Entry | None":
        if not self.table(key):
            return None
        return Entry(self._document, (*self._place, key), self._fill_in)

    def entries(self, key: str) -> list["Entry"]:
        found = []
        for at, item in enumerate(self.items(key)):
            if not isinstance(item, dict):
                raise self.fault(f"each of `{key}` must be an object", key, at)
            found.append(Entry(self._document, (*self._place, key, at), self._fill_in))
        return found
