"""Runs the context commands, and fits what they print into the briefing."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor

from ccsetup.engine.system.process import Finished, run

_CUT_MARK = "\n[cut here; the command prints more]"


def run_all(commands: list[str], folder: str, seconds: int) -> list[Finished]:
    with ThreadPoolExecutor(len(commands)) as pool:
        return list(pool.map(lambda command: run(command, folder, seconds), commands))


def share_room(sections: list[str], room: int) -> list[str]:
    """Each has an equal share, and what a short one leaves goes to the longer ones."""
    fitted = {}
    shortest_first = sorted(range(len(sections)), key=lambda position: len(sections[position]))
    for done, position in enumerate(shortest_first):
        share = room // (len(sections) - done)
        fitted[position] = _cut(sections[position], share)
        room -= len(fitted[position])
    return [fitted[position] for position in range(len(sections))]


def _cut(text: str, size: int) -> str:
    if len(text) <= size:
        return text
    return text[: max(size - len(_CUT_MARK), 0)] + _CUT_MARK
