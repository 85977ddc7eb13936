"""Reads from a command line's words which files it changes. It never looks at the disk."""

from __future__ import annotations

from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.expansion import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ccsetup.engine.shell.program import Program

# The kinds of Change.
REDIRECT = "redirect"
WRITE = "write"
REMOVE = "remove"
REMOVE_TREE = "remove tree"
COPY = "copy"
FIND_DELETE = "find -delete"

_COPY_VALUED = "-t --target-directory -S --suffix"
_INSTALL_VALUED = f"{_COPY_VALUED} -m --mode -o --owner -g --group"
_RSYNC_VALUED = (
    "-e --rsh -f --filter --exclude --include --exclude-from --include-from --files-from "
    "--chmod --chown --backup-dir --link-dest --log-file --timeout --port --bwlimit"
)
_VALUED = {
    "truncate": "-s --size -r --reference",
    "touch": "-d --date -r --reference -t",
    "shred": "-n --iterations -s --size",
}
_OUTPUT_FLAGS = {"sort": "-o --output", "curl": "-o --output", "wget": "-O --output-document"}
_AWK_SCRIPTS = ("-e", "--source", "-f", "--file")
_AWK_VALUED = " ".join(("-i --include -v --assign -F --field-separator", *_AWK_SCRIPTS))
_SED_SCRIPTS = ("-e", "--expression", "-f", "--file")
_PERL_TAKES_THE_REST = "eEIMmFxCdDV"  # Of a group of switches, such as -Mstrict.


class Change:
    """What a program does to the path that `word` names. A word may hold wildcards."""

    def __init__(self, kind: str, word: str, program: Program) -> None:
        self.kind = kind
        self.word = word
        self.program = program
        self.cwd = program.scope.cwd
        self.sources: list[str] = []  # What a COPY puts there.
        self.may_go_inside = True  # Whether a COPY to a folder goes into it.
        self.find: Program | None = None  # The search whose results `word` stands for.


def changes_of(started: list[Program]) -> list[Change]:
    changes = []
    last_find = None
    for program in started:
        files = [path for path in program.writes if not path.startswith("/dev/")]
        changes += [Change(REDIRECT, path, program) for path in files]
        if program.name == "find":
            last_find = program
        for change in _by_arguments(program):
            if change.word == UNKNOWN and change.kind != COPY:
                change.find = _find_behind(program, last_find)
            changes.append(change)
    return changes


def _by_arguments(program: Program) -> list[Change]:
    name = "python" if program.name.startswith("python") else program.name
    if name not in _READERS or "--help" in program.arguments:
        return []
    return _READERS[name](program)


def _find_behind(program: Program, find: Program | None) -> Program | None:
    if not find:
        return None
    is_piped = program.via_xargs and program.piped_from is find
    return find if is_piped or program.scope.parent is find.scope else None


def _each(kind: str, words: list[str], program: Program) -> list[Change]:
    return [Change(kind, word, program) for word in words if word not in ("", "-")]


def _operands(program: Program) -> list[Change]:
    arguments = Arguments(program.arguments, _VALUED.get(program.name, ""))
    return _each(WRITE, arguments.operands, program)


def _rm(program: Program) -> list[Change]:
    arguments = Arguments(program.arguments)
    kind = REMOVE_TREE if arguments.has("-r", "-R", "--recursive") else REMOVE
    return _each(kind, arguments.operands, program)


def _dd(program: Program) -> list[Change]:
    outputs = [word.removeprefix("of=") for word in program.arguments if word.startswith("of=")]
    return _each(WRITE, outputs, program)


def _output_flag(program: Program) -> list[Change]:
    flags = _OUTPUT_FLAGS[program.name]
    return _each(WRITE, Arguments(program.arguments, flags).values(*flags.split()), program)


def _find(program: Program) -> list[Change]:
    return [Change(FIND_DELETE, ".", program)] if "-delete" in program.arguments else []


def _sed(program: Program) -> list[Change]:
    # -i takes its suffix attached, but on macOS as the next word, which is then mostly empty.
    words = ["-i" if word.startswith("-i") else word for word in program.arguments if word]
    arguments = Arguments(words, " ".join(_SED_SCRIPTS))
    if not arguments.has("-i", "--in-place"):
        return []
    files = arguments.operands if arguments.has(*_SED_SCRIPTS) else arguments.operands[1:]
    return _each(WRITE, files, program)


