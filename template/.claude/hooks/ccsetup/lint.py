"""Reports what the repository's linter finds after an edit, and did not find before it.

The imports are inside the functions, since most calls have nothing to lint.
"""

# Your formatter and linters leave this file alone, so that updates merge with your edits.
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: disable-error-code="import-not-found, import-untyped, no-any-return"
# fmt: off

from __future__ import annotations

from ccsetup.engine.hooks.lint.linters import HELD_KEY, KNOWN
from runtime import Event, Result, add_context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.hooks.lint.choice import Choice
    from ccsetup.engine.hooks.lint.findings import Finding
    from ccsetup.engine.toolchain.edited import EditedFile
    from ccsetup.engine.toolchain.installed import Notice

_MOST_FINDINGS = 20
_FINDING_CHARACTERS = 250
_FAILURE_CHARACTERS = 600


def after_edit(file: EditedFile, choices: list[Choice], event: Event) -> list[Result]:
    from ccsetup.engine.hooks.lint.compare import new_findings
    from ccsetup.engine.hooks.lint.parsers import CannotLintError
    from ccsetup.engine.hooks.lint.run import NotInstalledError
    from ccsetup.engine.toolchain.installed import missing_notice

    if file.is_ignored_by_git():
        return []
    lines = []
    notices = []
    for choice in choices:
        try:
            lines += _lines(new_findings(file, choice, event), file, choice)
        except NotInstalledError:
            notices.append(missing_notice(choice.name, "linter", file, event))
        except CannotLintError as error:
            notices.append(_failure_notice(choice, str(error), event))
    results = _listed(f"New in {file.from_root} with this edit:", lines, event)
    for notice in filter(None, notices):
        results += [add_context(f"[LINT] {notice.for_claude}"), notice.for_person]
    return results


def at_stop(event: Event) -> list[Result]:
    """An unused import, say, is normal between two edits. It is reported only if it stays."""
    from ccsetup.engine.hooks.lint.compare import findings_left

    lines = []
    for findings, file, choice in findings_left(event):
        lines += _lines(findings, file, choice)
    return _listed("Earlier edits brought these in, and they are still there:", lines, event)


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
    from ccsetup.engine.toolchain.installed import Notice, is_first_time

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


def post_tool_use(event: Event) -> list[Result]:
    is_known_kind = any(event.file_path.endswith(linter.suffixes) for linter in KNOWN)
    if event.is_replay or not (is_known_kind or event.options["custom"]):
        return []
    from ccsetup.engine.hooks.lint.choice import choose
    from ccsetup.engine.toolchain.edited import locate

    file = locate(event.file_path, event)
    if not file:
        return []
    choices = choose(file, event)
    if not choices:
        return []
    return after_edit(file, choices, event)


def stop(event: Event) -> list[Result]:
    if event.is_replay or event.stop_hook_active or not event.session_store.get(HELD_KEY):
        return []
    return at_stop(event)
