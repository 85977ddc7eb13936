"""Recognises inline Python or Node code that removes files."""

from __future__ import annotations

from ccsetup.engine.shell.program import Program

_INTERPRETERS = ("python", "node")


_REMOVING_CALLS = ("rmtree(", "os.remove(", ".unlink(", "rmSync(", "unlinkSync(")


def runs_removing_code(program: Program) -> bool:
    """Code on the command line or in a here-document. Which files it takes cannot be told."""
    if not program.name.startswith(_INTERPRETERS):
        return False
    code = " ".join([*program.arguments, program.stdin or ""])
    return any(call in code for call in _REMOVING_CALLS)
