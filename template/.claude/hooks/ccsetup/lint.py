"""Reports what the repository's linter finds after an edit, and did not find before it.

The imports are inside the functions, since most calls have nothing to lint.
"""

from __future__ import annotations

from ccsetup.engine.hooks.lint.linters import HELD_KEY, KNOWN
from runtime import Event, Result


def post_tool_use(event: Event) -> list[Result]:
    is_known_kind = any(event.file_path.endswith(linter.suffixes) for linter in KNOWN)
    if event.is_replay or not (is_known_kind or event.options["custom"]):
        return []
    from ccsetup.engine.hooks.lint.choice import choose
    from ccsetup.engine.toolchain.edited import locate

    file = locate(event.file_path, event)
    if not file:
        return []
    choices = choose(file, event)
    if not choices:
        return []
    from ccsetup.engine.hooks.lint.report import after_edit

    return after_edit(file, choices, event)


def stop(event: Event) -> list[Result]:
    if event.is_replay or event.stop_hook_active or not event.session_store.get(HELD_KEY):
        return []
    from ccsetup.engine.hooks.lint.report import at_stop

    return at_stop(event)