def _awk(program: Program) -> list[Change]:
    arguments = Arguments(program.arguments, _AWK_VALUED)
    if "inplace" not in arguments.values("-i", "--include"):
        return []
    files = arguments.operands if arguments.has(*_AWK_SCRIPTS) else arguments.operands[1:]
    return _each(WRITE, files, program)


def _yq(program: Program) -> list[Change]:
    arguments = Arguments(program.arguments)
    if not arguments.has("-i", "--inplace", "--in-place"):
        return []
    return _each(WRITE, arguments.operands[-1:], program)


def _perl(program: Program) -> list[Change]:
    switches = ""
    operands = []
    words = iter(program.arguments)
    for word in words:
        if not word.startswith("-"):
            operands = [word, *words]
            break
        group = _perl_switches(word)
        switches += group
        if group == word and word.endswith(("e", "E", "I")):
            next(words, "")
    if "i" not in switches:
        return []
    return _each(WRITE, operands if "e" in switches.lower() else operands[1:], program)


def _perl_switches(word: str) -> str:
    """Without the value that the last one has attached."""
    for at, letter in enumerate(word):
        if letter == "i" or letter in _PERL_TAKES_THE_REST:
            return word[: at + 1]
    return word


def _copy(program: Program, arguments: Arguments) -> list[Change]:
    sources = list(arguments.operands)
    destination = arguments.value("-t", "--target-directory")
    if destination:
        destination += "/"
    elif len(sources) > 1:
        destination = sources.pop()
    elif program.name == "ln":
        destination = "./"
    else:
        return []
    change = Change(COPY, destination, program)
    change.sources = sources
    change.may_go_inside = not arguments.has("-T", "--no-target-directory")
    return [change]


def _cp(program: Program) -> list[Change]:
    return _copy(program, Arguments(program.arguments, _COPY_VALUED))


def _install(program: Program) -> list[Change]:
    arguments = Arguments(program.arguments, _INSTALL_VALUED)
    return [] if arguments.has("-d", "--directory") else _copy(program, arguments)


def _mv(program: Program) -> list[Change]:
    return _with_sources_removed(_cp(program))


def _with_sources_removed(copies: list[Change]) -> list[Change]:
    removals = [each for copy in copies for each in _each(REMOVE_TREE, copy.sources, copy.program)]
    return removals + copies


def _rsync(program: Program) -> list[Change]:
    arguments = Arguments(program.arguments, _RSYNC_VALUED)
    if len(arguments.operands) < 2 or arguments.has("-n", "--dry-run", "--list-only"):
        return []
    *sources, destination = arguments.operands
    copy = Change(COPY, destination, program)
    copy.sources = [f"{each}." if each.endswith("/") else each for each in sources]
    changes = [] if _is_on_another_host(destination) else [copy]
    if "--remove-source-files" in arguments.flags:
        changes += _each(REMOVE_TREE, sources, program)
    return changes


def _is_on_another_host(word: str) -> bool:
    host, colon, _ = word.partition(":")
    return bool(colon) and len(host) > len("C") and "/" not in host


def _inline_code(program: Program) -> list[Change]:
    from ccsetup.engine.effects.inline_code import written_paths

    return _each(WRITE, written_paths(program), program)


def _git(program: Program) -> list[Change]:
    from ccsetup.engine.losses.git_command import GitCommand

    git = GitCommand(program)
    changes = []
    if git.only_shows:
        return []
    if git.name == "rm" and not git.has("--cached"):
        changes = _each(REMOVE_TREE, git.operands, program)
    elif git.name == "mv":
        changes = _with_sources_removed(_copy(program, git.arguments))
    for change in changes:
        change.cwd = git.folder
    return changes


_READERS: dict[str, Callable[[Program], list[Change]]] = {
    **dict.fromkeys(("tee", "sponge", "truncate", "touch", "shred"), _operands),
    **dict.fromkeys(("rm", "unlink"), _rm),
    **dict.fromkeys(("sed", "gsed"), _sed),
    **dict.fromkeys(("cp", "ln"), _cp),
    **dict.fromkeys(("awk", "gawk"), _awk),
    **dict.fromkeys(_OUTPUT_FLAGS, _output_flag),
    **dict.fromkeys(("python", "node", "bun", "ruby"), _inline_code),
    "dd": _dd,
    "find": _find,
    "git": _git,
    "install": _install,
    "mv": _mv,
    "perl": _perl,
    "rsync": _rsync,
    "yq": _yq,
}
