"""Reads as much YAML as people write in a tool's configuration. Every scalar stays text."""

from __future__ import annotations

from ccsetup.engine.system.fast import Regex, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_QUOTED = r"""'(?:[^']|'')*'|"(?:[^"\\]|\\.)*\""""
_KEY = Regex(rf"""({_QUOTED}|[^\s'"\[{{#][^#]*?)[ \t]*:(?:[ \t]+|$)""")
_ITEM = Regex(r"-(?:[ \t]+|$)")
_ANCHOR = Regex(r"&(\S+)[ \t]*")
_COMMENT = Regex(r"(?m)(?:^|[ \t]+)#.*")
_LINE_BREAK = Regex(r"\s*\n\s*")
_PLAIN_WORD = r"(?:[^\s,\[\]{}:]|:(?=\S))+"
_FLOW_TOKEN = Regex(rf"(?s)#[^\n]*|{_QUOTED}|[\[\]{{}}:]|{_PLAIN_WORD}(?: +(?!#){_PLAIN_WORD})*")
_CLOSERS = {"[": "]", "{": "}"}
_MERGE = "<<"
_END = -1  # The indentation that the end of the text has.


def parse(text: str) -> Any:
    """Lists, dictionaries and text. Raises ValueError for some of what is not YAML."""
    try:
        return _Reader(text).node(_END)
    except LookupError as error:
        raise ValueError("an unknown alias, or a bracket that is not closed") from error


class _Reader:
    def __init__(self, text: str) -> None:
        lines = [line.rstrip() for line in text.split("\n")]
        self._lines = [line for line in reversed(lines) if line != "---"]  # The next is the last.
        self._anchors: dict[str, Any] = {}

    def node(self, parent: int) -> Any:
        """What starts on the next line, if that is indented further than `parent`."""
        indent = self._next_indent()
        if indent <= parent:
            return ""
        if _ITEM.match(self._lines[-1], indent):
            return self._sequence(indent)
        if _KEY.match(self._lines[-1], indent):
            return self._mapping(indent)
        return self._value(self._lines.pop().lstrip(), parent)

    def _next_indent(self) -> int:
        while self._lines and self._lines[-1].lstrip()[:1] in ("", "#"):
            self._lines.pop()
        return _indent(self._lines[-1]) if self._lines else _END

    def _sequence(self, indent: int) -> list[Any]:
        items = []
        while self._next_indent() == indent and (dash := _ITEM.match(self._lines[-1], indent)):
            self._lines[-1] = " " * dash.end() + self._lines[-1][dash.end() :]
            items.append(self.node(indent))
        return items

    def _mapping(self, indent: int) -> dict[str, Any]:
        entries = {}
        while self._next_indent() == indent and (key := _KEY.match(self._lines[-1], indent)):
            entries[_scalar(key[1])] = self._value(self._lines.pop()[key.end() :], indent, True)
        merged = entries.pop(_MERGE, None)
        return {**merged, **entries} if isinstance(merged, dict) else entries

    def _value(self, start: str, parent: int, has_key: bool = False) -> Any:
        """`start` is the part of it that is on the line just read."""
        if anchor := _ANCHOR.match(start):
            self._anchors[anchor[1]] = self._value(start[anchor.end() :], parent, has_key)
            return self._anchors[anchor[1]]
        if start[:1] in ("", "#"):
            if has_key and self._next_indent() == parent and _ITEM.match(self._lines[-1], parent):
                return self._sequence(parent)  # A list need not be indented below its key.
            return self.node(parent)
        if start[0] in "|>":
            return _block(start, self._continuation(parent))
        return self._inline("\n".join([start, *self._continuation(parent)]))

    def _continuation(self, parent: int) -> list[str]:
        lines = []
        while self._lines:
            line = self._lines[-1]
            if line and _indent(line) <= parent and line.lstrip()[0] not in "]}":
                break
            lines.append(self._lines.pop())
        return lines

    def _inline(self, text: str) -> Any:
        if text[0] not in "[{'\"*":
            return _scalar(_COMMENT.sub("", text).strip())
        tokens = [token[0] for token in _FLOW_TOKEN.finditer(text)]
        return self._flow([token for token in reversed(tokens) if not token.startswith("#")])

    def _flow(self, tokens: list[str]) -> Any:
        token = tokens.pop()
        if token.startswith("*"):
            return self._anchors[token[1:]]
        if token not in _CLOSERS:
            return _scalar(token)
        items = []
        while tokens[-1] != _CLOSERS[token]:
            items.append(self._flow(tokens))
        tokens.pop()
        if token == "[":
            return items
        return dict(zip(map(str, items[::3]), items[2::3]))  # A key, a colon and a value.


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _block(header: str, lines: list[str]) -> str:
    margin = next((_indent(line) for line in lines if line), 0)
    inside = [line[margin:] for line in lines if not line[:margin].strip()]
    separator = "\n" if header.startswith("|") else " "
    text = separator.join(inside).rstrip()
    return text if header[1:2] == "-" else f"{text}\n"


def _scalar(text: str) -> str:
    text = _LINE_BREAK.sub(" ", text)
    if text.startswith("'"):
        return text[1:-1].replace("''", "'")
    if text.startswith('"'):
        return str(loads(text))
    return text
