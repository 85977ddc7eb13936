"""Masks the file beside the transcript in which Claude Code saves a long output."""

from __future__ import annotations

import os
from collections.abc import Callable
from tempfile import NamedTemporaryFile

from ccsetup.engine.system.fast import open_regular

_PART_BYTES = 4_000_000


def mask_file(path: str, mask: Callable[[str], str]) -> None:
    folder = os.path.dirname(path)
    if os.path.basename(folder) != "tool-results" or not os.path.isfile(path):
        return
    has_secret = False
    with open_regular(path) as saved, NamedTemporaryFile(dir=folder, delete=False) as draft:
        while part := saved.read(_PART_BYTES) + saved.readline(_PART_BYTES):
            text = part.decode(errors="replace")
            masked = mask(text)
            has_secret |= masked != text
            draft.write(part if masked == text else masked.encode())
    if has_secret:
        os.replace(draft.name, path)
    else:
        os.remove(draft.name)
