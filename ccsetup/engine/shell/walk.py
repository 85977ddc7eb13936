"""Lists the programs that a command line would start, through wrappers, runners and shells."""

from __future__ import annotations

from ccsetup.engine.shell import parser
from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.expansion import UNKNOWN, Scope, expand
from ccsetup.engine.shell.program import Program
from ccsetup.engine.shell.wrappers import WRAPPERS, is_runner, with_input

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

LONGEST_COMMAND = 500_000
SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "ash", "fish"}
_WINDOWS_SHELLS = {"powershell", "pwsh", "cmd"}

# Work is counted in characters parsed or expanded.
_WORK_FOR_ANY_COMMAND = 100_000
_WORK_PER_CHARACTER = 8
_MOST_INPUT_ITEMS = 64
_MOST_PARAMETERS = 10  # $0 to $9.
_LONGEST_PATH = 4096

_DECLARATIONS = {"export", "local", "declare", "typeset", "readonly"}
_BEFORE_A_FOLDER = ("cd", "pushd", "-C", "--git-dir", "--work-tree")


def programs(
    command: str, cwd: str, through_runners: bool = False, in_powershell: bool = False
) -> list[Program]:
    """Empty for a command that cannot be parsed or is longer than LONGEST_COMMAND.

    With `through_runners`, a runner such as `uv run` is followed by the program that it starts.
    """
    if len(command) > LONGEST_COMMAND:
        return []
    allowance = _WORK_FOR_ANY_COMMAND + _WORK_PER_CHARACTER * len(command)
    walk = Walk(allowance, through_runners)
    try:
        if in_powershell:
            from ccsetup.engine.shell.windows.powershell import PowerShell

            PowerShell(walk, Scope(cwd), depth=0).run(command)
        else:
            walk.text(command, Scope(cwd), depth=0)
    except _TooMuchWork:
        pass
    return walk.found


def _started_by_find(find: Program) -> list[Program]:
    from ccsetup.engine.shell.find_command import FindCommand

    started = []
    for term in FindCommand(find.arguments).terms:
        if term.command:
            inner = Program([word.replace("{}", UNKNOWN) for word in term.command], find.scope)
            if term.name.endswith("dir"):  # It runs beside each file that is found.
                inner.scope.cwd = UNKNOWN
            started.append(inner)
    return started


def _may_be_a_runner(program: Program) -> bool:
    if program.name == "npm":  # It is the commonest, and seldom one.
        return "exec" in program.arguments or "x" in program.arguments
    return is_runner(program.name)


class _TooMuchWork(Exception):
    """Variables and `eval` can multiply a command's text; the allowance keeps the time linear."""


