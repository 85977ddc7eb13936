"""Reports formatting faults with the command that fixes them.

It never rewrites a file: Claude's next edit would no longer match what is on disk.
"""

from __future__ import annotations

from format_check_tools import FORMATTERS, Choice, Formatter
from runtime import Event, Result
from runtime.tools.edited import locate


def post_tool_use(event: Event) -> list[Result]:
    file = locate(event.file_path, event)
    if not file:
        return []
    choices = _choose(file.from_root, file.folders, event)
    if not choices:
        return []
    import format_check_run  # Slow to import, so only once there is a formatter to run.

    return format_check_run.report(file, choices, event)


def _choose(path: str, folders: list[str], event: Event) -> list[Choice]:
    """At most one formatter that we know, and each of the user's own that covers `path`."""
    root = folders[-1]
    named = event.options["formatters"]
    own = [Formatter(**entry) for entry in event.options["custom"]]
    candidates = _known_candidates(path, named, own)
    choices = []
    if configured := _nearest_configured(candidates, folders):
        choices.append(configured)
    elif named and candidates:  # A formatter that the user names needs no configuration.
        choices.append(Choice(candidates[0], root))
    for formatter in own:
        if formatter.covers(path):
            choices.append(Choice(formatter, root))
    return choices


def _known_candidates(path: str, named: list[str], own: list[Formatter]) -> list[Formatter]:
    """An entry of the user's own takes the place of ours with the same name."""
    replaced = {formatter.name for formatter in own}
    candidates = []
    for formatter in FORMATTERS:
        is_wanted = not named or formatter.name in named
        if is_wanted and formatter.name not in replaced and formatter.covers(path):
            candidates.append(formatter)
    return candidates


def _nearest_configured(candidates: list[Formatter], folders: list[str]) -> Choice | None:
    for folder in folders:
        for formatter in candidates:
            if formatter.is_configured_in(folder):
                return Choice(formatter, folder)
    return None
