"""Before a turn ends: reminds Claude of unsaved work, and runs the repository's own check."""

# Your formatter and linters leave this file alone, so that updates merge with your edits.
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: disable-error-code="import-not-found, import-untyped, no-any-return"
# fmt: off

from __future__ import annotations

from ccsetup.engine.api.location import applies_here, checkout_of, in_cloud
from runtime import Event, Result, add_context

_FAILURE_CHARACTERS = 4000
_CLOUD_RISK = "In a cloud session, work that is not committed and pushed is lost."
_TASKS_THAT_END = ("subagent", "workflow")


def stop(event: Event) -> list[Result]:
    # Speaking restarts the turn, so it happens once; and a plan may change no file.
    if event.stop_hook_active or event.payload.get("permission_mode") == "plan":
        return []
    reminds = applies_here(event.options["git"])
    checks = bool(event.options["command"].strip())
    if not (reminds or checks) or _will_be_woken(event):
        return []
    folder = checkout_of(event)
    failure = reminder = None
    if checks:  # First, because it may write files.
        failure = _failed_check(event, folder)
    if reminds:
        reminder = _unsaved_work(event, folder)
    return [add_context(message) for message in (reminder, failure) if message]


def _will_be_woken(event: Event) -> bool:
    """A shell command is never waited for: it wakes Claude by ending, and a server never ends."""
    tasks = [
        task
        for task in event.payload.get("background_tasks") or []
        if task.get("status", "running") in ("running", "pending") and task.get("type") != "shell"
    ]
    if any(task.get("type") in _TASKS_THAT_END for task in tasks):
        return True
    # A monitor is started to wake Claude, but may stay on afterwards: each gets one wait.
    return _is_news(event, "stop-check tasks", [str(task.get("id")) for task in tasks])


def _is_news(event: Event, key: str, states: list[str]) -> bool:
    """Whether one of `states` has come about since this session last asked."""
    before = event.session_store.get(key, [])
    if states != before:
        event.session_store.set(key, states)
    return not set(states) <= set(before)


def _unsaved_work(event: Event, folder: str) -> str | None:
    from ccsetup.engine.hooks.stop_check.unsaved import unsaved_work

    facts = unsaved_work(folder, event.transcript_path)
    if not _is_news(event, f"stop-check unsaved {folder}", [fact.state for fact in facts]):
        return None
    message = f"[STOP-CHECK] The repository has {' and '.join(fact.text for fact in facts)}."
    if in_cloud():
        return f"{message} {_CLOUD_RISK}"
    return message


def _failed_check(event: Event, folder: str) -> str | None:
    from ccsetup.engine.excerpt.shorten import shorten
    from ccsetup.engine.system.file_states import fingerprint
    from ccsetup.engine.system.process import run

    command = event.options["command"]
    masked_command = event.mask(command)
    seconds = event.options["timeout"]
    # A pass holds for every session, but each one has to be told of a failure.
    last_pass = f"stop-check {folder}"
    last_failure = f"stop-check failed {folder}"
    passed = event.project_store.get(last_pass)
    failed = event.session_store.get(last_failure)
    files = fingerprint(folder)
    if files and passed == [masked_command, files]:
        return None
    if files and failed == [masked_command, files, seconds]:
        return None
    done = run(command, folder, seconds)
    files = fingerprint(folder)  # Taken again, because the check may itself write files.
    if done.status == 0:
        event.project_store.set(last_pass, [masked_command, files])
        event.session_store.set(last_failure, None)
        event.log("the check passed")
        return None
    outcome = _outcome(done.status, seconds)
    event.log(f"the check {outcome}")
    failure = [masked_command, files, seconds]
    if failure == failed:  # With too many files to compare, it is said once until it passes.
        return None
    event.session_store.set(last_failure, failure)
    details = shorten(event.mask(done.stdout), _FAILURE_CHARACTERS)
    return f"[STOP-CHECK] This repository's check, `{masked_command}`, {outcome}:\n{details or '(no output)'}"


def _outcome(status: int | None, seconds: float) -> str:
    if status is None:
        return f"timed out after {seconds} s"
    return f"exited with {status}"
