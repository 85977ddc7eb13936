"""Guesses which name was meant."""

import difflib
import re
from collections.abc import Iterable


def nearest(word: str, known: Iterable[str], least_likeness: float = 0.6) -> str | None:
    """Case does not count, nor do the dashes and underscores in `word`."""
    by_spelling = {name.lower(): name for name in known}
    spelling = re.sub("[_-]", "", word.lower())
    close = difflib.get_close_matches(spelling, by_spelling, n=1, cutoff=least_likeness)
    return by_spelling[close[0]] if close else None
