"""Lists the programs that a command line would start, through wrappers and nested shells."""

from __future__ import annotations

import os

from runtime import shell
from runtime.arguments import Arguments
from runtime.expansion import UNKNOWN, Scope, expand
from runtime.repository import repository_root

LONGEST_COMMAND = 500_000

SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "ash", "fish"}
# For each wrapper: its flags that take a value, and how many operands come before the command.
_WRAPPERS = {
    "sudo": ("-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir", 0),
    "doas": ("-u -C", 0),
    "env": ("-u -C -S -P --unset --chdir --split-string", 0),
    "timeout": ("-s -k --signal --kill-after", 1),
    "nice": ("-n --adjustment", 0),
    "ionice": ("-c -n --class --classdata", 0),
    "stdbuf": ("-i -o -e --input --output --error", 0),
    "time": ("-f -o --format --output", 0),
    "exec": ("-a", 0),
    "flock": ("-w -E --timeout", 1),
    "watch": ("-n --interval", 0),
    "xargs": ("-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs", 0),
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "busybox", "noglob"), ("", 0)),
    **dict.fromkeys(("caffeinate", "unbuffer", "chronic", "coproc"), ("", 0)),
}
_DECLARATIONS = {"export", "local", "declare", "typeset", "readonly"}


class Program:
    """One program as it would be started. Its text may hold UNKNOWN."""

    def __init__(self, words: list[str], scope: Scope) -> None:
        self.name = os.path.basename(words[0]).removesuffix(".exe") if words else ""
        self.path = words[0] if words else ""
        self.arguments = words[1:]
        self.scope = scope.child()
        self.stdin: str | None = None
        self.writes: list[str] = []  # The files that its output is redirected to.
        self.piped_from: Program | None = None
        self.via_xargs = False

    @property
    def text(self) -> str:
        return " ".join([self.name, *self.arguments]).replace(UNKNOWN, "").replace("\1", "")

    def wrapping(self, words: list[str]) -> Program:
        inner = Program(words, self.scope)
        inner.scope.parent = self.scope.parent
        inner.stdin, inner.writes, inner.piped_from = self.stdin, self.writes, self.piped_from
        inner.via_xargs = self.via_xargs
        return inner

    def prints(self) -> str:
        """Its output, where the command line itself spells that out."""
        if self.name == "echo":
            words = [word for word in self.arguments if word not in ("-n", "-e")]
            return shell.unescape(" ".join(words)) if "-e" in self.arguments else " ".join(words)
        if self.name == "printf" and self.arguments:
            pattern, *values = self.arguments
            return "\n".join(values) if "%" in pattern else shell.unescape(pattern)
        if self.name == "cat" and not self.arguments and self.stdin is not None:
            return self.stdin
        if self.name == "which" and self.arguments:
            return self.arguments[-1]
        if self.name == "pwd":
            return self.scope.cwd
        if self.text == "git rev-parse --show-toplevel" and UNKNOWN not in self.scope.cwd:
            return repository_root(self.scope.cwd) or UNKNOWN
        return UNKNOWN


def programs(command: str, cwd: str) -> list[Program]:
    """Empty for a command that cannot be parsed or is longer than LONGEST_COMMAND."""
    walk = _Walk(allowance=8 * len(command) + 100_000)
    try:
        if len(command) <= LONGEST_COMMAND:
            walk.text(command, Scope(cwd), depth=0)
    except _TooMuchWork:
        pass
    return walk.found


class _TooMuchWork(Exception):
    """Variables and `eval` can multiply a command's text; the allowance keeps the time linear."""


