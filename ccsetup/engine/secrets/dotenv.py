"""Reads a .env file as people write it. Nothing in it is run or expanded."""

from __future__ import annotations

import os

from ccsetup.engine.system.fast import Regex, read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_ENV_FILE = Regex(r"\.env(?:rc)?(?:[._-]|\Z)|.+\.env\Z")
_MOST_BYTES = 250_000
_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_DECLARATION = r"(?:(?:export|readonly|declare|typeset)(?: -\w+)?[ \t]+)?"
_ASSIGNMENT = Regex(
    rf"(?m)^[ \t]*{_DECLARATION}(?P<name>[\w.-]+)[ \t]*(?:=|:[ \t])"
    r"""(?:[ \t]*(?:"(?P<double>(?:\\[\s\S]|[^"\\])*)"|'(?P<single>[^']*)'|`(?P<back>[^`]*)`)"""
    r"|(?P<bare>.*))"
)
_COMMENT = Regex(r"[ \t]#.*")
_COMMENTED_OUT = Regex(rf"(?m)^[ \t]*#[# \t]*({_DECLARATION}\w+=.*)")
_ESCAPE = Regex(r"""\\([nrt"\\$])""")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}


def read(path: str) -> Iterator[tuple[str, str]]:
    """Each name and value. Nothing for what cannot be read, or for a pipe, which could hang."""
    try:
        data = read_bytes(path, _MOST_BYTES)
    except OSError:
        return
    # Windows PowerShell writes UTF-16.
    text = data.decode("utf-16" if data[:2] in _UTF_16_MARKS else "utf-8", "replace")
    yield from parse(text)
    # A key that is switched off still works. Each line is read alone, as its quote may not close.
    for line in _COMMENTED_OUT.finditer(text.removeprefix("\ufeff")):
        yield from parse(line[1])


def stamp_of(path: str) -> str:
    """It changes when the file does, and is empty once that is gone."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def parse(text: str) -> Iterator[tuple[str, str]]:
    for match in _ASSIGNMENT.finditer(text.removeprefix("\ufeff").replace("\r\n", "\n")):
        value = match[match.lastgroup or "bare"]
        if match.lastgroup == "bare":
            value = _COMMENT.sub("", value).strip()
        elif match.lastgroup == "double":
            value = _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), value)
        yield match["name"], value


def is_env_file(name: str) -> bool:
    return ".env" in name and bool(_ENV_FILE.match(name))
