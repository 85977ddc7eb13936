"""The guard's rules for wide deletion, by `rm`, `find` and `rsync --delete`.

A reason says what the command reaches. It claims no loss, since the path may not exist.
"""

from __future__ import annotations

import os

from ccsetup.engine.hooks.guard.find_filter import Filter
from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.expansion import UNKNOWN, UNSET, with_home
from ccsetup.engine.shell.find_command import FindCommand
from ccsetup.engine.shell.locations import Places
from ccsetup.engine.shell.program import Program
from ccsetup.engine.shell.rsync_command import RsyncCommand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.api import Event
    from ccsetup.engine.shell.locations import Location, Places

_NAME_INSTEAD = "Name the files or folders to remove instead."
_ASK_INSTEAD = "List it with `ls`, and leave deleting it to the user."
_FAILED_CD = "The folder that `cd` names is not there, so"
_HARMLESS_STEPS = ("cd", "pushd", "echo", "ls", "pwd")
_UNSET_VARIABLE = (
    "The variable in this path is not set, so this deletes from the root of the disk. Set it in "
    "the same command, and write `${NAME:?}`."
)


class _Target:
    """A path that a program deletes, or deletes from."""

    def __init__(
        self,
        path: str,
        action: str = "This deletes",
        is_remote: bool = False,
        only_outside: bool = False,
    ) -> None:
        self.path = path
        self.action = action  # The words before the path in a reason.
        self.is_remote = is_remote
        self.only_outside = only_outside  # In the project, the look decides.


def dangers(program: Program, event: Event) -> Iterator[tuple[str, str]]:
    targets = list(_TARGETS[program.name](program))
    if not targets:
        return
    places = Places(event.project_dir, event.cwd, reads_disk=not event.is_replay)
    cwd = _real_cwd(program, event)
    for target in targets:
        if danger := _danger(target, program, cwd, places):
            rule, reason = danger
            yield (
                rule,
                reason
                if cwd == program.scope.cwd
                else f"{_FAILED_CD} {reason[0].lower()}{reason[1:]}",
            )


def file_at_home(rm: Program, event: Event) -> str | None:
    """A file that a plain `rm` takes from the user's own folders, outside the project."""
    arguments = Arguments(rm.arguments)
    if rm.is_remote or arguments.has("-r", "-R", "--recursive", "--help"):
        return None
    places = Places(event.project_dir, event.cwd, reads_disk=not event.is_replay)
    for operand in arguments.operands:
        location = places.locate(operand, _real_cwd(rm, event))
        if location and places.is_visible_at_home(location) and places.is_outside(location):
            return location.shown
    return None


def _real_cwd(program: Program, event: Event) -> str:
    """After `cd missing;` the shell carries on where it was."""
    cwd = program.scope.cwd
    if event.is_replay or UNKNOWN in cwd or cwd == event.cwd or os.path.isdir(cwd):
        return cwd
    started = event.commands
    steps = started[: started.index(program) + 1]
    carries_on = all(step.joined_by in ("", ";", "|") for step in steps)
    makes_no_folder = all(step.name in _HARMLESS_STEPS for step in steps[:-1])
    return program.scope.lookup("OLDPWD")[0] if carries_on and makes_no_folder else cwd


def _danger(target: _Target, program: Program, cwd: str, places: Places) -> tuple[str, str] | None:
    is_remote = target.is_remote or program.is_remote
    if target.path in (f"{UNSET}/", f"{UNSET}/*") and not is_remote:
        return "delete-outside", _UNSET_VARIABLE
    cwd = UNKNOWN if target.is_remote else cwd
    location = places.locate(_as_meant(target.path, program), cwd, is_remote)
    if not location:
        return None
    if target.only_outside and not places.is_outside(location):
        return None
    judge = _remote_danger if is_remote else _local_danger
    return judge(f"{target.action} {location.shown}", location, places)


def _as_meant(path: str, program: Program) -> str:
    """Bash leaves a quoted ~ and %USERPROFILE% as they are, but whoever wrote one meant home."""
    if path.upper().startswith("%USERPROFILE%"):
        path = "~" + path[len("%USERPROFILE%") :].replace("\\", "/")
    if path == "~" or path.startswith("~/"):
        return with_home(path, program.scope)
    return path


