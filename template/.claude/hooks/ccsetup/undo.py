"""Keeps the uncommitted work that a command overwrites or removes, so that it can be brought back.

It takes a snapshot before each command that may write, and compares afterwards.
"""

# Your formatter and linters leave this file alone, so that updates merge with your edits.
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: disable-error-code="import-not-found, import-untyped, no-any-return"
# fmt: off

from __future__ import annotations

import time

from ccsetup.engine.api import failures
from ccsetup.engine.api.results import work_saved
from runtime import Event, Result, add_context, tell_person

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.hooks.undo.calls import Calls
    from ccsetup.engine.hooks.undo.comparison import Outcome
    from ccsetup.engine.hooks.undo.snapshot import Snapshot
    from ccsetup.engine.losses.loss import Loss

# Most calls only read, so each function imports what it needs.

_NAMED_FILES = 3
_LONGEST_COMMAND = 20_000  # The list of a longer one's programs may be cut short.


def session_start(event: Event) -> None:
    from ccsetup.engine.hooks.undo import session

    session.watch_command_starts(event)
    session.prune_every_store()


def pre_tool_use(event: Event) -> list[Result]:
    if event.is_denied or event.is_replay or _is_harmless(event):
        return []
    from ccsetup.engine.hooks.undo.records import UndoError
    from ccsetup.engine.losses.predict import predict_losses

    losses = predict_losses(event)
    try:
        snapshot = _calls(event).begin(losses)
    except (OSError, UndoError) as error:
        return _tell_once(event, f"ccsetup undo cannot keep a copy of your work: {error}.")
    if not snapshot:
        return []
    results = _about_limits(snapshot, event)
    losing = [loss for loss in losses if loss.loses_work]
    if event.is_trial:
        results.append(tell_person(_would_keep([loss for loss in losing if snapshot.holds(loss)])))
    if losing and all(loss.in_project and snapshot.holds(loss) for loss in losing):
        event.log(f"{snapshot.id}: {snapshot.command}")
        results.append(work_saved())  # So guard lets the command pass.
        # No hook runs afterwards in some agents, or once the hooks' own files are gone.
        removes_hooks = any(path.endswith("ccsetup/run") for loss in losing for path in loss.files)
        if removes_hooks or (snapshot.is_important and event.payload.get("has_no_result")):
            results += _tell(snapshot, event, "ccsetup holds a copy of what this command may discard.")
    return results


def _would_keep(losses: list[Loss]) -> str:
    from ccsetup.engine.system.text import count, first_few

    files = sorted({path for loss in losses for path in loss.files})
    named = [first_few(files, _NAMED_FILES * 3)] if files else []
    named += [count(len(loss.commits), "commit") for loss in losses if loss.commits]
    named += [count(len(loss.stashes), "stash", "stashes") for loss in losses if loss.stashes]
    return f"undo would keep {', '.join(named) or 'any uncommitted work that it overwrites or removes'}."


def _is_harmless(event: Event) -> bool:
    from ccsetup.engine.shell.read_only import only_adds, only_reads

    if not event.commands or len(event.command) > _LONGEST_COMMAND:
        return False
    return all(only_reads(program) or only_adds(program) for program in event.commands)


def pre_skill_shell_command(event: Event) -> list[Result]:
    return pre_tool_use(event)


def command_start(event: Event) -> None:
    """Called by the command's own shell, so after any permission prompt."""
    from ccsetup.engine.losses.predict import predict_losses

    _calls(event).start(event.payload["process"], lambda: predict_losses(event))


def post_tool_use(event: Event) -> list[Result]:
    outcome = _calls(event).end() if _has_open_calls(event) else None
    return _report(outcome, event) if outcome else []


def post_tool_use_failure(event: Event) -> list[Result]:
    return post_tool_use(event)


def post_tool_batch(event: Event) -> list[Result]:
    outcomes = _calls(event).sweep() if _has_open_calls(event) else []
    return [result for outcome in outcomes for result in _report(outcome, event)]


def user_prompt_submit(event: Event) -> list[Result]:
    return post_tool_batch(event)


def stop(event: Event) -> list[Result]:
    """Only to the person, since context would restart the turn."""
    return [result for result in post_tool_batch(event) if result.kind == "tell_person"]


def _has_open_calls(event: Event) -> bool:
    from ccsetup.engine.hooks.undo import CALL_PREFIX

    if event.is_replay:
        return False
    return any(name.startswith(CALL_PREFIX) for name in event.session_store.file_names())


def _calls(event: Event) -> Calls:
    from ccsetup.engine.hooks.undo.calls import Calls

    return Calls(event)


def _report(outcome: Outcome, event: Event) -> list[Result]:
    """A small save is kept without a word."""
    from ccsetup.engine.system.text import count, first_few

    snapshot = outcome.snapshot
    if not outcome.save:
        return []
    event.log(f"saved {snapshot.id}: {snapshot.command}", saves=1)
    lost = [first_few(sorted(set(outcome.files)), _NAMED_FILES)] if outcome.files else []
    lost += [count(outcome.commits, "commit")] if outcome.commits else []
    lost += [count(outcome.stashes, "stash", "stashes")] if outcome.stashes else []
    if not (lost and (snapshot.is_important or outcome.is_large)):
        return []
    named = ", ".join(lost)
    text = f"ccsetup saved what this command discarded: {named}."
    if outcome.missing:
        missing = first_few(outcome.missing, _NAMED_FILES)
        text = f"ccsetup has a copy of {named} from before this command, and none of {missing}."
    if not snapshot.is_from_start:
        taken_at = time.strftime("%H:%M:%S", time.localtime(snapshot.time))
        text += f" The copy was taken at {taken_at}, before any permission prompt."
    return _tell(snapshot, event, text)


def _tell(snapshot: Snapshot, event: Event, text: str) -> list[Result]:
    from ccsetup.engine.hooks.undo.way_back import restoring_command

    command = restoring_command(snapshot.identity, snapshot.id, event.tool_name == "PowerShell")
    return [
        tell_person(f"{text} To bring it back: `ccsetup undo {snapshot.id}`, or `{command}`"),
        add_context(f"{text} If the user wants it back, this restores it: `{command}`"),
    ]


def _about_limits(snapshot: Snapshot, event: Event) -> list[Result]:
    uncovered = snapshot.uncovered()
    if not uncovered:
        return []
    from ccsetup.engine.system.text import first_few

    named = first_few(uncovered, _NAMED_FILES)
    return _tell_once(event, f"ccsetup undo does not cover {named}: there is too much to copy.")


def _tell_once(event: Event, text: str) -> list[Result]:
    return [tell_person(text)] if failures.is_news(event, text.partition(":")[0][:30]) else []
