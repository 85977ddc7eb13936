"""Recognises a secret after its file has lost it, by a keyed hash. No value is stored."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

from ccsetup.engine.secrets import secret_values, tags
from ccsetup.engine.secrets.value import Value

Print = dict[str, Any]  # A value's `hash` and `shape`, and once it is gone its `file` and `time`.

_HASH_BYTES = 16
_MOST_FORMER = 200
_KEEP_SECONDS = 30 * 24 * 3600
_RUN = re.compile(r"([A-Za-z0-9]+)|[^A-Za-z0-9]+")


def prints_of(values: Iterable[Value]) -> list[Print]:
    """For each secret: as it is, JSON-escaped and URL-encoded."""
    secrets = [value.text for value in values if not secret_values.is_ordinary(value)]
    spellings = {
        spelling
        for text in secrets
        for spelling in (text, json.dumps(text)[1:-1], quote(text, safe="", errors="replace"))
    }
    return [{"hash": tags.tag_of(each, _HASH_BYTES), "shape": _shape(each)} for each in spellings]


def _shape(text: str) -> str:
    """A pattern for where its letters and digits are, so that few places have to be hashed."""
    runs = _RUN.finditer(text)
    return "".join(f"[{'' if run[1] else '^'}A-Za-z0-9]{{{len(run[0])}}}" for run in runs)


def with_lost(former: list[Print], before: list[Print], now: list[Print], file: str) -> list[Print]:
    """`former`, with what the file held before and no longer holds."""
    lost = [{**each, "file": file, "time": time.time()} for each in before if each not in now]
    recent = [each for each in former if each["time"] > time.time() - _KEEP_SECONDS]
    return list({each["hash"]: each for each in recent + lost}.values())[-_MOST_FORMER:]


def occurrences(former: list[Print], text: str) -> Iterator[tuple[int, int, Value]]:
    by_hash = {each["hash"]: each for each in former}
    for shape in {each["shape"] for each in former}:
        for match in re.finditer(f"(?=({shape}))", text):
            if found := by_hash.get(tags.tag_of(match[1], _HASH_BYTES)):
                yield (*match.span(1), Value(match[1], True, found["file"]))
