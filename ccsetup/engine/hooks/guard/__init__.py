"""guard's helpers. Each is loaded only for a call that it may bear on."""

from __future__ import annotations

import os

from ccsetup.engine.system.folders import user_claude_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.api import Event


def may_change_hooks(event: Event) -> bool:
    """False where the call names none of their folders or tools, and no search could reach them."""
    words = [event.command, event.file_path, event.cwd]
    for program in event.commands:
        words += [program.text, *program.writes]
    text = " ".join(words).lower()
    signs = (".claude", os.path.basename(user_claude_dir()).lower(), "ccsetup", "copier", "find ")
    return any(sign in text for sign in signs) or (" ." in text and "*" in text)
