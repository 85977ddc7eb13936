"""Classifies a command as if on another machine. Nothing is run."""

import pytest

from ccsetup.engine.api import Event
from ccsetup.engine.hooks.guard import delete, disk

PROJECT = "/home/ada/project"


def rule(command, cwd=PROJECT, tool="Bash"):
    """The first rule broken on another machine, whose project is `cwd`."""
    given = {"tool_name": tool, "tool_input": {"command": command}, "cwd": cwd}
    event = Event({"hook_event_name": "PreToolUse", **given})
    event.project_dir = cwd
    event.is_replay = True
    found = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", "/home/reader")
        for program in event.commands:
            found += disk.dangers(program)
            if program.name in ("rm", "find", "rsync"):
                found += delete.dangers(program, event)
    return found[0][0] if found else None
