"""Finds secrets by what they, or the text around them, look like. Time is linear in size."""

from __future__ import annotations

from runtime.assignments import assigned_secrets, is_stand_in, looks_random
from runtime.fast import Regex
from runtime.token_formats import TOKEN_FORMATS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    Span = tuple[int, int, str]  # A secret's start, end and kind.

_TOKENS = [
    (kind, prefix, pattern)
    for kind, prefixes, rest in TOKEN_FORMATS
    for pattern in [Regex(rest)]
    for prefix in prefixes.split()
]
_ESCAPE_BEFORE = Regex(r"(?:\\[nrt]|%[0-9A-F]{2})\Z")
_JWT = Regex(r"eyJ[\w-]{8,}(\.[\w-]{8,}\.[\w-]*(?:\.[\w-]+\.[\w-]+)?|\.\.[\w.-]{16,})?")
_KEY_MARKER = Regex(r"-----(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----")
_KEY_LINE = Regex(r"[A-Za-z0-9+/=]{40,}")
_SHORT_KEY_LINES = Regex(r"(?:(?:\s|\\{1,2}[nr]){1,40}[A-Za-z0-9+/=]{4,}(?=[\r\n\\]|\Z)){1,100}")
_KEY_LINE_GAP = 250  # Room for what grep, diff or a log puts before each line.
_URL_PASSWORD = Regex(r"""://[^\s/:"'<>]{0,100}:([^\s/"'<>]{1,200})@[\w\[$%{]""")
_AUTHORIZATION = Regex(r"(bearer|basic|: token)[ \t]{1,4}([a-z0-9._~+/-]{8,}={0,2})")
_CURL_USER = Regex(r"""curl [^\n]{0,200}?(?:-u|--user)[ =]["']?[^\s:"']{1,100}:([^\s"']{4,200})""")
_UNPREFIXED = (
    ("telegram-token", ":AA", Regex(r"(?<!\d)\d{8,10}:AA[\w-]{33}")),
    ("mailchimp-key", "-us", Regex(r"(?<![0-9a-f])[0-9a-f]{32}-us\d\d?\b")),
    ("azure-secret", "Q~", Regex(r"(?<![\w~.-])[\w~.]{3}\dQ~[\w~.-]{31,34}")),
    ("azure-signature", "sig=", Regex(r"(?<=[?&]sig=)[A-Za-z0-9%+/=]{40,}")),
)


def by_format(text: str) -> Iterator[Span]:
    """Secrets whose own shape gives them away."""
    yield from _provider_tokens(text)
    if "PRIVATE KEY" in text:
        yield from _private_keys(text)
    if "eyJ" in text:
        yield from ((*match.span(), "jwt") for match in _JWT.finditer(text) if match[1])


def by_context(text: str) -> Iterator[Span]:
    """Guesses, from the name or the syntax beside a value."""
    for hint, pattern in (("://", _URL_PASSWORD), ("curl ", _CURL_USER)):
        for match in pattern.finditer(text) if hint in text else ():
            if not is_stand_in(match[1]):
                yield (*match.span(1), "password")
    lower = text.encode("ascii", "replace").lower().decode()  # str.lower can change the length.
    yield from _authorizations(text, lower)
    yield from assigned_secrets(text, lower)


def _provider_tokens(text: str) -> Iterator[Span]:
    for kind, prefix, rest in _TOKENS:
        start = text.find(prefix)
        while start >= 0:
            end = start + len(prefix)
            match = rest.match(text, end)
            if match:
                end = match.end()
                inside_word = start > 0 and text[start - 1].isalnum() and text[start - 1].isascii()
                if not inside_word or _ESCAPE_BEFORE.search(text, max(0, start - 3), start):
                    yield start, end, kind
            start = text.find(prefix, end)
    for kind, hint, pattern in _UNPREFIXED:
        if hint in text:
            yield from ((*match.span(), kind) for match in pattern.finditer(text))


def _private_keys(text: str) -> Iterator[Span]:
    """Whole blocks, and blocks whose start or end was cut off. A marker alone is no secret."""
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


def _authorizations(text: str, lower: str) -> Iterator[Span]:
    for match in _AUTHORIZATION.finditer(lower):
        value = text[match.start(2) : match.end(2)]
        in_header = "authorization" in lower[max(0, match.start() - 24) : match.start()]
        if match[1] == "basic":
            if _is_user_and_password(value) or (in_header and looks_random(value)):
                yield (*match.span(2), "basic-credentials")
        elif in_header or (match[1] == "bearer" and len(value) >= 16):
            has_digit = any(char.isdigit() for char in value[:200])
            if (looks_random(value) or (in_header and has_digit)) and not is_stand_in(value[:8]):
                yield (*match.span(2), "bearer-token")


def _is_user_and_password(value: str) -> bool:
    import binascii

    try:
        decoded = binascii.a2b_base64(value).decode()
    except ValueError:
        return False
    return ":" in decoded and decoded.isprintable()
