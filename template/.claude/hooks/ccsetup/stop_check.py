"""Before a turn ends: reminds Claude of unsaved work, and runs the repository's own check."""

from __future__ import annotations

import os

from runtime import Event, Result, add_context

_FAILURE_CHARACTERS = 4000
_MOST_NAMES = 10
_STATUS_COLUMNS = len("XY ")  # Before the name, in a line of `git status --porcelain`.
_CLOUD_RISK = "In a cloud session, work that is not committed and pushed is lost."


def stop(event: Event) -> list[Result]:
    # Speaking restarts the turn, so it happens once; and work may still be under way.
    if event.stop_hook_active or _has_running_tasks(event):
        return []
    in_cloud = os.environ.get("CLAUDE_CODE_REMOTE") == "true"
    when = event.options["git"]
    messages = []
    if when == "always" or (when == "cloud" and in_cloud):
        messages.append(_unsaved_work(_checkout(event), in_cloud))
    if event.options["command"].strip():
        messages.append(_failed_check(event, _checkout(event)))
    return [add_context(message) for message in messages if message]


def _has_running_tasks(event: Event) -> bool:
    tasks = event.payload.get("background_tasks") or []
    return any(task.get("status", "running") in ("running", "pending") for task in tasks)


def _checkout(event: Event) -> str:
    """The project's folder, or the same folder in the worktree that Claude has moved to."""
    from runtime.process import git

    def shared_folder(folder: str) -> str | None:
        common = git(folder, "rev-parse", "--git-common-dir")
        return common and os.path.realpath(os.path.join(folder, common))

    top = git(event.cwd, "rev-parse", "--show-toplevel")
    if top and shared_folder(event.cwd) == shared_folder(event.project_dir):
        below_top = git(event.project_dir, "rev-parse", "--show-prefix") or ""
        return os.path.join(top, below_top)
    return event.project_dir


def _unsaved_work(folder: str, in_cloud: bool) -> str | None:
    facts = [fact for fact in (_uncommitted(folder), _unpushed(folder)) if fact]
    if not facts:
        return None
    message = f"[STOP-CHECK] The repository has {' and '.join(facts)}."
    if in_cloud:
        return f"{message} {_CLOUD_RISK}"
    return message


def _uncommitted(folder: str) -> str | None:
    from runtime.process import git

    status = git(folder, "-c", "core.quotePath=false", "status", "--porcelain")
    if not status:
        return None
    names = [line[_STATUS_COLUMNS:] for line in status.splitlines()]
    shown = names[:_MOST_NAMES]
    if len(names) > _MOST_NAMES:
        shown.append("...")
    return f"{_count(len(names), 'uncommitted change')} ({', '.join(shown)})"


def _unpushed(folder: str) -> str | None:
    from runtime.process import git

    commits = int(git(folder, "rev-list", "--count", "HEAD", "--not", "--remotes") or 0)
    if commits and git(folder, "remote"):
        return _count(commits, "unpushed commit")
    return None


def _count(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number} {noun}s"


def _failed_check(event: Event, folder: str) -> str | None:
    from runtime.process import run
    from runtime.shorten import shorten
    from stop_check_files import fingerprint

    command = event.options["command"]
    masked_command = event.mask(command)
    seconds = event.options["timeout"]
    last_pass = f"stop-check {folder}"
    files = fingerprint(folder)
    if files and event.project_store.get(last_pass) == [masked_command, files]:
        return None
    done = run(command, folder, seconds)
    if done.status == 0:
        # Taken again, because the check may itself write files.
        event.project_store.set(last_pass, [masked_command, fingerprint(folder)])
        event.log("the check passed")
        return None
    outcome = _outcome(done.status, seconds)
    event.log(f"the check {outcome}")
    details = shorten(event.mask(done.stdout), _FAILURE_CHARACTERS)
    return f"[STOP-CHECK] This repository's check, `{masked_command}`, {outcome}:\n{details}"


def _outcome(status: int | None, seconds: float) -> str:
    if status is None:
        return f"timed out after {seconds} s"
    return f"exited with {status}"
