"""Which files a tool call would write, and which branches a push would change."""

from __future__ import annotations

from ccsetup.engine.config.rule_format import EDITING_TOOLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.api import Event
    from ccsetup.engine.effects.files import Protected
    from ccsetup.engine.effects.writes import Change


def edited_path(event: Event) -> str:
    """Empty unless the call is by one of the editing tools."""
    if event.tool_name not in EDITING_TOOLS:
        return ""
    return event.file_path or str(event.tool_input.get("notebook_path") or "")


def shell_changes(event: Event) -> list[Change]:
    """What the command line shows that it does to this machine's files."""
    from ccsetup.engine.shell.read_only import is_everyday

    started = [program for program in event.commands if not program.is_remote]
    if all(map(is_everyday, started)) and all(each.name != "touch" for each in started):
        return []
    from ccsetup.engine.effects.powershell import uses_powershell, with_equivalents
    from ccsetup.engine.effects.writes import changes_of

    is_powershell = event.tool_name == "PowerShell" or uses_powershell(started)
    return changes_of(with_equivalents(started) if is_powershell else started)


def written_files(event: Event, lists: list[list[str]]) -> Iterator[Protected]:
    """Those that the call changes, among the files that a list of gitignore patterns names."""
    path = edited_path(event)
    changes = [] if path else shell_changes(event)
    if not (path or changes):
        return
    from ccsetup.engine.effects.files import ProtectedFiles

    files = ProtectedFiles(event, lists)
    if path:
        yield from filter(None, [files.written(event.cwd, path)])
    else:
        from ccsetup.engine.effects.reach import reached

        yield from reached(files, changes)
