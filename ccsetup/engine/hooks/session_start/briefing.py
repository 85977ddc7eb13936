"""Runs the context commands, and gives Claude what they print."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor

from ccsetup.engine.api import Event, Result, add_context, tell_person
from ccsetup.engine.system.process import run
from ccsetup.engine.system.terminal import without_colour

# All hooks share Claude Code's 10,000 characters, and a hand-off note may follow.
_MOST_CHARACTERS = 5000
_COMMAND_CHARACTERS = 100
_SECONDS = 15
_HEADING = "[SESSION-START] This repository's briefing, from these commands:"
_CUT_MARK = "\n[cut here; the command prints more]"


def briefing(event: Event, folder: str) -> list[Result]:
    commands = event.options["context"]
    with ThreadPoolExecutor(len(commands)) as pool:
        finished = list(pool.map(lambda command: run(command, folder, _SECONDS), commands))
    sections = []
    warnings = []
    for command, done in zip(commands, finished):
        shown = event.mask(command)[:_COMMAND_CHARACTERS]
        printed = event.mask(without_colour(done.stdout)).strip("\r\n")
        if done.status == 0:
            sections += [f"$ {shown}\n{printed}"] if printed.strip() else []
            continue
        outcome = f"exited with {done.status}" if done.status else f"took over {_SECONDS} s"
        sections.append(f"$ {shown}\n[it {outcome}]\n{printed}")
        warnings.append(tell_person(f"ccsetup: `{shown}`, in session-start.context, {outcome}."))
    if not sections:
        return []
    event.log(f"gave the output of {len(sections)} of {len(commands)} commands")
    return [add_context("\n\n".join([_HEADING, *_within_the_limit(sections)])), *warnings]


def _within_the_limit(sections: list[str]) -> list[str]:
    """Each has an equal share, and what a short one leaves goes to the longer ones."""
    room = _MOST_CHARACTERS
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
