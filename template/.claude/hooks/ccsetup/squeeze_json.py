"""Shortens a JSON document to an outline that keeps its structure."""

from __future__ import annotations

import json
from itertools import islice
from typing import Any

# From the fullest to the barest: list items, object keys, characters of a string, depth.
_DETAIL = (
    (20, 200, 400, 9),
    (8, 80, 200, 8),
    (3, 50, 120, 6),
    (2, 30, 80, 5),
    (1, 30, 60, 4),
    (1, 20, 40, 3),
    (1, 40, 40, 1),
    (1, 8, 30, 1),
)


def outline(text: str, room: int) -> str | None:
    """None unless `text` is one JSON object or list."""
    if not text.lstrip().startswith(("{", "[")):
        return None
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        return None
    for detail in _DETAIL:
        pruned = _pruned(document, *detail)
        for indent in (1, None):
            if len(short := json.dumps(pruned, indent=indent, ensure_ascii=False)) <= room:
                return short
    return None


def _pruned(value: Any, items: int, keys: int, width: int, depth: int) -> Any:
    def inner(item: Any) -> Any:
        return _pruned(item, items, keys, width, depth - 1)

    if isinstance(value, str) and len(value) > width + 30:
        return f"{value[:width]}... {len(value) - width:,} more characters"
    if isinstance(value, list) and value:
        kept = items if depth else 0
        rest = [f"... {len(value) - kept:,} more of {len(value):,} items"] * (len(value) > kept)
        return [*map(inner, value[:kept]), *rest]
    if isinstance(value, dict) and value:
        kept = keys if depth else 0
        pruned = {key: inner(item) for key, item in islice(value.items(), kept)}
        if len(value) > kept:
            pruned["..."] = f"{len(value) - kept:,} more keys"
        return pruned
    return value
