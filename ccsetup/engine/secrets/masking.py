"""Replaces the secrets in text with placeholders that name their kind. Time is linear in size."""

from __future__ import annotations

from ccsetup.engine.secrets.detectors import prefilter
from ccsetup.engine.system.bounded import two_ends
from ccsetup.engine.system.fast import Regex
from ccsetup.engine.system.terminal import without_colour

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from re import Match

    from ccsetup.engine.secrets.detectors.span import Span

    Finder = Callable[[str], Iterable[Span]]

PLACEHOLDER_START = "[REDACTED:"
# With or without a tag. Every release must recognise what any other writes.
PLACEHOLDER = Regex(r"\[REDACTED:[a-z0-9-]{1,40}\]")
_WIDE_TEXT = Regex(r"(?:\ufffd\ufffd)?\0{0,3}((?:[^\0]\0{1,3}){4,}[^\0]?)")
_KEEP = ""  # In place of a kind: this text stays as it is.
_MOST_PASSES = 4
_LARGE_TEXT = 1_000_000  # From this size, another pass costs more time than it is worth.


def mask(
    text: str,
    patterns: Sequence[str] = (),
    allow: Sequence[str] = (),
    *,
    tagged: bool = False,
    known: Finder | None = None,
    guesses: bool = True,
    replaced: dict[str, str] | None = None,
) -> str:
    """`patterns` and `known` find more secrets; a value that `allow` matches whole is kept.

    `tagged` tells one secret from another, which takes a key from the state folder.
    Without `guesses`, no value is masked for the name or the syntax beside it.
    `replaced` is filled with the text that each placeholder, with its line ends, stands for.
    """
    text = two_ends(text)
    plain = _without_wide_gaps(without_colour(text))  # Both put codes in the middle of a secret.
    allowed = [Regex(source) for source in allow]
    masked = plain
    # A placeholder can uncover a secret that was glued to the one that it replaces.
    for _ in range(_MOST_PASSES if len(plain) < _LARGE_TEXT else 1):
        before = masked
        spans = _spans(before, patterns, known, guesses)
        masked = _replaced(before, spans, allowed, tagged, {} if replaced is None else replaced)
        if masked == before:
            break
    return text if masked == plain else masked


def _without_wide_gaps(text: str) -> str:
    """UTF-16 that was read as UTF-8 has a NUL beside each letter."""
    if "\0" not in text:
        return text
    return _WIDE_TEXT.sub(lambda run: run[1].replace("\0", ""), text)


def _replaced(
    text: str, spans: Iterable[Span], allowed: list[Regex], tagged: bool, originals: dict[str, str]
) -> str:
    pieces, done = [], 0
    for start, end, kind in sorted(spans, key=lambda span: (span[0], -span[1])):
        if end <= done:
            continue
        value = text[start:end]
        if kind == _KEEP or any(pattern.fullmatch(value) for pattern in allowed):
            pieces.append(text[done:end])
        else:
            start = max(start, done)
            # The line count stays, so that line numbers after a secret are still right.
            line_ends = "\n" * text.count("\n", start, end)
            pieces += [text[done:start], _placeholder(kind, value, tagged) + line_ends]
            originals[pieces[-1]] = text[start:end]
        done = end
    return "".join([*pieces, text[done:]])


def _placeholder(kind: str, secret: str, tagged: bool) -> str:
    if not tagged:
        return f"{PLACEHOLDER_START}{kind}]"
    from ccsetup.engine.secrets.tags import tag_of

    return f"{PLACEHOLDER_START}{kind}-{tag_of(secret)}]"


def _spans(
    text: str, patterns: Sequence[str], known: Finder | None, guesses: bool
) -> Iterator[Span]:
    """Of two that cover the same text, the earlier names the kind."""
    if PLACEHOLDER_START in text:  # So that masking twice changes nothing.
        yield from ((*match.span(), _KEEP) for match in PLACEHOLDER.finditer(text))
    yield from prefilter.by_format(text)
    if known:
        yield from known(text)
    if guesses:
        yield from _guesses(text)
    yield from _by_pattern(text, patterns)


def _guesses(text: str) -> Iterator[Span]:
    """None from a placeholder, whose kind reads as a secret's name and whose tag looks random."""
    if PLACEHOLDER_START in text:
        text = PLACEHOLDER.sub(_blanked, text)
    for start, end, kind in prefilter.by_context(text):
        if text.find(PLACEHOLDER_START, start, end) < 0:
            yield start, end, kind


def _blanked(placeholder: Match[str]) -> str:
    return PLACEHOLDER_START.ljust(len(placeholder[0]) - 1, "x") + "]"


def _by_pattern(text: str, patterns: Sequence[str]) -> Iterator[Span]:
    for source in patterns:
        for match in Regex(source).finditer(text):
            start, end = match.span("secret" if "secret" in match.re.groupindex else 0)
            if start < end:
                yield start, end, "custom"