def _local_danger(deed: str, location: Location, places: Places) -> tuple[str, str] | None:
    if places.covers_a_home(location):
        return "delete-home", f"{deed}, which may match anything in a home folder. {_NAME_INSTEAD}"
    if places.covers_the_project(location):
        reach = "which may match anything in the project, uncommitted work included"
        return "delete-project", f"{deed}, {reach}. {_NAME_INSTEAD}"
    if places.covers_the_history(location):
        reach = "where git keeps the project's history, and any unpushed commits"
        return "delete-project", f"{deed}, {reach}. {_NAME_INSTEAD}"
    if places.is_outside(location):
        reach = "which is outside the project, so no copy would be kept"
        return "delete-outside", f"{deed}, {reach}. {_ASK_INSTEAD}"
    return None


def _remote_danger(deed: str, location: Location, places: Places) -> tuple[str, str] | None:
    """Where the project is in a container or on another machine cannot be told."""
    where = "in a container or on another machine"
    if places.covers_a_remote_home(location):
        return (
            "delete-home",
            f"{deed} {where}, which may match anything in a home folder. {_NAME_INSTEAD}",
        )
    if places.covers_a_system_folder(location):
        reach = "which holds the system's programs or data"
        return "delete-outside", f"{deed} {where}, {reach}. {_NAME_INSTEAD}"
    return None


def _removed(program: Program) -> Iterator[_Target]:
    arguments = Arguments(program.arguments)
    is_recursive = arguments.has("-r", "-R", "--recursive") and not arguments.has("--help")
    if is_recursive:
        yield from (_Target(operand) for operand in arguments.operands if operand)
    elif not program.is_remote:
        for operand in filter(_sweeps, arguments.operands):
            yield _Target(operand, only_outside=True)
    if program.piped_from and program.via_xargs:
        yield from _listed_by(program.piped_from, is_recursive)


def _sweeps(operand: str) -> bool:
    """As `*` and `~/Documents/*.pdf` do. What is in a hidden folder is most often a tool's own."""
    *folders, name = operand.split("/")
    is_hidden = any(each.startswith(".") and each.strip(".") for each in folders)
    leaves_cwd = operand.startswith(("/", "../")) or operand[1:2] == ":"
    return operand == "*" or ("*" in name and leaves_cwd and not is_hidden)


def _listed_by(source: Program, is_recursive: bool) -> Iterator[_Target]:
    while source.piped_from and _keeps_most(source):
        source = source.piped_from
    if source.name == "find":
        yield from _found(source, is_piped=True)
    elif source.name == "ls" and is_recursive and not Arguments(source.arguments).operands:
        yield _Target("*")


def _keeps_most(step: Program) -> bool:
    """Of the lines piped to it."""
    return step.name == "sort" or (step.name == "grep" and Arguments(step.arguments).has("-v"))


def _found(program: Program, is_piped: bool = False) -> Iterator[_Target]:
    find = FindCommand(program.arguments)
    search = Filter(find, is_piped)
    if not search.deletes:
        return
    for start in find.starts:
        if not search.is_narrow:
            yield _Target(f"{start}/*", "With no narrow filter, this deletes from")
        elif search.picks_git:
            yield _Target(f"{start}/.git")
        else:
            yield _Target(f"{start}/{UNKNOWN}", "This deletes what it finds in")


def _mirrored(program: Program) -> Iterator[_Target]:
    """The folders from which `rsync --delete` removes whatever the source lacks."""
    rsync = RsyncCommand(program.arguments)
    if not rsync.deletes:
        return
    for source in rsync.sources:
        path = f"{rsync.destination.path}/{_mirrored_part(source.path)}"
        yield _Target(
            path, "This deletes every file that the source lacks from", rsync.destination.is_remote
        )


def _mirrored_part(source: str) -> str:
    """`a/` is copied onto the destination itself, and `a` onto the folder `a` in it."""
    name = source.rpartition("/")[2]
    if name in ("", ".", ".."):
        return "*"
    return UNKNOWN if "*" in name else f"{name}/*"


_TARGETS = {"rm": _removed, "find": _found, "rsync": _mirrored}
