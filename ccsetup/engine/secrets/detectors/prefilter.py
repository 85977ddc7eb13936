"""Finds secrets by what they, or the text around them, look like. Time is linear in size.

Most text holds none, so each finder is imported only after a cheap hint that it may find one.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.secrets.detectors.span import Span

_LETTERS = bytes(range(ord("a"), ord("z") + 1))
_TOKEN_BYTES = _LETTERS + _LETTERS.upper() + b"0123456789_+/-!@#$%^&*"
_OTHER_BYTES = bytes(range(256)).translate(None, _TOKEN_BYTES)
_OTHERS_TO_SPACES = bytes.maketrans(_OTHER_BYTES, b" " * len(_OTHER_BYTES))
_PLAIN_BYTES = _LETTERS + b"_/-"
_LONG_WORD = 16
_PAGE_BYTES = 4000  # Words are listed a page at a time: the first odd one mostly comes early.
_NAME_HINTS = ("pasw", "pssw", "pw", "psk", "secret", "token", "credential", "auth")
_HEADER_HINTS = ("bearer", "basic ", "authorization", "cookie", "\ttrue\t", "\tfalse\t")
_LOGIN_HINTS = (
    *("passw", "passp", "identified ", "login", "auth", "@tcp(", "securestring", "credential"),
    *("pw ", "oracle:", "sqlplus", "| sudo", "_key',", "_salt',"),
    *("mysql", "pdo(", "getconnection("),
)
_FLAG_HINTS = (" -p", " -u", " -a", " -w", "--user", "--proxy-user", "pass ", "pass:")
_PGPASS_HINTS = (":543", ":643", "5432:", ":*:", ".com:", ".net:")


def by_format(text: str) -> Iterator[Span]:
    """Secrets whose own shape gives them away."""
    if _has_odd_word(text):
        from ccsetup.engine.secrets.detectors import tokens

        yield from tokens.find(text)
    if "PRIVATE KEY" in text or "Private-Lines" in text:
        from ccsetup.engine.secrets.detectors import private_keys

        yield from private_keys.find(text)


def by_context(text: str) -> Iterator[Span]:
    """Guesses, from the name or the syntax beside a value."""
    lower = text.encode("ascii", "replace").lower().decode()  # str.lower can change the length.
    if _may_hold_login(lower):
        from ccsetup.engine.secrets.detectors import logins

        yield from logins.find(text, lower)
    if _mentions(lower, _HEADER_HINTS):
        from ccsetup.engine.secrets.detectors import headers

        yield from headers.find(text, lower)
    if _may_name_secret(lower):
        from ccsetup.engine.secrets.detectors import assignments

        yield from assignments.find(text, lower)
    if "Secret" in text and "kind" in text:
        from ccsetup.engine.secrets.detectors import kubernetes

        yield from kubernetes.find(text)
    if _has_odd_word(text):
        from ccsetup.engine.secrets.detectors import keywords

        yield from keywords.find(text)


def _may_hold_login(lower: str) -> bool:
    may_be_in_url = "://" in lower and "@" in lower
    return may_be_in_url or _mentions(lower, _LOGIN_HINTS + _FLAG_HINTS + _PGPASS_HINTS)


def _may_name_secret(lower: str) -> bool:
    key_ends_a_longer_name = lower.count("key") > lower.count(" key")
    pass_is_no_test_result = lower.count("pass") > lower.count("passed") + lower.count("passing")
    return key_ends_a_longer_name or pass_is_no_test_result or _mentions(lower, _NAME_HINTS)


def _mentions(text: str, hints: tuple[str, ...]) -> bool:
    return any(hint in text for hint in hints)


def _has_odd_word(text: str) -> bool:
    """Whether a long word has more capitals and digits than most names in code have."""
    spaced = text.encode("ascii", "replace").translate(_OTHERS_TO_SPACES)
    start = 0
    while start < len(spaced):
        end = spaced.find(b" ", start + _PAGE_BYTES) + 1 or len(spaced)
        long_words = (word for word in spaced[start:end].split() if len(word) >= _LONG_WORD)
        if any(len(word.translate(None, _PLAIN_BYTES)) > 3 for word in long_words):
            return True
        start = end
    return False