class Walk:
    """Goes through a script in the shell's order, and notes each program."""

    def __init__(self, allowance: int, through_runners: bool) -> None:
        self.through_runners = through_runners
        self.found: list[Program] = []
        self.allowance = allowance
        self.joined_by = ""

    def spend(self, amount: int) -> None:
        self.allowance -= amount
        if self.allowance < 0:
            raise _TooMuchWork

    def text(self, text: str, scope: Scope, depth: int) -> None:
        self.spend(len(text))
        try:
            script = parser.parse(text, depth)
        except parser.Unparsable:
            return
        self.script(script, scope, depth + 1)

    def script(
        self, script: list[parser.Command], scope: Scope, depth: int, is_called: bool = False
    ) -> Program | None:
        """Returns the last program, whose output is the script's."""
        last = None
        joined_by = self.joined_by
        for command in script:
            if command.function and not is_called:
                scope.functions[command.function.name] = command.function
                continue
            self.joined_by = command.joined_by or joined_by
            own_scope = scope.child() if command.detached else scope
            piped_from = last if command.piped_from else None
            started = self.command(command, own_scope, piped_from, depth)
            if started or command.detached:
                last = started
        self.joined_by = joined_by
        return last

    def command(
        self, command: parser.Command, scope: Scope, piped_from: Program | None, depth: int
    ) -> Program | None:
        assignments = [self.expand(word, scope, depth) for word in command.assignments]
        words = self.words(command, scope, depth)
        program = Program(words, scope)
        # An assignment before a program's name is for that program alone.
        assigned_scope = program.scope if words else scope
        for variants in assignments:
            _assign(assigned_scope, variants)
        if piped_from:
            program.piped_from = piped_from
            program.stdin = piped_from.prints()
        for operator, target in command.redirects:
            program.redirect(operator, self.expand(target, scope, depth)[0])
        last_in_subshell = self.script(command.subshell, scope.child(), depth + 1)
        if not words and not program.writes:
            return last_in_subshell
        started = self.start(program, scope, depth)
        is_timed = program.name == "time" and not assignments  # The keyword, not the program.
        self.call_function(started if is_timed else program, scope, depth)
        return started

    def call_function(self, call: Program, scope: Scope, depth: int) -> None:
        if call.path not in scope.functions or depth >= parser.MOST_NESTING:
            return
        function = scope.functions.pop(call.path)  # Its calls of itself add nothing.
        call.hands_over = True
        inside = _with_parameters(call.scope, [call.path, *call.arguments])
        parameters = set(inside.variables)
        self.script(function.body, inside, depth + 1, is_called=True)
        scope.functions[call.path] = function
        scope.cwd = inside.cwd
        scope.variables.update(
            {name: values for name, values in inside.variables.items() if name not in parameters}
        )

    def words(self, command: parser.Command, scope: Scope, depth: int) -> list[str]:
        if not command.words:
            return []
        name = command.words[0][0].text
        split = name not in _DECLARATIONS  # `export a=$b` keeps the value whole.
        words: list[str] = []
        for word in command.words:
            values = self.expand(word, scope, depth, split)
            # A loop's variable has all its values at once, and only one can be the folder.
            names_a_folder = words and words[-1] in _BEFORE_A_FOLDER
            words += [UNKNOWN] if names_a_folder and len(values) > 1 else values
        return words

    def expand(
        self, word: list[parser.Part], scope: Scope, depth: int, split: bool = False
    ) -> list[str]:
        def output(part: parser.Part) -> str:
            last = self.script(part.script, scope.child(), depth + 1)
            commands = [command for command in part.script if not command.is_empty()]
            if last and len(commands) == 1:
                return last.prints().rstrip("\n")
            return UNKNOWN

        values = expand(word, scope, output, split)
        self.spend(sum(map(len, values)))
        return values

    def start(self, program: Program, scope: Scope, depth: int) -> Program:
        """Note `program`, or what it wraps, and follow what it does."""
        for _ in range(parser.MOST_NESTING):
            inner = self.unwrap(program)
            if not inner:
                break
            program = inner
        program.joined_by = self.joined_by
        self.found.append(program)
        count = len(self.found)
        if program.name in _SCOPE_CHANGES:
            _SCOPE_CHANGES[program.name](program, scope)
        elif program.name in _NESTED_SCRIPTS:
            if nested := _NESTED_SCRIPTS[program.name](program, scope):
                self.text(nested.text, nested.scope, depth + 1)
        elif depth < parser.MOST_NESTING:
            self.follow(program, depth + 1)
        program.hands_over = len(self.found) > count
        return program

    def follow(self, program: Program, depth: int) -> None:
        if program.name.lower().removesuffix(".exe") in _WINDOWS_SHELLS:
            from ccsetup.engine.shell.windows import launch

            launch.follow(program, self, depth)
        for inner in self.started_by(program):
            self.spend(len(inner.text))
            self.start(inner, inner.scope.child(), depth)

    def started_by(self, program: Program) -> list[Program]:
        if program.name == "find":
            return _started_by_find(program)
        if not self.through_runners or not _may_be_a_runner(program):
            return []
        from ccsetup.engine.shell import runners

        inner = runners.started_by(program)
        return [inner] if inner else []

    def unwrap(self, program: Program) -> Program | None:
        """The program that this one starts, if it is a wrapper."""
        wrapper = WRAPPERS.get(program.name)
        if not wrapper:
            return None
        arguments = wrapper.read(program.arguments)
        words = wrapper.command(arguments)
        if words and wrapper.adds_input:
            items = (program.stdin or UNKNOWN).split()[:_MOST_INPUT_ITEMS]
            self.spend(len(items) * sum(map(len, words)))
            words = with_input(words, items, arguments)
        if not words:
            return None
        inner = program.wrapping(words)
        if wrapper.adds_input:
            inner.via_xargs = True
        if wrapper.folder_flags:
            inner.scope.cwd = inner.scope.resolve(wrapper.folder(arguments))
        return inner


# What a builtin does to the shell that runs it.


def _assign(scope: Scope, variants: list[str]) -> None:
    """`variants` are what one `name=value` expands to: several, in a loop."""
    name, equals, _ = variants[0].partition("=")
    if name.endswith("+"):
        scope.assign(name.removesuffix("+"), [UNKNOWN])
    elif equals:
        value_start = len(name + equals)
        scope.assign(name, [_with_own_home(each[value_start:], scope) for each in variants])


def _with_own_home(value: str, scope: Scope) -> str:
    if value == "~" or value.startswith("~/"):
        return scope.home + value.removeprefix("~")
    return value


