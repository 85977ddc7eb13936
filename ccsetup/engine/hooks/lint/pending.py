"""Remembers the findings that wait for the end of the turn."""

from __future__ import annotations

from ccsetup.engine.api import Event
from ccsetup.engine.hooks.lint.findings import Finding, Report, beyond
from ccsetup.engine.hooks.lint.linters import HELD_KEY

# For each kind that is held: the marks of those findings of it that the file had before.
Kinds = dict[str, list[str]]
Held = dict[str, dict[str, Kinds]]  # By the file's path, and then by the linter's name.


def hold(waiting: list[Finding], report: Report, path: str, linter: str, event: Event) -> None:
    held: Held = event.session_store.get(HELD_KEY) or {}
    kinds = held.setdefault(path, {}).setdefault(linter, {})
    old = report.marks_by_kind([each for each in report.findings if each not in waiting])
    for finding in waiting:
        kinds.setdefault(finding.kind, old.get(finding.kind, []))
    event.session_store.set(HELD_KEY, held)


def take(event: Event) -> Held:
    """All that is held, which is then forgotten."""
    held: Held = event.session_store.get(HELD_KEY) or {}
    event.session_store.set(HELD_KEY, None)
    return held


def still_there(kinds: Kinds, report: Report) -> list[Finding]:
    return beyond(kinds, [each for each in report.findings if each.kind in kinds], report)
