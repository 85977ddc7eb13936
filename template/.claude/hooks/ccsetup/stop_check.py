"""Before a turn ends: reminds Claude of unsaved work, and runs the repository's own check."""

from __future__ import annotations

import os

from runtime import Event, Result, add_context

_FAILURE_CHARACTERS = 4000
_MOST_NAMES = 10


def stop(event: Event) -> list[Result]:
    # Speaking restarts the turn, so it happens once; and work may still be under way.
    if event.stop_hook_active or _has_running_tasks(event):
        return []
    in_cloud = os.environ.get("CLAUDE_CODE_REMOTE") == "true"
    messages = []
    if event.options["git"] == "always" or (event.options["git"] == "cloud" and in_cloud):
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
        return os.path.join(top, git(event.project_dir, "rev-parse", "--show-prefix") or "")
    return event.project_dir


def _unsaved_work(folder: str, in_cloud: bool) -> str | None:
    from runtime.process import git

    facts = []
    if status := git(folder, "-c", "core.quotePath=false", "status", "--porcelain"):
        names = [line[3:] for line in status.splitlines()]
        shown = ", ".join(names[:_MOST_NAMES]) + ", ..." * (len(names) > _MOST_NAMES)
        facts.append(f"{_count(len(names), 'uncommitted change')} ({shown})")
    unpushed = int(git(folder, "rev-list", "--count", "HEAD", "--not", "--remotes") or 0)
    if unpushed and git(folder, "remote"):
        facts.append(_count(unpushed, "unpushed commit"))
    if not facts:
        return None
    risk = " In a cloud session, work that is not committed and pushed is lost." * in_cloud
    return f"[STOP-CHECK] The repository has {' and '.join(facts)}.{risk}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _failed_check(event: Event, folder: str) -> str | None:
    from runtime.process import run
    from runtime.shorten import shorten
    from stop_check_files import fingerprint

    command, seconds = event.options["command"], event.options["timeout"]
    key, files = f"stop-check {folder}", fingerprint(folder)
    if files and event.project_store.get(key) == [event.mask(command), files]:
        return None
    done = run(command, folder, seconds)
    if done.status == 0:
        # Taken again, because the check may itself write files.
        event.project_store.set(key, [event.mask(command), fingerprint(folder)])
        event.log("the check passed")
        return None
    outcome = f"exited with {done.status}" if done.status else f"timed out after {seconds} s"
    event.log(f"the check {outcome}")
    details = shorten(event.mask(done.stdout), _FAILURE_CHARACTERS)
    return f"[STOP-CHECK] This repository's check, `{event.mask(command)}`, {outcome}:\n{details}"
