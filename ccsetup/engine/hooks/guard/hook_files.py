"""Finds a call that changes the hooks themselves: their scripts, their tuning or their wiring."""

from __future__ import annotations

import os

from ccsetup.engine.effects import edited_path, shell_changes
from ccsetup.engine.effects.files import ProtectedFiles
from ccsetup.engine.effects.reach import reached
from ccsetup.engine.effects.writes import REMOVE_TREE, Change
from ccsetup.engine.losses.git_command import GitCommand
from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.system.folders import user_claude_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.api import Event
    from ccsetup.engine.shell.program import Program

# In a project's .claude folder, or in the user's.
_FILES = (
    *("/hooks/ccsetup/", "/hooks/custom/", "/skills/ccsetup/", "/ccsetup.json"),
    *("/ccsetup.local.json", "/ccsetup-accepted.json", "/settings.json", "/settings.local.json"),
)
_IN_PROJECT = [*(f"/.claude{name}" for name in _FILES), "/.git/claude-hooks/"]
_WRITING_COMMANDS = (
    *("new", "update", "add", "remove", "uninstall", "restore"),
    *("sync", "adopt", "create", "accept"),
    *("config set", "config unset", "rule add", "rule remove", "fleet update"),
)
_ONLY_SHOWS = ("--dry-run", "--check", "--pretend", "--help", "-h")


def change_to_hooks(event: Event) -> str | None:
    """What the call changes, as the object of a sentence."""
    started = [program for program in event.commands if not program.is_remote]
    if any(map(_is_writing_tool, started)):
        return "ccsetup's hooks"
    if event.is_replay:
        return None
    path = edited_path(event)
    changes = shell_changes(event) + [each for program in started for each in _replaced(program)]
    if not (path or changes):
        return None
    places = [
        ProtectedFiles(event, [_IN_PROJECT]),
        ProtectedFiles(event, [_IN_PROJECT], event.project_dir),  # It may be below the root.
        ProtectedFiles(event, [list(_FILES)], user_claude_dir()),
    ]
    for files in places:
        found = files.written(event.cwd, path) if path else next(reached(files, changes), None)
        if found:
            return os.path.normpath(found.path)
    return None


def _is_writing_tool(program: Program) -> bool:
    if program.name not in ("ccsetup", "copier"):
        return False
    arguments = Arguments(program.arguments, "-C -a --answers-file")
    command = " ".join(arguments.operands[:2])
    if any(flag in arguments.flags for flag in _ONLY_SHOWS):
        return False
    if program.name == "copier":
        return command.startswith(("update", "recopy")) and os.path.isdir(
            os.path.join(program.scope.cwd, ".claude", "hooks", "ccsetup")
        )
    if command == "adopt" and "--all" not in arguments.flags:
        return False  # It only lists.
    is_repair = command == "doctor" and "--fix" in arguments.flags
    return is_repair or any(f"{command} ".startswith(f"{each} ") for each in _WRITING_COMMANDS)


def _replaced(program: Program) -> list[Change]:
    """What `protect` lets pass, and can still turn a hook off: another version, or another mode."""
    paths, cwd = [], program.scope.cwd
    if program.name == "chmod" and not program.text.startswith("chmod +x"):
        paths = Arguments(program.arguments).operands[1:]
    elif program.name == "git" and (git := GitCommand(program)).name in ("checkout", "restore"):
        paths, cwd = [] if git.has("-S", "--staged") else git.operands, git.folder
    changes = [Change(REMOVE_TREE, path, program) for path in paths if path not in (".", "./")]
    for change in changes:
        change.cwd = cwd
    return changes
