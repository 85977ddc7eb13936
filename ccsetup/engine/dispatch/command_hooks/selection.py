"""Picks the command hooks that match an event."""

from __future__ import annotations

import os

from ccsetup.engine.config.matcher import matches
from ccsetup.engine.dispatch.command_hooks import definition
from ccsetup.engine.system.fast import Regex
from ccsetup.engine.system.folders import is_same, user_claude_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.api.event import Event
    from ccsetup.engine.dispatch.command_hooks.definition import Definition

# A path from the project's folder, or a script's relative one, unless output is sent there.
_PROJECT_FILE = Regex(
    r"""(?:^|(?<!>)\s)["']?(?:\$\{?CLAUDE_PROJECT_DIR\b[^/\s]*/([\w./-]+)"""
    r"""|([\w.][\w./-]*\.(?:sh|py|[cm]?[jt]s|rb|pl|ps1)))(?![^\s"';&|)])"""
)


def matching(paths: list[str], run_elsewhere: list[str], event: Event) -> list[Definition]:
    """Of the descriptions at `paths`. Each runs once, even if the other level has it too."""
    taken = {_identity(each) for each in _matching(run_elsewhere, event)}
    chosen = []
    for each in _matching(paths, event):
        if _identity(each) not in taken and not _lacks_its_project(each, event):
            taken.add(_identity(each))
            chosen.append(each)
    return chosen


def _matching(paths: list[str], event: Event) -> list[Definition]:
    found = []
    for path in paths:
        try:
            described = definition.read(path)
        except definition.BadDefinition:
            continue  # Told once a session, with the files that never run.
        if _is_matched(described, event) and _meets_condition(described, event):
            found.append(described)
    return found


def _is_matched(described: Definition, event: Event) -> bool:
    field = described.rules.matched_field
    value = event.payload.get(field)
    if not value or not isinstance(value, str):
        return True
    return matches(described.matcher, os.path.basename(value) if field == "file_path" else value)


def _meets_condition(described: Definition, event: Event) -> bool:
    if not described.condition:
        return True
    from ccsetup.engine.dispatch.command_hooks.condition import is_met

    return is_met(described.condition, event)


def _lacks_its_project(described: Definition, event: Event) -> bool:
    """`sync` copies a project's handler to the user level, but not the scripts that it starts."""
    users_folder = os.path.join(user_claude_dir(), "hooks", "custom")
    if not described.is_from_a_project or not is_same(described.folder, users_folder):
        return False
    named = [found[1] or found[2] for found in _PROJECT_FILE.finditer(" ".join(described.words))]
    return not all(os.path.exists(os.path.join(event.project_dir, path)) for path in named)


def _identity(described: Definition) -> tuple[str, ...]:
    """Claude Code tells handlers apart by what they run, and ccsetup its hooks by name."""
    if described.is_adopted:
        return (described.shell or "bash", described.condition, *described.words)
    return (described.name,)
