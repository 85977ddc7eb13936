"""Cuts from a JSON text what is nested too deeply to read, mask or write back."""

from __future__ import annotations

import re

_NOTICE = '"[ccsetup withheld a value that is nested too deeply to mask]"'
_STRING_OR_BRACKET = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|(?P<open>[\[{])|(?P<close>[\]}])')


def cut_below(text: str, deepest: int) -> str:
    kept = []
    start = depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        if token["open"]:
            depth += 1
            if depth == deepest + 1:
                kept += [text[start : token.start()], _NOTICE]
                start = len(text)
        elif token["close"]:
            depth -= 1
            if depth == deepest:
                start = token.end()
    return "".join([*kept, text[start:]])
