"""Tokens in a provider's format, and keys that were encoded as base64."""

from __future__ import annotations

from ccsetup.engine.secrets.detectors.randomness import is_filler
from ccsetup.engine.secrets.detectors.token_formats import TOKEN_FORMATS, UNPREFIXED_FORMATS
from ccsetup.engine.system.fast import Regex
from ccsetup.engine.system.terminal import pages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.secrets.detectors.span import Span

_SHORTEST_TOKEN = 18
_SHORTEST_BASE64 = 60
_ESCAPE_BEFORE = Regex(r"(?:\\[nrt]|%[0-9A-F]{2})\Z")
# Providers lengthen their tokens, and half a token is still a leak.
_TAIL = Regex(r"(?:[A-Za-z0-9_+~-]|[./](?=[a-z]{0,12}[A-Z0-9][\w+-]{5}))*")
_JWT = Regex(r"eyJ[\w-]{8,}(\.[\w-]{8,}\.[\w-]*(?:\.[\w-]+\.[\w-]+)?|\.\.[\w.-]{16,})?")
_BASE64 = Regex(r"[A-Za-z0-9+/]{60,}(?:\r?\n[ \t]{0,40}[A-Za-z0-9+/]{4,}(?=[=\r\n]|\Z))*={0,2}")
_DECODED_KEY = Regex(
    r"PRIVATE KEY(?: BLOCK)?-----[\s\S]{20}|\Aopenssh-key-v1\x00"
    r"""|"kty"[^{}]{0,2000}"[dk]"\s{0,4}:|"[dk]"\s{0,4}:[^{}]{0,2000}"kty"|\APuTTY-User-Key"""
    # In DER, a private key is a sequence that starts with a version, and then has more.
    r"|\A\x30(?:\x82[\s\S]{2}|\x81[\s\S]|[\x2e-\x7f])\x02\x01(?:\x00[\x02\x30]|\x01\x04)"
)


def find(text: str) -> Iterator[Span]:
    long_words = _long_words(text, _SHORTEST_TOKEN)
    yield from _of_providers(text, long_words)
    if _BASE64.search(_long_words(long_words, _SHORTEST_BASE64)):
        yield from _encoded_secrets(text)


def _long_words(text: str, shortest: int) -> str:
    """Much less to search than `text`. What it lacks is not looked for there."""
    words = {word for page in pages(text) for word in page.split() if len(word) >= shortest}
    return "\n".join(words)


def _of_providers(text: str, long_words: str) -> Iterator[Span]:
    for start, end, kind in _in_formats(text, long_words):
        if not is_filler(text[start:end]):
            yield start, end, kind


def _in_formats(text: str, long_words: str) -> Iterator[Span]:
    for kind, prefixes, rest in TOKEN_FORMATS:
        for prefix in prefixes.split():
            if prefix in long_words:
                yield from _prefixed(text, kind, prefix, Regex(rest))
    for kind, hint, source in UNPREFIXED_FORMATS:
        if hint in long_words:
            yield from ((*match.span(), kind) for match in Regex(source).finditer(text))
    if "eyJ" in long_words:
        yield from ((*match.span(), "jwt") for match in _JWT.finditer(text) if match[1])


def _prefixed(text: str, kind: str, prefix: str, rest: Regex) -> Iterator[Span]:
    start = text.find(prefix)
    while start >= 0:
        end = start + len(prefix)
        if match := rest.match(text, end):
            end = match.end()
            if _starts_a_word(text, start):
                end = (_TAIL.match(text, end) or match).end()
                yield start, end, kind
        start = text.find(prefix, end)


def _starts_a_word(text: str, start: int) -> bool:
    before = text[max(0, start - 1) : start]
    if before.isalnum() and before.isascii():
        return bool(_ESCAPE_BEFORE.search(text, max(0, start - 3), start))
    return True


def _encoded_secrets(text: str) -> Iterator[Span]:
    """Base64 that holds a private key or a provider's token, whatever it is called."""
    for match in _BASE64.finditer(text):
        decoded = _decode(match[0])
        if _DECODED_KEY.search(decoded):
            yield (*match.span(), "private-key")
        elif decoded.isascii() and any(_of_providers(decoded, decoded)):
            yield (*match.span(), "encoded-secret")


def _decode(encoded: str) -> str:
    import binascii

    digits = "".join(encoded.split()).rstrip("=")
    whole_groups = digits[: len(digits) // 4 * 4]
    return binascii.a2b_base64(whole_groups).decode("latin-1")
