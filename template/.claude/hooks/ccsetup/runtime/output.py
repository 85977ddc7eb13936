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


def text_of(response: Any) -> str:
    if isinstance(response, list):
        return "\n".join(filter(None, map(text_of, response)))
    if isinstance(response, dict):
        return next((text_of(response[key]) for key in _TEXT_FIELDS if key in response), "")
    return response if isinstance(response, str) else ""


def with_text(response: Any, text: str) -> Any:
    """`response` in the same shape, with `text` as all that it says."""
    if isinstance(response, str):
        return text
    if isinstance(response, list):
        return [{"type": "text", "text": text}, *(item for item in response if not text_of(item))]
    for key in _TEXT_FIELDS:
        if isinstance(response, dict) and key in response:
            kept = {name: item for name, item in response.items() if name not in _PERSISTED_FIELDS}
            return {**kept, key: with_text(response[key], text)}
    raise ValueError("this tool's output has no text to replace")


def map_text(value: Any, change: Callable[[str], str]) -> Any:
    """`value` in the same shape, with `change` applied to every text field."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [map_text(item, change) for item in value]
    if isinstance(value, dict):
        binary = ("data",) if value.get("type") in ("image", "audio", "base64") else ()
        kept = [key for key in (*_STRUCTURAL_FIELDS, *binary) if isinstance(value.get(key), str)]
        return {key: item if key in kept else map_text(item, change) for key, item in value.items()}
    return value


def withheld(response: Any, notice: str) -> Any:
    try:
        return with_text(map_text(response, lambda _: ""), notice)
    except ValueError:
        return map_text(response, lambda _: notice)
