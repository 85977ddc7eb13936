"""Reads the script in which Claude Code wraps a command."""

from __future__ import annotations

from ccsetup.engine.shell.parser import Unparsable, parse


def command_in(script: str) -> str:
    """Claude's command is the argument of the last `eval` in the script that Claude Code runs."""
    try:
        commands = [command.words for command in parse(script)]
    except Unparsable:
        return ""
    for words in reversed(commands):
        if len(words) != 2:
            continue
        program, argument = words
        if program[0].text == "eval":
            return "".join(part.text for part in argument)
    return ""