def _declare(program: Program, scope: Scope) -> None:
    for argument in program.arguments:
        _assign(scope, [argument])
        if argument in scope.functions:
            scope.functions[argument].is_exported = True


def _change_directory(program: Program, scope: Scope) -> None:
    operands = Arguments(program.arguments).operands
    target = operands[0] if operands else scope.home
    if program.name == "popd" or target == "-":
        target = scope.variables.get("OLDPWD", [UNKNOWN])[0]
    scope.variables["OLDPWD"] = [scope.cwd]
    scope.cwd = scope.resolve(target)
    if UNKNOWN in scope.cwd or len(scope.cwd) > _LONGEST_PATH:
        scope.cwd = UNKNOWN


def _set_loop_variable(program: Program, scope: Scope) -> None:
    """`for name in values`."""
    if program.arguments:
        scope.assign(program.arguments[0], values=program.arguments[2:])


def _read_variables(program: Program, scope: Scope) -> None:
    for name in program.arguments:
        scope.assign(name, [UNKNOWN])


def _source(program: Program, scope: Scope) -> None:
    scope.has_sourced = True


_SCOPE_CHANGES: dict[str, Callable[[Program, Scope], None]] = {
    **dict.fromkeys(_DECLARATIONS, _declare),
    **dict.fromkeys(("cd", "pushd", "popd"), _change_directory),
    **dict.fromkeys(("for", "select"), _set_loop_variable),
    **dict.fromkeys(("read", "mapfile", "getopts"), _read_variables),
    **dict.fromkeys(("source", "."), _source),
}


# The text that a program runs as a shell script.


class _NestedScript:
    def __init__(self, text: str, scope: Scope) -> None:
        self.text = text
        self.scope = scope


def _shell_script(program: Program, scope: Scope) -> _NestedScript | None:
    arguments = Arguments(program.arguments, "-o -O --rcfile --init-file", stop_at_operand=True)
    if arguments.has("-n"):  # It only checks the syntax.
        return None
    if arguments.has("-c") and arguments.operands:
        text, *parameters = arguments.operands
        inside = _with_parameters(program.scope, parameters)
        inside.functions = {
            name: each for name, each in scope.functions.items() if each.is_exported
        }
        return _NestedScript(text, inside)
    reads_stdin = arguments.has("-s") or arguments.operands in ([], ["-"])
    if reads_stdin and program.stdin:
        return _NestedScript(program.stdin, program.scope.child())
    return None


def _with_parameters(parent: Scope, parameters: list[str]) -> Scope:
    scope = parent.child()
    for position, parameter in enumerate(parameters[:_MOST_PARAMETERS]):
        scope.assign(str(position), [parameter])
    scope.assign("@", parameters[1:])
    return scope


def _su_script(program: Program, scope: Scope) -> _NestedScript | None:
    text = Arguments(program.arguments, "-c --command").value("-c", "--command")
    if not text:
        return None
    return _NestedScript(text, program.scope.child())


def _eval_script(program: Program, scope: Scope) -> _NestedScript:
    return _NestedScript(" ".join(program.arguments), scope)


def _trap_script(program: Program, scope: Scope) -> _NestedScript | None:
    if not program.arguments:
        return None
    return _NestedScript(program.arguments[0], scope)


def _git_script(program: Program, scope: Scope) -> _NestedScript | None:
    """`git rebase -x`, `bisect run` and `submodule foreach`."""
    words = program.arguments
    if "rebase" in words:
        text = Arguments(words[words.index("rebase") :], "-x --exec").value("-x", "--exec")
        return _NestedScript(text, _where_git_runs(program)) if text else None
    if "bisect" in words and "run" in words:
        return _NestedScript(" ".join(words[words.index("run") + 1 :]), _where_git_runs(program))
    if "submodule" not in words or "foreach" not in words:
        return None
    after_foreach = words[words.index("foreach") + 1 :]
    command = Arguments(after_foreach, stop_at_operand=True).operands
    return _NestedScript(" ".join(command), Scope(UNKNOWN, scope))


def _where_git_runs(program: Program) -> Scope:
    folder = Arguments(program.arguments, "-C -c", stop_at_operand=True).value("-C")
    return Scope(program.scope.resolve(folder or "."), program.scope)


_NESTED_SCRIPTS: dict[str, Callable[[Program, Scope], _NestedScript | None]] = {
    **dict.fromkeys(SHELLS, _shell_script),
    "eval": _eval_script,
    "git": _git_script,
    "su": _su_script,
    "trap": _trap_script,
}
