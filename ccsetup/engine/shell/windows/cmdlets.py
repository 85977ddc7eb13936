"""PowerShell's own commands: what each passes down a pipeline, and the programs that it equals."""

from __future__ import annotations

from ccsetup.engine.shell.expansion import UNKNOWN
from ccsetup.engine.shell.windows.common import DEVICES, as_path, formatting, search
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_OTHER_PROVIDER = Regex(r"\w{2,}:")  # Env:, HKCU: and their like hold no files.
_UNIX_FLAGS = ("rf", "fr")  # Outside Windows, `rm` in PowerShell is the program itself.
# An abbreviation means the first of these that it fits.
_SWITCHES = "recurse force whatif confirm verbose file directory name hidden passthru resolve"
_VALUED = (
    "path literalpath lp pspath filter include exclude erroraction ea errorvariable depth "
    "childpath driveletter number disknumber attributes"
)
_MOST_ITEMS = 64


class Argument:
    def __init__(self, values: list[str], is_bare: bool) -> None:
        self.values = values
        self.is_parameter = is_bare and values[0].startswith("-")


class Output:
    """What a command passes on, and the programs that do the same as it does."""

    def __init__(self, items: list[str] | None = None, *programs: list[str]) -> None:
        self.items = items or [UNKNOWN]
        self.programs = programs
        self.search: list[str] = []  # A `find` that lists the items more exactly.


class Call:
    """A cmdlet's arguments, by the full names of their parameters."""

    def __init__(self, arguments: list[Argument], piped: Output | None) -> None:
        self.piped = piped
        self.switches: set[str] = set()
        self.named: dict[str, list[str]] = {}
        self.positional: list[list[str]] = []
        waiting = None
        for argument in arguments:
            if argument.is_parameter:
                waiting = self._read_parameter(argument.values)
            elif waiting:
                self.named[waiting] = argument.values
                waiting = None
            else:
                self.positional.append(argument.values)

    def values(self, *names: str) -> list[str]:
        return [value for name in names for value in self.named.get(name, [])]

    def paths(self) -> list[str]:
        paths = self.values("path", "literalpath", "lp", "pspath")
        if not paths and self.positional:
            paths = self.positional[0]
        if not paths and self.piped:
            paths = self.piped.items
        return [as_path(path) for path in paths]

    def names(self) -> list[str]:
        return self.values("filter") or self.values("include")

    def _read_parameter(self, values: list[str]) -> str | None:
        """Returns its name, if the next argument is its value."""
        given, _, attached = values[0][1:].partition(":")
        given = "recurse" if given.lower() in _UNIX_FLAGS else given.lower()
        known = [*_SWITCHES.split(), *_VALUED.split()]
        name = next((each for each in known if given and each.startswith(given)), given)
        if name not in _VALUED.split():
            if attached.lower() != "false":
                self.switches.add(name)
            return None
        if attached:
            self.named[name] = [attached, *values[1:]]
            return None
        return name


def _remove_item(call: Call) -> Output:
    paths = [path for path in call.paths() if path and not _OTHER_PROVIDER.match(path)]
    if not paths:
        return Output()
    return _removal(paths, call)


def _removal(paths: list[str], call: Call) -> Output:
    is_recursive = "recurse" in call.switches
    flags = "-rf" if is_recursive else "-f"
    if call.piped and call.piped.search:
        return Output(None, [*call.piped.search, "-exec", "rm", flags, "{}", "+"])
    if names := call.names():
        folders = [_without_wildcard(path) for path in paths]
        if is_recursive:
            return Output(None, [*search(folders, names), "-exec", "rm", flags, "{}", "+"])
        paths = _inside(folders, names)
    return Output(None, ["rm", flags, "--", *paths])


def _get_child_item(call: Call) -> Output:
    paths = call.paths() or ["."]
    names = call.names() or [name for values in call.positional[1:] for name in values]
    if "recurse" in call.switches:
        return _at_any_depth(paths, names, call.switches)
    if names:
        return Output(_inside([_without_wildcard(path) for path in paths], names))
    return Output([path if _is_pattern(path) else f"{path}/*" for path in paths])


def _at_any_depth(paths: list[str], names: list[str], switches: set[str]) -> Output:
    folders = [_without_wildcard(path) for path in paths]
    if not names and _is_pattern(paths[0]):
        folder, slash, name = paths[0].rpartition("/")
        folders[0] = folder or slash or "."
        names = [name]
    is_everything = set(names) <= {"*", "*.*"}
    output = Output(_inside(folders, ["*" if is_everything else UNKNOWN]))
    output.search = search(folders, names)
    if "file" in switches:
        output.search += ["-type", "f"]
    elif "directory" in switches:
        output.search += ["-type", "d"]
    return output


def _some_items(call: Call) -> Output:
    """Which of them pass cannot be told, but their folder can."""
    items = call.piped.items if call.piped else []
    return Output([_some_of(item) for item in items])


def _some_of(item: str) -> str:
    if not _is_pattern(item):
        return item
    folder, slash, _ = item.rpartition("/")
    return f"{folder or ('' if slash else '.')}/{UNKNOWN}"


def _join_path(call: Call) -> Output:
    pieces = [call.values("path"), *call.positional, call.values("childpath")]
    first, *rest = [values for values in pieces if values] or [[UNKNOWN]]
    for names in rest:
        first = _inside(first, names)
    return Output(first)


def _set_location(call: Call) -> Output:
    return Output(None, ["cd", *call.paths()[:1]])


def _format_volume(call: Call) -> Output:
    return Output(None, formatting(call.values("driveletter") or call.paths() or [UNKNOWN]))


def _clear_disk(call: Call) -> Output:
    numbers = call.values("number", "disknumber") or call.paths() or [UNKNOWN]
    disks = [f"{DEVICES}PhysicalDrive{number.replace(UNKNOWN, '')}" for number in numbers]
    return Output(None, ["wipefs", "--all", *disks])


def _is_pattern(path: str) -> bool:
    return "*" in path.rpartition("/")[2]


def _without_wildcard(path: str) -> str:
    return "." if path == "*" else path.removesuffix("/*") or "/"


def _inside(folders: list[str], names: list[str]) -> list[str]:
    if len(folders) * len(names) > _MOST_ITEMS:
        names = [UNKNOWN]
    return [f"{folder.rstrip('/')}/{name}" for folder in folders for name in names]


_BY_NAMES: dict[str, Callable[[Call], Output]] = {
    "remove-item ri rm rmdir rd del erase": _remove_item,
    "get-childitem gci ls dir": _get_child_item,
    "get-item gi resolve-path rvpa convert-path": lambda call: Output(call.paths()),
    "where-object where ? select-object select": _some_items,
    "sort-object sort": lambda call: Output(call.piped.items if call.piped else None),
    "join-path": _join_path,
    "set-location sl cd chdir push-location pushd": _set_location,
    "pop-location popd": lambda call: Output(None, ["popd"]),
    "write-output write echo": lambda call: Output(call.paths()),
    "test-path write-host out-null out-string": lambda call: Output(),
    "format-volume": _format_volume,
    "clear-disk": _clear_disk,
}
CMDLETS = {name: cmdlet for names, cmdlet in _BY_NAMES.items() for name in names.split()}
