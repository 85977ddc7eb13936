"""Picks the command hooks that match an event."""

from __future__ import annotations

from runtime.commands import definition
from runtime.commands.matching import is_matched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from runtime.commands.definition import Definition
    from runtime.event import Event


def matching(paths: list[str], run_elsewhere: list[str], event: Event) -> list[Definition]:
    """Of the descriptions at `paths`. Each runs once, even if the other level has it too."""
    taken = {_identity(each) for each in _matching(run_elsewhere, event)}
    chosen = []
    for each in _matching(paths, event):
        if _identity(each) not in taken:
            taken.add(_identity(each))
            chosen.append(each)
    return chosen


def _matching(paths: list[str], event: Event) -> list[Definition]:
    found = []
    for path in paths:
        try:
            described = definition.read(path)
        except definition.BadDefinition:
            continue  # Told once a session, with the files that never run.
        if is_matched(described, event) and _meets_condition(described, event):
            found.append(described)
    return found


def _meets_condition(described: Definition, event: Event) -> bool:
    if not described.condition:
        return True
    from runtime.commands.condition import is_met

    return is_met(described.condition, event)


def _identity(described: Definition) -> tuple[str, ...]:
    """Claude Code tells handlers apart by what they run, and ccsetup its hooks by name."""
    if described.is_adopted:
        return (described.shell or "bash", described.condition, *described.words)
    return (described.name,)
