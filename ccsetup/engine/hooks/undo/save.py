"""Makes the save for one call, and says what came of it."""

from __future__ import annotations

import os
import shlex
import sys

from ccsetup.engine.api import Event, Result, add_context, failures, tell_person
from ccsetup.engine.api.results import work_saved
from ccsetup.engine.hooks.undo import folder, scopes
from ccsetup.engine.hooks.undo.saves.records import Budget, Save, UndoError
from ccsetup.engine.hooks.undo.saves.write import write_save
from ccsetup.engine.losses import limits
from ccsetup.engine.losses.loss import REMOVAL, Stake
from ccsetup.engine.losses.worktrees import is_within

SAVE_SECONDS = 10

_NAMED_FILES = 3
_COMMAND_CHARACTERS = 500


def save_and_tell(event: Event, stakes: list[Stake]) -> list[Result]:
    within_reach = list(filter(_can_be_saved, stakes))
    losses = list(filter(scopes.names_a_loss, within_reach))
    is_routine = all(map(_is_routine, losses))
    try:
        save = _save(event, within_reach)
    except (OSError, UndoError) as error:
        return _failure(event, error, is_routine)
    if not save:
        return []
    event.log(f"{save.id}: {save.command}", saved=1)
    unsaved = [each for each in stakes if each.loses_work and (each.unknown or each not in losses)]
    results = []
    if not is_routine:
        results += _news(event, save, losses, is_whole=not unsaved)
    if all(map(_is_routine, unsaved)):  # guard lets those pass in any case.
        results.append(work_saved())
    return results


def _can_be_saved(stake: Stake) -> bool:
    return stake.in_project and not stake.is_past_limits


def _is_routine(stake: Stake) -> bool:
    return stake.rule == REMOVAL and limits.is_routine(stake)


def _save(event: Event, stakes: list[Stake]) -> Save | None:
    wanted = scopes.scopes_of(event, stakes)
    if not wanted:
        return None
    project = os.path.realpath(event.project_dir)
    place = folder.of_project(project)
    if any(is_within(os.path.realpath(place), stake.root) for stake in stakes):
        raise UndoError("the state folder is inside the work tree; set CCSETUP_STATE_DIR")
    folder.prepare(place)
    command = event.mask(event.command or event.tool_name)[:_COMMAND_CHARACTERS]
    budget = Budget(limits.MOST_BYTES, SAVE_SECONDS)
    save = write_save(place, project, command, wanted, budget)
    folder.prune_all()
    return save


def _failure(event: Event, error: Exception, is_routine: bool) -> list[Result]:
    text = f"ccsetup undo could not save what this command discards: {error}."
    event.log(text)
    if not is_routine or failures.is_news(event, text):
        return [tell_person(text)]
    return []


def _news(event: Event, save: Save, losses: list[Stake], is_whole: bool) -> list[Result]:
    what = (
        "what this command discards" if is_whole else "only part of what this command may discard"
    )
    saved = f"ccsetup saved {what}: {_summary(losses)}."
    command = _way_back(save, event.tool_name)
    return [
        tell_person(f"{saved} To bring it back: `ccsetup undo {save.id}`, or `{command}`"),
        add_context(f"{saved} If the user wants it back, this restores it: `{command}`"),
    ]


def _way_back(save: Save, tool: str) -> str:
    words = [sys.executable, os.path.join(os.path.dirname(save.path), folder.SCRIPT), save.id]
    if tool == "PowerShell":
        return "& " + " ".join("'" + word.replace("'", "''") + "'" for word in words)
    return shlex.join(words)


def _summary(losses: list[Stake]) -> str:
    files: set[str] = set()
    commits: set[str] = set()
    stashes: set[str] = set()
    for stake in losses:
        files.update(stake.lost_files, stake.lost_staged)
        commits.update(stake.lost_commits)
        stashes.update(stash.commit for stash in stake.lost_stashes)
    named = [_printable(path) for path in sorted(files)[:_NAMED_FILES]]
    counted = [
        _count(len(files) - len(named), "more file", "more files"),
        _count(len(commits), "commit", "commits"),
        _count(len(stashes), "stash", "stashes"),
    ]
    return ", ".join(filter(None, named + counted))


def _count(number: int, one: str, several: str) -> str:
    if number > 1:
        return f"{number:,} {several}"
    return f"1 {one}" if number else ""


def _printable(path: str) -> str:
    return path if path.isprintable() else ascii(path)
