"""Shortens the log of a failed run to what explains the failure."""

from __future__ import annotations

from ccsetup.engine.excerpt.rating import rate
from ccsetup.engine.excerpt.selection import Excerpt
from ccsetup.engine.excerpt.skim import skim


def shorten(text: str, budget: int) -> str:
    if not text:
        return ""
    lines, skipped = skim(text)
    excerpt = Excerpt(lines, budget, skipped)
    worth, failures = rate(excerpt.lines)
    return excerpt.best(worth, failures)
