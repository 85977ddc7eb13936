"""Lints after an edit and at the end of a turn, and words what is new."""

from __future__ import annotations

from ccsetup.engine.api import Event, Result, add_context
from ccsetup.engine.hooks.lint import pending
from ccsetup.engine.hooks.lint.baseline import text_before
from ccsetup.engine.hooks.lint.choice import Choice, choose
from ccsetup.engine.hooks.lint.findings import Finding, brought_in
from ccsetup.engine.hooks.lint.parsers import CannotLintError
from ccsetup.engine.hooks.lint.run import NotInstalledError, Run
from ccsetup.engine.toolchain.edited import EditedFile, locate
from ccsetup.engine.toolchain.installed import Notice, is_first_time, missing_notice

_MOST_FINDINGS = 20
_FINDING_CHARACTERS = 250
_FAILURE_CHARACTERS = 600


def after_edit(file: EditedFile, choices: list[Choice], event: Event) -> list[Result]:
    if file.is_ignored_by_git():
        return []
    lines = []
    notices = []
    for choice in choices:
        try:
            lines += _lines(_new_findings(file, choice, event), file, choice)
        except NotInstalledError:
            notices.append(missing_notice(choice.name, "linter", file, event))
        except CannotLintError as error:
            notices.append(_failure_notice(choice, str(error), event))
    results = _listed(f"New in {file.from_root} with this edit:", lines, event)
    for notice in filter(None, notices):
        results += [add_context(f"[LINT] {notice.for_claude}"), notice.for_person]
    return results


def at_stop(event: Event) -> list[Result]:
    lines = []
    for path, by_linter in pending.take(event).items():
        if file := locate(path, event):
            for choice in choose(file, event):
                if kinds := by_linter.get(choice.name):
                    lines += _lines(_still_there(kinds, file, choice, event), file, choice)
    return _listed("Earlier edits brought these in, and they are still there:", lines, event)


def _new_findings(file: EditedFile, choice: Choice, event: Event) -> list[Finding]:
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


def _still_there(
    kinds: pending.Kinds, file: EditedFile, choice: Choice, event: Event
) -> list[Finding]:
    try:
        return pending.still_there(kinds, Run(choice, file, event.options["timeout"]).now())
    except (NotInstalledError, CannotLintError):
        event.log(f"{choice.name} could not lint {file.from_root} again")
        return []


def _lines(findings: list[Finding], file: EditedFile, choice: Choice) -> list[str]:
    if choice.is_custom:
        return [f"{each.message} ({choice.name})" for each in findings]
    lines = []
    for each in findings:
        source = f"{choice.name} {each.rule}".strip()
        lines.append(f"{file.from_root}:{each.line}: {each.message} ({source})")
    return lines


def _listed(heading: str, lines: list[str], event: Event) -> list[Result]:
    if not lines:
        return []
    # Masked as one text, since a secret may take several lines.
    masked = event.mask("\n".join(lines)).splitlines()
    shown = [_cut(line, _FINDING_CHARACTERS) for line in masked[:_MOST_FINDINGS]]
    if len(masked) > _MOST_FINDINGS:
        shown.append(f"[and {len(masked) - _MOST_FINDINGS} more]")
    event.log(shown[0], findings=len(lines))
    return [add_context("\n".join([f"[LINT] {heading}", *shown]))]


def _failure_notice(choice: Choice, output: str, event: Event) -> Notice | None:
    if not is_first_time(f"lint failed {choice.name} {choice.folder}", event):
        return None
    details = _cut(event.mask(output).strip(), _FAILURE_CHARACTERS)
    return Notice(
        for_claude=f"{choice.name} could not run, so this edit was not linted.\n{details}",
        for_person=f"{choice.name} could not run, so an edit was not linted.\n{details}",
    )


def _cut(text: str, characters: int) -> str:
    if len(text) <= characters:
        return text
    return f"{text[:characters]} [...]"