class _Walk:
    def __init__(self, allowance: int) -> None:
        self.found: list[Program] = []
        self.allowance = allowance

    def spend(self, amount: int) -> None:
        self.allowance -= amount
        if self.allowance < 0:
            raise _TooMuchWork

    def text(self, text: str, scope: Scope, depth: int) -> None:
        self.spend(len(text))
        try:
            script = shell.parse(text, depth)
        except shell.Unparsable:
            return
        self.script(script, scope, depth + 1)

    def script(self, script: list[shell.Command], scope: Scope, depth: int) -> Program | None:
        last = None
        for command in script:
            own_scope = scope.child() if command.detached else scope
            started = self.command(command, own_scope, last if command.piped_from else None, depth)
            last = started if started or command.detached else last
        return last

    def command(
        self, command: shell.Command, scope: Scope, piped_from: Program | None, depth: int
    ) -> Program | None:
        def run(part: shell.Part) -> str:
            last = self.script(part.script, scope.child(), depth + 1)
            return last.prints().rstrip("\n") if last and len(part.script) == 1 else UNKNOWN

        def fields(word: list[shell.Part], split: bool = False) -> list[str]:
            values = expand(word, scope, run, split)
            self.spend(sum(map(len, values)))
            return values

        assigned = [fields(word) for word in command.assignments]
        declares = bool(command.words) and command.words[0][0].text in _DECLARATIONS
        words = [field for word in command.words for field in fields(word, split=not declares)]
        program = Program(words, scope)
        for values in assigned:
            _assign(program.scope if words else scope, values)
        program.piped_from = piped_from
        program.stdin = piped_from.prints() if piped_from else None
        for operator, target in command.redirects:
            value = fields(target)[0]
            if operator == "<<<":
                program.stdin = value
            elif ">" in operator and not (operator == ">&" and value.strip("-0123456789") == ""):
                program.writes.append(value)
        inner = self.script(command.subshell, scope.child(), depth + 1)
        if not words and not program.writes:
            return inner
        return self.start(program, scope, depth)

    def start(self, program: Program, scope: Scope, depth: int) -> Program:
        """Record `program`, or what it wraps, and follow what it does to the shell."""
        for _ in range(shell.MOST_NESTING):
            if program.name not in _WRAPPERS or not (inner := self.unwrap(program)):
                break
            program = inner
        self.found.append(program)
        name, arguments = program.name, program.arguments
        if name in SHELLS or name == "su":
            self.nested_shell(program, depth)
        elif name in ("eval", "trap"):
            self.text(" ".join(arguments[:1] if name == "trap" else arguments), scope, depth + 1)
        elif name in ("cd", "pushd", "popd"):
            _change_directory(program, scope)
        elif name in _DECLARATIONS:
            for argument in arguments:
                _assign(scope, [argument])
        elif name in ("for", "select") and arguments:
            scope.assign(arguments[0], arguments[2:])
        elif name in ("read", "mapfile", "getopts"):
            scope.variables.update({variable: [UNKNOWN] for variable in arguments})
        elif name in ("source", "."):
            scope.has_sourced = True
        elif name == "find" and depth < shell.MOST_NESTING:
            for words in find_actions(arguments):
                self.spend(len(words))
                self.start(Program(words, program.scope), scope.child(), depth + 1)
        elif name == "git" and "foreach" in arguments and "submodule" in arguments:
            words = Arguments(arguments[arguments.index("foreach") + 1 :], "", True).operands
            self.text(" ".join(words), Scope(UNKNOWN, scope), depth + 1)
        return program

    def unwrap(self, wrapper: Program) -> Program | None:
        valued, skipped = _WRAPPERS[wrapper.name]
        arguments = Arguments(wrapper.arguments, valued, stop_at_operand=True)
        words = arguments.operands[skipped:]
        if wrapper.name in ("command", "sudo") and arguments.has("-v", "-V", "-l"):
            return None
        if wrapper.name in ("env", "sudo"):
            words = (arguments.value("-S", "--split-string") or "").split() + words
            settings = (at for at, word in enumerate(words) if "=" not in word and word != "-")
            words = words[next(settings, len(words)) :]
        if wrapper.name == "watch" or (wrapper.name == "flock" and words[:1] == ["-c"]):
            words = ["sh", "-c", " ".join(words[wrapper.name == "flock" :])]
        if wrapper.name == "xargs":
            items, marker = (wrapper.stdin or UNKNOWN).split()[:64], arguments.value("-I")
            self.spend(len(items) * sum(map(len, words)))
            if marker:
                words = [
                    w.replace(marker, i) for w in words for i in (items if marker in w else "-")
                ]
            else:
                words = words + items if words else []
        if not words:
            return None
        inner = wrapper.wrapping(words)
        inner.via_xargs |= wrapper.name == "xargs"
        if wrapper.name in ("env", "sudo"):
            folder = arguments.value("-C" if wrapper.name == "env" else "-D", "--chdir")
            inner.scope.cwd = inner.scope.resolve(folder or ".")
        return inner

    def nested_shell(self, program: Program, depth: int) -> None:
        scope = program.scope.child()
        if program.name == "su":
            script = Arguments(program.arguments, "-c --command").value("-c", "--command")
        else:
            arguments = Arguments(program.arguments, "-o -O --rcfile --init-file", True)
            if arguments.has("-n"):
                return
            reads_stdin = arguments.has("-s") or arguments.operands in ([], ["-"])
            script = program.stdin if reads_stdin else None
            if arguments.has("-c") and arguments.operands:
                script, *parameters = arguments.operands
                for position, parameter in enumerate(parameters[:10]):
                    scope.assign(str(position), [parameter])
                scope.assign("@", parameters[1:])
        self.text(script or "", scope, depth + 1)


def find_actions(arguments: list[str]) -> list[list[str]]:
    """The commands that `find` runs through -exec and its like."""
    actions: list[list[str]] = []
    inside = False
    for word in arguments:
        if inside and word not in (";", "+"):
            actions[-1].append(word.replace("{}", UNKNOWN))
        elif inside := word in ("-exec", "-execdir", "-ok", "-okdir"):
            actions.append([])
    return [action for action in actions if action]


def _assign(scope: Scope, assignments: list[str]) -> None:
    name, equals, _ = assignments[0].partition("=")
    values = [each[len(name) + 1 :] for each in assignments]
    if name.endswith("+"):
        scope.assign(name[:-1], [UNKNOWN])
    elif equals:
        home = scope.lookup("HOME")[0]
        scope.assign(name, [home + v[1:] if v[:2] in ("~", "~/") else v for v in values])


def _change_directory(program: Program, scope: Scope) -> None:
    operands = Arguments(program.arguments).operands
    target = operands[0] if operands else scope.lookup("HOME")[0]
    if program.name == "popd" or target == "-":
        target = scope.variables.get("OLDPWD", [UNKNOWN])[0]
    scope.variables["OLDPWD"] = [scope.cwd]
    resolved = scope.resolve(target)
    scope.cwd = UNKNOWN if UNKNOWN in resolved or len(resolved) > 4096 else resolved
