"""Saves the work that a command is about to discard, so that it can be brought back."""

# Your formatter and linters leave this file alone, so that updates merge with your edits.
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: disable-error-code="import-not-found, import-untyped, no-any-return"
# fmt: off

from __future__ import annotations

from ccsetup.engine.api import failures
from ccsetup.engine.api.results import work_saved
from ccsetup.engine.losses.loss import REMOVAL, Loss
from ccsetup.engine.losses.predict import predict_losses
from runtime import Event, Result, add_context, tell_person
from ccsetup.engine.system.text import count, first_few

_NAMED_FILES = 3


def pre_tool_use(event: Event) -> list[Result] | None:
    if event.is_denied or event.is_replay:
        return None
    stakes = predict_losses(event)
    if not any(stake.loses_work for stake in stakes):
        return None
    return _save_and_tell(event, stakes)


def _save_and_tell(event: Event, stakes: list[Loss]) -> list[Result]:
    from ccsetup.engine.hooks.undo.save import save_work, way_back
    from ccsetup.engine.hooks.undo.saves.records import UndoError
    from ccsetup.engine.hooks.undo.scopes import names_a_loss

    within_reach = [stake for stake in stakes if stake.in_project and not stake.is_past_limits]
    losses = list(filter(names_a_loss, within_reach))
    is_routine = all(map(_is_routine, losses))
    try:
        save = save_work(event, within_reach)
    except (OSError, UndoError) as error:
        text = f"ccsetup undo could not save what this command discards: {error}."
        event.log(text)
        return [tell_person(text)] if not is_routine or failures.is_news(event, text) else []
    if not save:
        return []
    event.log(f"{save.id}: {save.command}", saved=1)
    unsaved = [each for each in stakes if each.loses_work and (each.unknown or each not in losses)]
    results = []
    if not is_routine:
        what = "what this command discards"
        if unsaved:
            what = "only part of what this command may discard"
        saved = f"ccsetup saved {what}: {_summary(losses)}."
        command = way_back(save, event.tool_name)
        results += [
            tell_person(f"{saved} To bring it back: `ccsetup undo {save.id}`, or `{command}`"),
            add_context(f"{saved} If the user wants it back, this restores it: `{command}`"),
        ]
    if all(map(_is_routine, unsaved)):  # guard lets those pass in any case.
        results.append(work_saved())
    return results


def _is_routine(stake: Loss) -> bool:
    """A small removal is saved without a word."""
    from ccsetup.engine.losses.limits import is_routine

    return stake.rule == REMOVAL and is_routine(stake)


def _summary(losses: list[Loss]) -> str:
    files: set[str] = set()
    commits: set[str] = set()
    stashes: set[str] = set()
    for stake in losses:
        files.update(stake.lost_files, stake.lost_staged)
        commits.update(stake.lost_commits)
        stashes.update(stash.commit for stash in stake.lost_stashes)
    parts = [first_few(sorted(files), _NAMED_FILES)] if files else []
    parts += [count(len(commits), "commit")] if commits else []
    parts += [count(len(stashes), "stash", "stashes")] if stashes else []
    return ", ".join(parts)






pre_skill_shell_command = pre_tool_use
