"""Asks shfmt whether it ignores a file. Its flag for that is newer than many systems' copies."""

from __future__ import annotations

import os

from ccsetup.engine.system.process import run
from ccsetup.engine.toolchain.detection import has_sign
from ccsetup.engine.toolchain.installed import find_program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.toolchain.edited import EditedFile

_IGNORES_SOME = {".editorconfig": r"^\s*ignore\s*=\s*true"}


def ignores(file: EditedFile, seconds: int) -> bool:
    program = find_program("shfmt", file)
    if not program or not any(has_sign(folder, _IGNORES_SOME) for folder in file.folders):
        return False
    found = run([program, "-f", os.curdir], file.folders[0], seconds)
    return found.status == 0 and file.name not in found.stdout.splitlines()
