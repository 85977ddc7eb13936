"""Compares a file's findings with those from before an edit."""

from __future__ import annotations

from collections.abc import Iterator

from ccsetup.engine.api import Event
from ccsetup.engine.hooks.lint import pending
from ccsetup.engine.hooks.lint.baseline import text_before
from ccsetup.engine.hooks.lint.choice import Choice, choose
from ccsetup.engine.hooks.lint.findings import Finding, brought_in
from ccsetup.engine.hooks.lint.parsers import CannotLintError
from ccsetup.engine.hooks.lint.run import NotInstalledError, Run
from ccsetup.engine.toolchain.edited import EditedFile, locate


def new_findings(file: EditedFile, choice: Choice, event: Event) -> list[Finding]:
    """Those that can wait are held instead."""
    run = Run(choice, file, event.options["timeout"])
    after = run.now()
    if not after.findings:
        return []
    text = text_before(event, run.text)
    if text is None:
        return []
    new = brought_in(run.earlier(text), after)
    if waiting := [finding for finding in new if finding.can_wait]:
        pending.hold(waiting, after, file.path, choice.name, event)
    return [finding for finding in new if not finding.can_wait]


def findings_left(event: Event) -> Iterator[tuple[list[Finding], EditedFile, Choice]]:
    """Those that were held, and are still there when the turn ends."""
    for path, by_linter in pending.take(event).items():
        if file := locate(path, event):
            for choice in choose(file, event):
                if kinds := by_linter.get(choice.name):
                    yield _still_there(kinds, file, choice, event), file, choice


def _still_there(
    kinds: pending.Kinds, file: EditedFile, choice: Choice, event: Event
) -> list[Finding]:
    try:
        return pending.still_there(kinds, Run(choice, file, event.options["timeout"]).now())
    except (NotInstalledError, CannotLintError):
        event.log(f"{choice.name} could not lint {file.from_root} again")
        return []
