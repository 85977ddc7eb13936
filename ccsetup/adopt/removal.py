"""Takes a handler out of a settings file, and remembers the bytes so that they can go back."""

import hashlib
import json
from dataclasses import dataclass

from ccsetup.engine.config.wiring import Handler, handlers
from ccsetup.engine.system.jsondoc import Document

_SEAL_LENGTH = 16


@dataclass(frozen=True)
class Cut:
    """It fits only the text that it left, and only while the description is as it was."""

    text: str
    at: int
    seal: str

    def undone(self, left: str, values: object) -> str | None:
        whole = left[: self.at] + self.text + left[self.at :]
        return whole if _seal(whole, values) == self.seal else None


def text_of(document: Document) -> str:
    """With nothing in it, the file is as good as gone: `uninstall` deletes such a one."""
    return document.data.decode() if document.get() else ""


def cut(document: Document, handler: Handler, values: object) -> Cut:
    """Remove `handler`, which `values` describe from now on."""
    whole = text_of(document)
    remove(document, handler)
    left = text_of(document)
    at = _start_of_cut(whole, left)
    return Cut(whole[at : at + len(whole) - len(left)], at, _seal(whole, values))


def _start_of_cut(whole: str, left: str) -> int:
    """The earliest of the places that give the same result, where the entry reads best."""
    length = len(whole) - len(left)
    at = len(left)
    while at and left[at - 1] == whole[at - 1 + length]:
        at -= 1
    return at


def remove(document: Document, handler: Handler) -> None:
    """The containers that it leaves empty go too. It may have moved since it was read."""
    place = next(each.place for each in handlers(document.get()) if _is_same(each, handler))
    for entry in (place, place[:-2], place[:-3]):
        if len(document.get(*entry[:-1])) > 1:
            document.remove(*entry)
            return
    document.remove("hooks")


def _is_same(one: Handler, other: Handler) -> bool:
    return (one.event, one.matcher, one.fields) == (other.event, other.matcher, other.fields)


def _seal(text: str, values: object) -> str:
    sealed = json.dumps([text, values], sort_keys=True)
    return hashlib.sha256(sealed.encode()).hexdigest()[:_SEAL_LENGTH]
