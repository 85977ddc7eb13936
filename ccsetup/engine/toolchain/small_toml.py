"""Reads as much TOML as people write in a tool's configuration. Every scalar stays text.

Python 3.9 has no reader, and before 3.15 `tomllib` refuses the multi-line tables that prek writes.
"""

from __future__ import annotations

from ccsetup.engine.system.fast import Regex, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TOKEN = Regex(
    r"(?s)#[^\n]*|'''.*?'{3,5}|'[^'\n]*'"
    r'|"""(?:[^\\]|\\.)*?"{3,5}|"(?:[^"\\\n]|\\.)*"'
    r"|[\[\]{}=]|[^\s\[\]{}=,#'\"]+"
)
_ESCAPE = Regex(r"\\(?:u[0-9a-fA-F]{4}|\S)|\\\s+")


def parse(text: str) -> dict[str, Any]:
    """Raises ValueError for some of what is not TOML."""
    found = [token[0] for token in _TOKEN.finditer(text.replace("\r\n", "\n"))]
    tokens = [token for token in reversed(found) if not token.startswith("#")]  # The next is last.
    document: dict[str, Any] = {}
    table = document
    try:
        while tokens:
            if tokens[-1] == "[":
                table = _read_header(tokens, document)
            else:
                _read_pair(tokens, table)
    except (LookupError, AttributeError, TypeError) as error:
        raise ValueError("a bracket that is not closed, or a key that is used twice") from error
    return document


def _read_header(tokens: list[str], document: dict[str, Any]) -> dict[str, Any]:
    """The table that `[a.b]` or `[[a.b]]` opens."""
    tokens.pop()
    if tokens[-1] != "[":
        return _table_at(_read_key(tokens, "]"), document)
    tokens.pop()
    path = _read_key(tokens, "]")
    tokens.pop()
    _table_at(path[:-1], document).setdefault(path[-1], []).append({})
    return _table_at(path, document)


def _table_at(path: list[str], table: dict[str, Any]) -> dict[str, Any]:
    for key in path:
        inner = table.setdefault(key, {})
        table = inner[-1] if isinstance(inner, list) else inner
    return table


def _read_key(tokens: list[str], end: str) -> list[str]:
    path = []
    while (token := tokens.pop()) != end:
        path += [_scalar(token)] if token[0] in "'\"" else token.strip(".").split(".")
    return list(filter(None, path))


def _read_pair(tokens: list[str], table: dict[str, Any]) -> None:
    path = _read_key(tokens, "=")
    _table_at(path[:-1], table)[path[-1]] = _read_value(tokens)


def _read_value(tokens: list[str]) -> Any:
    token = tokens.pop()
    if token == "[":
        items = []
        while tokens[-1] != "]":
            items.append(_read_value(tokens))
        tokens.pop()
        return items
    if token == "{":
        table: dict[str, Any] = {}
        while tokens[-1] != "}":
            _read_pair(tokens, table)
        tokens.pop()
        return table
    return _scalar(token)


def _scalar(token: str) -> str:
    quote = token[0]
    if quote not in "'\"":
        return token
    text = token[3:-3].removeprefix("\n") if token.startswith(quote * 3) else token[1:-1]
    if quote == "'":
        return text
    return _ESCAPE.sub(lambda found: "" if found[0][1].isspace() else loads(f'"{found[0]}"'), text)
