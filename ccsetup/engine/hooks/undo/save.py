"""Makes the save for one call."""

from __future__ import annotations

import os
import shlex
import sys

from ccsetup.engine.api import Event
from ccsetup.engine.hooks.undo import folder, scopes
from ccsetup.engine.hooks.undo.saves.records import Budget, Save, UndoError
from ccsetup.engine.hooks.undo.saves.write import write_save
from ccsetup.engine.losses import limits
from ccsetup.engine.losses.loss import Loss
from ccsetup.engine.system.disk import is_within

SAVE_SECONDS = 10

_COMMAND_CHARACTERS = 500


def save_work(event: Event, losses: list[Loss]) -> Save | None:
    wanted = scopes.scopes_of(event, losses)
    if not wanted:
        return None
    project = os.path.realpath(event.project_dir)
    place = folder.of_project(project)
    if any(is_within(os.path.realpath(place), loss.root) for loss in losses):
        raise UndoError("the state folder is inside the work tree; set CCSETUP_STATE_DIR")
    folder.prepare(place)
    command = event.mask(event.command or event.tool_name)[:_COMMAND_CHARACTERS]
    budget = Budget(limits.MOST_BYTES, SAVE_SECONDS)
    save = write_save(place, project, command, wanted, budget)
    folder.prune_all()
    return save


def way_back(save: Save, tool: str) -> str:
    words = [sys.executable, os.path.join(os.path.dirname(save.path), folder.SCRIPT), save.id]
    if tool == "PowerShell":
        return "& " + " ".join("'" + word.replace("'", "''") + "'" for word in words)
    return shlex.join(words)
