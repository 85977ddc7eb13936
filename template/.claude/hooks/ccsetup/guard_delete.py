"""The guard's rules for recursive deletion, by `rm` and by `find`."""

from __future__ import annotations

import os

from runtime.arguments import Arguments
from runtime.expansion import UNKNOWN, UNSET, Scope, with_home
from runtime.programs import find_actions
from runtime.repository import repository_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from runtime import Event
    from runtime.programs import Program

_NAME_TESTS = {"-name", "-iname", "-path", "-ipath", "-wholename", "-regex", "-iregex"}
_OTHER_TESTS = {"-empty", "-size", "-newer", "-mtime", "-mmin", "-atime", "-ctime", "-xtype"}
_NAME_INSTEAD = "Name the files or folders to remove instead, as in `rm -r build`."
_ASK_INSTEAD = "List it with `ls`, and leave deleting it to the user."


def dangers(program: Program, event: Event) -> Iterator[tuple[str, str]]:
    if targets := list(_targets(program)):
        places = _Places(event)
        yield from filter(None, (places.danger(target, program.scope) for target in targets))


def _targets(program: Program) -> Iterator[str]:
    if program.name == "find":
        started = [os.path.basename(action[0]) for action in find_actions(program.arguments)]
        if "rm" in started or "-delete" in program.arguments:
            yield from _found_by(program.arguments)
        return
    arguments = Arguments(program.arguments)
    recursive = arguments.has("-r", "-R", "--recursive") and not arguments.has("--help")
    if recursive:
        yield from filter(None, arguments.operands)
    source = program.piped_from if program.via_xargs else None
    if source and source.name == "find":
        yield from _found_by(source.arguments)
    elif source and source.name == "ls" and recursive and not Arguments(source.arguments).operands:
        yield "*"


def _found_by(arguments: list[str]) -> Iterator[str]:
    """What `find` matches, as paths: all that is in each start folder, or only some of it."""
    words = [word for word in arguments if word not in ("-H", "-L", "-P", "-E", "-x")]
    count = next((at for at, word in enumerate(words) if word[:1] in "-(!"), len(words))
    padded = ["", *words, ""]
    tests = [
        (test, value)
        for before, test, value in zip(padded, words, padded[2:])
        if before not in ("!", "-not") and "-prune" not in (test, value)
    ]
    names = [value for test, value in tests if test in _NAME_TESTS]
    narrow = any(test in _OTHER_TESTS or (test, value) == ("-type", "l") for test, value in tests)
    if narrow or (names and "*" not in names):
        inside = ".git" if ".git" in names and "-prune" not in words else UNKNOWN
    else:
        inside = "*"
    return (f"{start}/{inside}" for start in words[:count] or ["."])


class _Places:
    def __init__(self, event: Event) -> None:
        self.home = _parts(os.path.expanduser("~"))
        roots = [event.project_dir, repository_root(event.project_dir)]
        # Claude may have moved to a worktree, whose `.git` is a file.
        if (current := repository_root(event.cwd)) and os.path.isfile(f"{current}/.git"):
            roots.append(current)
        found = [_parts(root) for root in roots if root]
        self.projects = [root for root in found if not _within(self.home, root)]
        self.works_at_home = not self.projects
        temporary = ["/tmp", "/var/tmp", *(os.environ.get(name) for name in ("TMPDIR", "TEMP"))]
        self.temporary = [_parts(folder) for folder in temporary if folder and folder != "/"]

    def danger(self, target: str, scope: Scope) -> tuple[str, str] | None:
        if target.startswith(UNSET) and target[len(UNSET) :] in ("/", "/*"):
            return "delete-outside", (
                "Nothing sets the variable in this path, so this would delete from the root of "
                "the disk. Written as `${NAME:?}`, an unset variable stops the command."
            )
        # A quoted ~ is taken as home too: whoever wrote it meant that.
        target = with_home(target, scope) if target[:2] in ("~", "~/") else target
        path = os.path.join(scope.cwd, target)
        known, unknown, rest = path.partition(UNKNOWN)
        if not known or target.startswith(UNKNOWN) or ".." in rest:
            return None
        if unknown:  # Something in that folder, though not which.
            parts = [*_parts(os.path.dirname(known)), UNKNOWN]
        elif path.endswith(("/", "/.", "/..")):
            parts = _parts(path)
        else:  # A link is removed, not followed.
            parts = [*_parts(os.path.dirname(path)), os.path.basename(path)]
        return self._judge(parts)

    def _judge(self, parts: list[str]) -> tuple[str, str] | None:
        shown = os.sep + os.sep.join(parts).replace(UNKNOWN, "...")
        everything = parts[-1:] in (["*"], ["**"])
        folder = parts[:-1] if everything else parts
        if _covers(folder, self.home):
            return "delete-home", f"{shown} takes in the whole home folder. {_NAME_INSTEAD}"
        for project in self.projects:
            if _covers(folder, project):
                lost = "the whole project, uncommitted work included"
                return "delete-project", f"Deleting {shown} would lose {lost}. {_NAME_INSTEAD}"
            git = [*project, ".git"]
            if _covers(folder, git) or any(_covers(folder, [*git, x]) for x in ("objects", "refs")):
                lost = "the repository's history, unpushed commits included"
                return "delete-project", f"Deleting {shown} would lose {lost}. {_NAME_INSTEAD}"
        if any(_within(parts, project) for project in self.projects):
            return None
        at_home = _within(parts, self.home)
        if at_home and self.works_at_home and len(folder) > len(self.home) + 1:
            return None
        for temporary in self.temporary:
            # Home itself may lie in the temporary folder, as it does in some sandboxes.
            scratch = not at_home or _within(temporary, self.home)
            if scratch and _within(parts[:-1], temporary):
                return None
        return "delete-outside", (
            f"{shown} is outside the project and the temporary folder, so nothing here could "
            f"bring it back. {_ASK_INSTEAD}"
        )


def _parts(path: str) -> list[str]:
    return [part for part in os.path.realpath(path[:4096]).split(os.sep) if part]


def _within(path: list[str], folder: list[str]) -> bool:
    return path[: len(folder)] == folder


def _covers(pattern: list[str], path: list[str]) -> bool:
    """Whether deleting `pattern`, which may hold wildcards, deletes `path`."""
    return len(pattern) <= len(path) and all(map(_matches, pattern, path))


def _matches(pattern: str, name: str) -> bool:
    if pattern == name or not any(char in pattern for char in "*?["):
        return pattern == name
    from fnmatch import fnmatchcase

    visible = pattern.startswith(".") or not name.startswith(".")
    return visible and fnmatchcase(name, pattern[:255].replace("[^", "[!"))
