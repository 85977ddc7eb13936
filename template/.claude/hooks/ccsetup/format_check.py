"""Reports formatting faults with the command that fixes them.

It never rewrites a file: Claude's next edit would no longer match what is on disk.
"""

from __future__ import annotations

import os

from format_check_tools import FORMATTERS, Formatter
from runtime import Event, Result
from runtime.repository import repository_root


def post_tool_use(event: Event) -> list[Result]:
    file = os.path.realpath(os.path.join(event.cwd, event.file_path))
    folders = _folders_above(file, event) if os.path.isfile(file) else []
    chosen = _formatters(file, folders, event) if folders else []
    if not chosen:
        return []
    import format_check_run

    return format_check_run.report(file, folders, chosen, event)


def _folders_above(file: str, event: Event) -> list[str]:
    """From the file's folder up to the root of the project or worktree; none for a file outside."""
    roots = [repository_root(event.cwd), repository_root(event.project_dir), event.project_dir]
    for root in (os.path.realpath(root) for root in roots if root):
        if file.startswith(os.path.join(root, "")):
            folders = [os.path.dirname(file)]
            while folders[-1] != root:
                folders.append(os.path.dirname(folders[-1]))
            return folders
    return []


def _formatters(file: str, folders: list[str], event: Event) -> list[tuple[Formatter, str]]:
    """The formatters to run, each with the folder whose configuration it should see."""
    root, named = folders[-1], event.options["formatters"]
    relative = os.path.relpath(file, root)
    own = [Formatter(**entry) for entry in event.options["custom"]]
    known = [
        each
        for each in FORMATTERS
        if each.covers(relative)
        and (each.name in named or not named)
        and each.name not in [formatter.name for formatter in own]
    ]
    configured = ((each, f) for f in folders for each in known if each.is_configured_in(f))
    found = next(configured, (known[0], root) if known and named else None)
    return ([found] if found else []) + [(each, root) for each in own if each.covers(relative)]
