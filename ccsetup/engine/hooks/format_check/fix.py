"""Formats the files that Claude edited. It never restarts the turn to say so."""

from __future__ import annotations

from ccsetup.engine.api import Event, Result, tell_person
from ccsetup.engine.api.results import if_restarted
from ccsetup.engine.hooks.format_check.formatters import choose
from ccsetup.engine.hooks.format_check.pending import news, note_formatted, take_all
from ccsetup.engine.hooks.format_check.run import PASSED, UNFORMATTED, Check
from ccsetup.engine.system.bounded import UNREAD_MARK
from ccsetup.engine.system.process import run
from ccsetup.engine.toolchain.installed import find_program

_TASKS_THAT_EDIT = ("subagent", "workflow")
_MOST_NAMES = 10


def format_edited_files(event: Event) -> list[Result]:
    if _is_still_editing(event):
        return []
    turn = _Turn(event)
    for file in take_all(event):
        if not file.is_ignored_by_git():
            for choice in choose(file, event.options):
                turn.settle(Check(choice, file, event.options["timeout"]))
    note_formatted(turn.formatted, event)
    results = turn.results()
    if turn.formatted:
        results.append(if_restarted(news(turn.formatted, "just now")))
    return results


def _is_still_editing(event: Event) -> bool:
    """A task in the background wakes Claude when it ends, so another Stop will come."""
    return any(
        task.get("type") in _TASKS_THAT_EDIT
        and task.get("status", "running") in ("running", "pending")
        for task in event.payload.get("background_tasks") or []
    )


class _Turn:
    def __init__(self, event: Event) -> None:
        self._event = event
        self.formatted: list[str] = []
        self._left: list[str] = []
        self._notices: list[Result] = []

    def settle(self, check: Check) -> None:
        if check.outcome == PASSED:
            return
        from ccsetup.engine.hooks.format_check.messages import SETUP_FAULTS, setup_notice

        if check.outcome == UNFORMATTED and _fix(check):
            self.formatted.append(check.file.from_root)
        elif check.outcome not in SETUP_FAULTS:
            self._left.append(check.file.from_root)
        # The Stop after a restart has no reply, and would use up what is said only once.
        elif not self._event.stop_hook_active and (notice := setup_notice(check, self._event)):
            self._notices.append(notice.for_person)

    def results(self) -> list[Result]:
        outcomes = {"formatted": self.formatted, "could not format": self._left}
        parts = [f"{verb} {_listed(paths)}" for verb, paths in outcomes.items() if paths]
        if not parts:
            return self._notices
        return [tell_person(f"ccsetup: {'; '.join(parts)}."), *self._notices]


def _fix(check: Check) -> bool:
    formatter = check.formatter
    if formatter.name == "rustfmt" and formatter.is_known:
        return _write_output(check)  # Given a file, it would also format each module named in it.
    if not find_program(formatter.fix[0], check.file):
        return False
    return run(check.command(formatter.fix), check.folder, check.seconds).status == 0


def _write_output(check: Check) -> bool:
    if not check.output or UNREAD_MARK in check.output:
        return False
    try:
        with open(check.file.path, "wb") as file:
            file.write(check.output.encode())
    except PermissionError:
        return False
    return True


def _listed(paths: list[str]) -> str:
    names = list(dict.fromkeys(paths))
    if len(names) > _MOST_NAMES:
        return f"{len(names)} files"
    return ", ".join(names)
