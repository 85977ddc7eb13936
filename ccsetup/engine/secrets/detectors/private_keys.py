"""Private keys: whole blocks, and blocks whose start or end was cut off."""

from __future__ import annotations

from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.secrets.detectors.span import Span

_PUTTY = Regex(r"Private-Lines: \d{1,3}\s{1,4}")
_KEY_MARKER = Regex(r"-----(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----")
_KEY_LINE = Regex(r"[A-Za-z0-9+/=]{40,}")
_SHORT_KEY_LINES = Regex(r"(?:(?:\s|\\{1,2}[nr]){1,40}[A-Za-z0-9+/=]{4,}(?=[\r\n\\]|\Z)){1,100}")
_KEY_LINE_GAP = 250  # Room for what grep, diff or a log puts before each line.


def find(text: str) -> Iterator[Span]:
    yield from _blocks(text)
    for header in _PUTTY.finditer(text):
        if lines := _KEY_LINE.match(text, header.end()):
            rest = _SHORT_KEY_LINES.match(text, lines.end()) or lines
            yield header.end(), rest.end(), "private-key"


def _blocks(text: str) -> Iterator[Span]:
    """A marker alone is no secret."""
    done = 0
    while marker := _KEY_MARKER.search(text, done):
        start, end = marker.span()
        if marker[1] == "BEGIN":
            end = _end_of_key(text, end)
        else:
            earlier = text[max(done, start - 16_000) : start]
            start -= _end_of_key_lines(earlier[::-1], 0)
        if (start, end) != marker.span():
            yield start, end, "private-key"
        done = end


def _end_of_key(text: str, body: int) -> int:
    end = _end_of_key_lines(text, body)
    if short := _SHORT_KEY_LINES.match(text, end):
        end = short.end()
    closing = _KEY_MARKER.search(text, end, end + _KEY_LINE_GAP)
    if end - body < 16:
        return body
    return closing.end() if closing and closing[1] == "END" else end


def _end_of_key_lines(text: str, at: int) -> int:
    while line := _KEY_LINE.search(text, at, at + _KEY_LINE_GAP + 40):
        if _KEY_MARKER.search(text, at, line.start()):
            break
        at = (_KEY_LINE.match(text, line.start()) or line).end()
    return at
