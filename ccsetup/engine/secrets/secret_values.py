"""Judges a value that this machine holds, and finds it in a text however it is spelled there."""

from __future__ import annotations

import re

from ccsetup.engine.secrets.detectors.randomness import is_stand_in, looks_random
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.secrets.value import Value

_ORDINARY = Regex(
    r"[\w+.:-]+://\S*"  # A URL. Its password is a value of its own.
    r"|(?:[A-Za-z]:\\|[.~]{1,2}/|/[a-z._][a-z0-9._-]*/|/Users/).*|/[a-z0-9._-]+"  # A path.
    r"|[\w./-]+\.(?:json|pem|key|crt|p12|txt|db|ya?ml)"  # A file.
    r"|[\d.:]{1,15}"  # A number, an address or a version.
    r"|(?=.{1,19}\Z)(?:[A-Z]?[a-z]+|[A-Z]+)(?:[ ._-](?:[A-Z]?[a-z]+|[A-Z]+))*"  # A few words.
)
# With no secret name to go by, it takes one long run of characters that is no host's name.
_LONG_RUN = Regex(r"[A-Za-z0-9+/]{16}|\A[\w-]{32,}\Z")
_NOT_ONE_TOKEN = Regex(r"[\s,]|\.[a-z]{2,8}(?::\d+)?\Z")
_SURELY_RANDOM = Regex(r"\A(?=.*\d)(?=.*[a-z])(?=.*[A-Z])(?!.*(.)\1{3})(?!.*\$[{(])[^_ <-]{16,}\Z")
_NEVER_ESCAPED = Regex(r"[A-Za-z0-9_.-]+")
_BACKSLASH_ESCAPES = {"\n": "n", "\r": "r", "\t": "t"}


def is_ordinary(value: Value) -> bool:
    text = value.text
    if _ORDINARY.fullmatch(text) or not value.plain_parts:
        return True
    if is_stand_in(text) and not _SURELY_RANDOM.match(text):  # Random text may hold a "%s".
        return True
    if value.has_secret_name:
        return False
    return not (_LONG_RUN.search(text) and looks_random(text)) or bool(_NOT_ONE_TOKEN.search(text))


def occurrences(secret: str, text: str) -> Iterator[tuple[int, int]]:
    """Where `secret` stands in `text`: as it is, JSON-escaped or URL-encoded."""
    if _NEVER_ESCAPED.fullmatch(secret) and secret not in text:
        return
    # Never with `Regex`, which would keep the secret on disk.
    pattern = "".join(map(_spellings, re.findall(r"(?s)\\+|.", secret)))
    yield from (match.span() for match in re.finditer(pattern, text))


def _spellings(piece: str) -> str:
    """A pattern for one character, or for a run of backslashes."""
    if _NEVER_ESCAPED.fullmatch(piece):
        return re.escape(piece)
    if piece.startswith("\\"):
        return rf"(?:\\|%5[cC]){{{len(piece)},{4 * len(piece)}}}"
    in_url = "".join(f"%{byte:02x}" for byte in piece.encode(errors="replace"))
    code_units = piece.encode("utf-16-be", "replace").hex(" ", 2).split()
    in_json = "".join(r"\\{1,2}u" + unit for unit in code_units)
    escaped = r"\\{1,3}" + re.escape(_BACKSLASH_ESCAPES.get(piece, piece))
    spellings = [re.escape(piece), escaped, f"(?i:{in_url}|{in_json})"]
    if piece == " ":
        spellings.append(r"\+")
    if piece == "\n":
        spellings.append(r"\r\n")
    return f"(?:{'|'.join(spellings)})"
