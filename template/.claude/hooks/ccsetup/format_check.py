"""Reports formatting faults with the command that fixes them, or fixes them when a turn ends.

It never rewrites a file during a turn: Claude's next edit would no longer match what is on disk.
"""

# Your formatter and linters leave this file alone, so that updates merge with your edits.
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: disable-error-code="import-not-found, import-untyped, no-any-return"
# fmt: off

from __future__ import annotations

from ccsetup.engine.api.results import if_restarted
from runtime import Event, Result, add_context, tell_person

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.hooks.format_check.run import Check
    from ccsetup.engine.toolchain.installed import Notice

# Each function imports what it needs, since most calls have nothing to do.

_DETAIL_CHARACTERS = 1500
_MOST_NAMES = 10
_TASKS_THAT_EDIT = ("subagent", "workflow")
_UNTOLD = "formatted since the last prompt"  # In the session's store.
# These are the repository's to put right, not the file's.
_SETUP_FAULTS = ("missing", "misconfigured")


def post_tool_use(event: Event) -> list[Result]:
    from ccsetup.engine.hooks.format_check.choice import choose
    from ccsetup.engine.toolchain.edited import locate

    file = locate(event.file_path, event)
    if not file:
        return []
    choices = choose(file, event.options)
    if not choices:
        return []
    if event.options["fix"] == "stop":
        from ccsetup.engine.hooks.format_check.pending import remember

        remember(file, event)
        return []
    from ccsetup.engine.hooks.format_check.run import Check

    checks = [Check(choice, file, event.options["timeout"]) for choice in choices]
    failed = [check for check in checks if check.outcome != "passed"]
    return _report(failed, event) if failed and not file.is_ignored_by_git() else []


def _report(failed: list[Check], event: Event) -> list[Result]:
    """One message for Claude, and what the person has to know."""
    texts = []
    for_person = []
    for check in failed:
        if check.outcome not in _SETUP_FAULTS:
            texts.append(_finding(check, event))
        elif notice := _setup_notice(check, event):
            texts.append(notice.for_claude)
            for_person.append(notice.for_person)
    if not texts:
        return []
    message = "\n\n".join(texts)
    event.log(message.partition("\n")[0])
    return [add_context(f"[FORMAT-CHECK] {message}"), *for_person]


def _setup_notice(check: Check, event: Event) -> Notice | None:
    """None if this session has been told."""
    from ccsetup.engine.toolchain.installed import Notice, is_first_time, missing_notice

    name = check.formatter.name
    if check.outcome == "missing":
        return missing_notice(name, "formatter", check.file, event)
    details = _excerpt(check.output, event)
    if not is_first_time(f"broken {name} {details.replace(check.file.path, '')}", event):
        return None
    broken = f"{name} cannot run: its configuration or installation is broken"
    return Notice(
        for_claude=f"{broken}. {check.file.from_root} was not checked.\n{details}",
        for_person=f"{broken}, so edits are not checked.\n{details}",
    )


def _finding(check: Check, event: Event) -> str:
    name = check.formatter.name
    path = check.file.from_root
    if check.outcome == "timed out":
        return f"{name} did not finish checking {path} in {check.seconds} s."
    if check.outcome == "unparsed":
        return (
            f"{name} could not check {path}: most likely a syntax error, not a formatting fault.\n"
            f"{_excerpt(check.output, event)}"
        )
    from ccsetup.engine.hooks.format_check.fix import changes, fix_command

    return (
        f"{path} is not formatted as {name} would. "
        f"This fixes it: {fix_command(check, event.cwd)}\n{_excerpt(changes(check), event)}"
    )


def _excerpt(details: str, event: Event) -> str:
    text = event.mask(details).strip()
    if len(text) <= _DETAIL_CHARACTERS:
        return text
    return f"{text[:_DETAIL_CHARACTERS]}\n[...]"


def stop(event: Event) -> list[Result]:
    """Formats the files that Claude edited. It never restarts the turn to say so."""
    if event.options["fix"] != "stop" or _is_still_editing(event):
        return []
    from ccsetup.engine.hooks.format_check.fix import failed_checks, fix

    formatted, left, results = [], [], []
    for check in failed_checks(event):
        if check.outcome == "unformatted" and fix(check):
            formatted.append(check.file.from_root)
        elif check.outcome not in _SETUP_FAULTS:
            left.append(check.file.from_root)
        # The Stop after a restart has no reply, and would use up what is said only once.
        elif not event.stop_hook_active and (notice := _setup_notice(check, event)):
            results.append(notice.for_person)
    outcomes = {"formatted": formatted, "could not format": left}
    if parts := [f"{verb} {_listed(paths)}" for verb, paths in outcomes.items() if paths]:
        results.insert(0, tell_person(f"ccsetup: {'; '.join(parts)}."))
    if formatted:
        store = event.session_store
        store.set(_UNTOLD, sorted({*store.get(_UNTOLD, []), *formatted}))
        results.append(if_restarted(_news(formatted, "just now")))
    return results


def _is_still_editing(event: Event) -> bool:
    """A task in the background wakes Claude when it ends, so another Stop will come."""
    return any(
        task.get("type") in _TASKS_THAT_EDIT
        and task.get("status", "running") in ("running", "pending")
        for task in event.payload.get("background_tasks") or []
    )


def _listed(paths: list[str]) -> str:
    names = list(dict.fromkeys(paths))
    if len(names) > _MOST_NAMES:
        return f"{len(names)} files"
    return ", ".join(names)


def _news(paths: list[str], when: str) -> str:
    fact = f"These were formatted {when}, so earlier text may no longer match"
    return f"[FORMAT-CHECK] {fact}: {', '.join(dict.fromkeys(paths))}"


def news_for_claude(event: Event) -> list[Result]:
    """Claude Code shows a change on disk by itself, but not always in a resumed session."""
    paths = event.session_store.get(_UNTOLD)
    if not paths:
        return []
    event.session_store.set(_UNTOLD, [])
    return [add_context(_news(paths, "when the last turn ended"))]


def user_prompt_submit(event: Event) -> list[Result]:
    if event.options["fix"] != "stop":
        return []

    return news_for_claude(event)
