"""Replaces the secrets in text with placeholders that name their kind. Time is linear in size."""

from __future__ import annotations

from runtime import finders
from runtime.bounded import two_ends
from runtime.fast import Regex
from runtime.terminal import without_colour

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from runtime.finders import Span

PLACEHOLDER_START = "[REDACTED:"
PLACEHOLDER = Regex(r"\[REDACTED:[a-z0-9-]{1,40}\]")


def mask(text: str, patterns: Sequence[str] = (), allow: Sequence[str] = ()) -> str:
    """`patterns` finds more secrets; a value that an `allow` pattern matches whole is kept."""
    text = two_ends(text)
    plain = without_colour(text)  # `grep --color` puts its codes in the middle of a secret.
    allowed = [Regex(source) for source in allow]
    pieces, done = [], 0
    for start, end, kind in sorted(_spans(plain, patterns), key=lambda span: (span[0], -span[1])):
        if end <= done:
            continue
        if any(pattern.fullmatch(plain[start:end]) for pattern in allowed):
            kind = ""
        start = max(start, done)
        # The line count stays, so that line numbers after a secret are still right.
        placeholder = f"{PLACEHOLDER_START}{kind}]" + "\n" * plain.count("\n", start, end)
        pieces += [plain[done:start], placeholder if kind else plain[start:end]]
        done = end
    masked = "".join([*pieces, plain[done:]])
    return text if masked == plain else masked


def _spans(text: str, patterns: Sequence[str]) -> Iterator[Span]:
    if PLACEHOLDER_START in text:  # An empty kind keeps the text, so masking twice changes nothing.
        yield from ((*match.span(), "") for match in PLACEHOLDER.finditer(text))
    yield from finders.by_format(text)
    yield from finders.by_context(text)
    for source in patterns:
        for match in Regex(source).finditer(text):
            start, end = match.span("secret" if "secret" in match.re.groupindex else 0)
            if start < end:
                yield start, end, "custom"
