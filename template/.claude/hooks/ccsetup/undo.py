"""Saves the work that a command is about to discard, so that it can be brought back."""

from __future__ import annotations

from ccsetup.engine.losses.predict import stakes_of
from runtime import Event, Result


def pre_tool_use(event: Event) -> list[Result] | None:
    if event.is_denied or event.is_replay:
        return None
    stakes = stakes_of(event)
    if not any(stake.loses_work for stake in stakes):
        return None
    from ccsetup.engine.hooks.undo import save

    return save.save_and_tell(event, stakes)


pre_skill_shell_command = pre_tool_use
