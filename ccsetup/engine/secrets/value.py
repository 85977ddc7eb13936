"""A value that this machine holds, and that may be a secret."""

from __future__ import annotations

from ccsetup.engine.system.fast import Regex

_LETTERS_AND_DIGITS = Regex(r"[A-Za-z0-9]+")


class Value:
    def __init__(self, text: str, has_secret_name: bool, file: str | None) -> None:
        self.text = text
        self.has_secret_name = has_secret_name
        self.file = file  # None for the environment.
        # No escaping or encoding changes these.
        self.plain_parts = [part[0] for part in _LETTERS_AND_DIGITS.finditer(text)]
