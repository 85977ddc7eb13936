"""Drops the links from a code host's JSON, and outlines a document that is too long to show."""

from __future__ import annotations

import json
from itertools import islice

from ccsetup.engine.hooks.squeeze.outliers import Columns
from ccsetup.engine.system.fast import Regex

_API_LINK = Regex(r"https?://(?:api\.|avatars\d*\.|[^/]+/api/v\d)")
_LINK_FIELDS = ("_links", "avatar_url", "gravatar_id")
_ACCOUNT_FIELDS = ("login", "id", "type")
_HUNK_LINES = 12  # A review comment is about the last lines of its hunk.
_SPACE = Regex(r"\s*")
_LITTLE_MORE = 30  # Saying that this many characters are cut would save nothing.
_MOST_COMPARED = 5000
_COMPARED_DEPTH = 5


class _Detail:
    def __init__(self, items: int, keys: int, characters: int, depth: int) -> None:
        self.items = items
        self.keys = keys
        self.characters = characters
        self.depth = depth


_FULLEST_FIRST = (
    _Detail(items=100, keys=200, characters=400, depth=9),
    _Detail(items=20, keys=200, characters=400, depth=9),
    _Detail(items=8, keys=80, characters=200, depth=8),
    _Detail(items=4, keys=50, characters=120, depth=7),
    _Detail(items=2, keys=30, characters=80, depth=5),
    _Detail(items=1, keys=30, characters=60, depth=4),
    _Detail(items=1, keys=20, characters=40, depth=3),
    _Detail(items=1, keys=40, characters=40, depth=1),
    _Detail(items=1, keys=8, characters=30, depth=1),
)


def without_links(text: str) -> str:
    """`text` as it is, unless it is JSON and has such fields."""
    documents = _documents(text)
    cleaned = [_cleaned(document, is_nested=False) for document in documents]
    if cleaned == documents:
        return text
    return "\n".join(map(_compact, cleaned))


def outline(text: str, room: int) -> str | None:
    """None unless `text` is JSON. Several documents in a row are outlined as one list."""
    documents = _documents(text)
    if not documents:
        return None
    document = documents[0] if len(documents) == 1 else documents
    for detail in _FULLEST_FIRST:
        short = _compact(_pruned(document, detail, detail.depth))
        if len(short) <= room:
            return short
    return None


def _documents(text: str) -> list[object]:
    """Empty unless all of `text` is objects and lists, as pages of a reply are."""
    documents = []
    decoder = json.JSONDecoder()
    at = _after_space(text, 0)
    while text.startswith(("{", "["), at):
        try:
            document, end = decoder.raw_decode(text, at)
        except (ValueError, RecursionError):
            return []
        documents.append(document)
        at = _after_space(text, end)
    return documents if at == len(text) else []


def _after_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _cleaned(value: object, is_nested: bool) -> object:
    if isinstance(value, list):
        return [_cleaned(item, is_nested) for item in value]
    if not isinstance(value, dict):
        return value
    return _cleaned_record(value, is_nested)


def _cleaned_record(value: dict[str, object], is_nested: bool) -> dict[str, object]:
    if is_nested and "followers_url" in value:
        return {key: value[key] for key in _ACCOUNT_FIELDS if key in value}
    kept = {key: _cleaned(item, True) for key, item in value.items() if not _is_noise(key, item)}
    if isinstance(hunk := value.get("diff_hunk"), str):
        kept["diff_hunk"] = _end_of_hunk(hunk, _lines_commented_on(value))
    return kept


def _is_noise(key: str, value: object) -> bool:
    if key == "reactions" and isinstance(value, dict):
        return value.get("total_count") == 0
    return _is_link(key, value)


def _is_link(key: str, value: object) -> bool:
    """Links for programs to follow. A page's address, which people open, is not one."""
    if key in _LINK_FIELDS:
        return True
    is_named_so = key == "url" or key.endswith("_url")
    return is_named_so and isinstance(value, str) and bool(_API_LINK.match(value))


def _lines_commented_on(comment: dict[str, object]) -> int:
    first, last = comment.get("original_start_line"), comment.get("original_line")
    if isinstance(first, int) and isinstance(last, int):
        return max(last - first, 0)
    return 0


def _end_of_hunk(hunk: str, commented_on: int) -> str:
    header, *lines = hunk.split("\n")
    hidden = len(lines) - _HUNK_LINES - commented_on
    if hidden <= 1:
        return hunk
    return "\n".join([header, f"[... {hidden} lines hidden]", *lines[hidden:]])


def _pruned(value: object, detail: _Detail, depth: int) -> object:
    if isinstance(value, str) and len(value) > detail.characters + _LITTLE_MORE:
        return f"{value[: detail.characters]}... {len(value) - detail.characters:,} more characters"
    if isinstance(value, list):
        return _pruned_list(value, detail, depth)
    if isinstance(value, dict):
        kept = islice(value.items(), detail.keys if depth else 0)
        pruned = {key: _pruned(item, detail, depth - 1) for key, item in kept}
        if len(value) > len(pruned):
            pruned["..."] = f"{len(value) - len(pruned):,} more keys"
        return pruned
    return value


def _pruned_list(items: list[object], detail: _Detail, depth: int) -> list[object]:
    kept = _first_and_oddest(items, detail.items) if depth else []
    pruned = [_pruned(item, detail, depth - 1) for item in kept]
    if len(items) > len(kept):
        pruned.append(f"... {len(items) - len(kept):,} more of {len(items):,} items")
    return pruned


def _first_and_oddest(items: list[object], count: int) -> list[object]:
    if len(items) <= count:
        return items
    rows = [_leaves(item, "", _COMPARED_DEPTH) for item in items[:_MOST_COMPARED]]
    columns = Columns(rows)
    oddest = sorted(range(1, len(rows)), key=lambda at: -columns.oddity(rows[at]))
    return [items[at] for at in sorted([0, *oddest[: count - 1]])]


def _leaves(value: object, path: str, depth: int) -> dict[str, str]:
    """A record's plain values by their path. A list stands as its first item."""
    if isinstance(value, list):
        return _leaves(value[0], path, depth - 1) if value and depth else {}
    if not isinstance(value, dict):
        return {path: str(value)}
    leaves: dict[str, str] = {}
    if depth:
        for key, item in value.items():
            leaves.update(_leaves(item, f"{path}.{key}", depth - 1))
    return leaves
