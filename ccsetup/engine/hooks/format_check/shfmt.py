"""Asks shfmt whether it ignores a file. Its flag for that is newer than many systems' copies."""

from __future__ import annotations

import os

from runtime.process import run
from runtime.tools.installed import find_program
from runtime.tools.signs import has_sign

TYPE_CHECKING = False
if TYPE_CHECKING:
    from runtime.tools.edited import EditedFile

_IGNORES_SOME = {".editorconfig": r"^\s*ignore\s*=\s*true"}


def ignores(file: EditedFile, seconds: int) -> bool:
    program = find_program("shfmt", file)
    if not program or not any(has_sign(folder, _IGNORES_SOME) for folder in file.folders):
        return False
    found = run([program, "-f", os.curdir], file.folders[0], seconds)
    return found.status == 0 and file.name not in found.stdout.splitlines()
