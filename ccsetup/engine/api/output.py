"""The shapes of tool output. Claude Code ignores a replacement that has another shape."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Where Bash, Read, Grep, WebFetch and MCP tools keep their text, the likeliest first.
_TEXT_FIELDS = ("stdout", "file", "content", "result", "text")
# Fields that Claude Code validates or decodes.
_STRUCTURAL_FIELDS = ("type", "mode", "base64", "mimeType", "media_type", "persistedOutputPath")
# While these are present, Claude gets a preview and a path in place of the text.
_PERSISTED_FIELDS = ("persistedOutputPath", "persistedOutputSize")
# Blocks whose `data` is not text.
_BINARY_TYPES = ("image", "audio", "base64")


def text_of(response: Any) -> str:
    if isinstance(response, str):
        return response
    if isinstance(response, list):
        return "\n".join(filter(None, map(text_of, response)))
    if field := _text_field(response):
        return text_of(response[field])
    return ""


def with_text(response: Any, text: str) -> Any:
    """`response` in the same shape, with `text` as all that it says."""
    if isinstance(response, str):
        return text
    if isinstance(response, list):
        wordless = [item for item in response if not text_of(item)]
        return [{"type": "text", "text": text}, *wordless]
    field = _text_field(response)
    if field is None:
        raise ValueError("this tool's output has no text to replace")
    changed = {name: item for name, item in response.items() if name not in _PERSISTED_FIELDS}
    changed[field] = with_text(response[field], text)
    return changed


def _text_field(response: Any) -> str | None:
    if isinstance(response, dict):
        for field in _TEXT_FIELDS:
            if field in response:
                return field
    return None


def map_text(value: Any, change: Callable[[str], str]) -> Any:
    """`value` in the same shape, with `change` applied to every text field."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [map_text(item, change) for item in value]
    if isinstance(value, dict):
        changed = dict(value)
        for field, item in value.items():
            if not _is_structural(field, value):
                changed[field] = map_text(item, change)
        return changed
    return value


def _is_structural(field: str, block: dict[str, Any]) -> bool:
    if not isinstance(block[field], str):
        return False
    if field == "blob":
        return "uri" in block  # An MCP resource.
    if field == "data":
        return block.get("type") in _BINARY_TYPES
    return field in _STRUCTURAL_FIELDS


def is_deeper_than(value: Any, depth: int) -> bool:
    level = [value]
    for _ in range(depth):
        inner: list[Any] = []
        for each in level:
            inner += each.values() if isinstance(each, dict) else each
        level = [each for each in inner if isinstance(each, (dict, list))]
        if not level:
            return False
    return True


def withheld(response: Any, notice: str) -> Any:
    try:
        return with_text(map_text(response, lambda _: ""), notice)
    except ValueError:
        return map_text(response, lambda _: notice)
