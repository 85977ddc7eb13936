"""Credentials in HTTP: the Authorization header, cookie headers and cookie jars."""

from __future__ import annotations

import binascii

from ccsetup.engine.secrets.detectors.randomness import (
    has_digit,
    is_generated,
    is_made_up,
    is_stand_in,
    looks_random,
)
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.secrets.detectors.span import Span

# These are matched against lower-case text.
_SCHEME = Regex(r"(bearer|basic|: token)[ \t]{1,4}([a-z0-9._~+/|-]{8,}={0,2})")
_COOKIE_HEADER = Regex(r"""(?:cookies?["']?\]?[ ]?[:=,]|--cookie| -b)[ ]?\[?["']?([^\n]{1,8000})""")
_COOKIE = Regex(r"""(?:\A|; ?)([\w.%-]{1,100})=\\?"?([^\s;"'\\]{8,})""")
_JAR_LINE = Regex(r"\t(?:true|false)\t\d{1,12}\t(\S{1,100})\t(\S{8,})")
_SESSION_NAME = Regex(r"sess|sid|auth|token|jwt|remember|login")
_ANALYTICS_NAME = Regex(r"_ga|_gid|_gcl|_fb|_hj|__utm|expires|path|domain")


def find(text: str, lower: str) -> Iterator[Span]:
    yield from _authorizations(text, lower)
    for name, start, end in _cookies(lower):
        if _is_secret_cookie(name, text[start:end]):
            yield start, end, "cookie"


def _authorizations(text: str, lower: str) -> Iterator[Span]:
    for match in _SCHEME.finditer(lower):
        value = text[match.start(2) : match.end(2)]
        in_header = "authorization" in lower[max(0, match.start() - 24) : match.start()]
        if match[1] == "basic":
            if _is_user_and_password(value) or (in_header and looks_random(value)):
                yield (*match.span(2), "basic-credentials")
        elif _is_token(value, match[1], in_header):
            yield (*match.span(2), "bearer-token")


def _is_token(value: str, scheme: str, in_header: bool) -> bool:
    if is_stand_in(value) or is_made_up(value):
        return False
    if in_header:
        return has_digit(value) or looks_random(value)
    return scheme == "bearer" and len(value) >= 16 and looks_random(value)


def _is_user_and_password(value: str) -> bool:
    try:
        decoded = binascii.a2b_base64(value).decode()
    except ValueError:
        return False
    return ":" in decoded and decoded.isprintable()


def _cookies(lower: str) -> Iterator[tuple[str, int, int]]:
    """Each cookie's name, and where its value is."""
    for header in _COOKIE_HEADER.finditer(lower):
        offset = header.start(1)
        for cookie in _COOKIE.finditer(header[1]):
            yield cookie[1], offset + cookie.start(2), offset + cookie.end(2)
    for line in _JAR_LINE.finditer(lower):
        yield (line[1], *line.span(2))


def _is_secret_cookie(name: str, value: str) -> bool:
    if _ANALYTICS_NAME.match(name) or is_stand_in(value):
        return False
    if _SESSION_NAME.search(name):
        return has_digit(value) or looks_random(value)
    return len(value) >= 16 and is_generated(value)
