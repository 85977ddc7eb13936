"""Says what is at stake, and claims no more than is known."""

from __future__ import annotations

from ccsetup.engine.losses.loss import REMOVAL, Loss
from ccsetup.engine.system.text import count, first_few

_MOST_NAMED = 5
_LONGEST_NAME = 120


def reason_for(stake: Loss, advice: str) -> str:
    if stake.rule == REMOVAL and not stake.lost_files:
        return f"This removal is too large to check for unsaved work: {stake.unknown}."
    if stake.unknown and stake.rule != REMOVAL:
        return (
            f"This can discard work, and whether it would cannot be told: {stake.unknown}. "
            f"As a command of its own, with its paths spelled out, it can be checked. "
            f"{advice}"
        )
    place = "" if stake.in_project else f" in {stake.root}"
    losses = "; and ".join(_losses(stake))
    return f"As things stand{place}, this would lose {losses}. {advice}"


def _losses(stake: Loss) -> list[str]:
    losses = []
    if files := sorted({*stake.lost_files, *stake.lost_staged}):
        losses.append(f"uncommitted work in {count(len(files), 'file')} ({_named(files)})")
    if stake.lost_commits:
        losses.append(
            f"{count(len(stake.lost_commits), 'commit')} that no other branch or tag holds"
        )
    if stake.lost_stashes:
        losses.append(f"stashed work ({_named([each.message for each in stake.lost_stashes])})")
    return losses


def _named(names: list[str]) -> str:
    return first_few([name[:_LONGEST_NAME] for name in names], _MOST_NAMED)
