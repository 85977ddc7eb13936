"""Says what would be lost, and claims no more than is known."""

from __future__ import annotations

from ccsetup.engine.losses.loss import REMOVAL, Loss
from ccsetup.engine.system.text import count, first_few

_MOST_NAMED = 3
_LONGEST_NAME = 60


def reason_for(loss: Loss, advice: str) -> str:
    if loss.rule == REMOVAL and not loss.files:
        return f"This removal is too large to check for unsaved work: {loss.unknown}."
    if loss.unknown and loss.rule != REMOVAL:
        return (
            f"ccsetup cannot check whether this command discards work, because {loss.unknown}. "
            "Run it alone, with literal paths."
        )
    parts = []
    if loss.files:
        parts.append(f"uncommitted work in {count(len(loss.files), 'file')} ({_named(loss.files)})")
    if loss.commits:
        parts.append(f"{count(len(loss.commits), 'commit')} that no other branch or tag holds")
    if loss.stashes:
        parts.append(f"stashed work ({_named(loss.stashes)})")
    place = "" if loss.in_project else f" in {loss.root}"
    return f"This would lose {' and '.join(parts)}{place}. {advice}"


def _named(names: list[str]) -> str:
    return first_few([name[:_LONGEST_NAME] for name in names], _MOST_NAMED)
