"""Reads a call for guard. Each part is loaded only for a call that it may bear on."""

from __future__ import annotations

import os

from ccsetup.engine.system.folders import user_claude_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.api import Event
    from ccsetup.engine.shell.program import Program


def broken_rules(program: Program, event: Event) -> Iterator[tuple[str, str]]:
    """Each rule that the program's words break, with a reason where that names a target."""
    from ccsetup.engine.hooks.guard.tools import table_for
    from ccsetup.engine.losses.predict import may_destroy

    if program.name == "git" and may_destroy(program):
        from ccsetup.engine.hooks.guard import git

        yield from ((rule, "") for rule in git.broken_rules(program, event))
    if program.name in ("rm", "find", "rsync"):
        from ccsetup.engine.hooks.guard import delete

        yield from delete.dangers(program, event)
    if any(map(_may_name_a_disk, (*program.arguments, *program.writes))):
        from ccsetup.engine.hooks.guard import disk

        yield from disk.dangers(program)
    if table := table_for(program):
        from ccsetup.engine.hooks.guard.tools import families

        yield from ((rule, "") for rule in families.broken_rules(program, table))


def _may_name_a_disk(word: str) -> bool:
    return "/dev/" in word or "disk" in word or "\\.\\" in word


def may_change_hooks(event: Event) -> bool:
    """False where the call names none of their folders or tools, and no search could reach them."""
    words = [event.command, event.file_path, event.cwd]
    for program in event.commands:
        words += [program.text, *program.writes]
    text = " ".join(words).lower()
    signs = (".claude", os.path.basename(user_claude_dir()).lower(), "ccsetup", "copier", "find ")
    return any(sign in text for sign in signs) or (" ." in text and "*" in text)
