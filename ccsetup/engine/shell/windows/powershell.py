"""Goes through a PowerShell script and notes each program. Every block counts as run."""

from __future__ import annotations

from ccsetup.engine.shell.expansion import UNKNOWN
from ccsetup.engine.shell.parser import Unparsable
from ccsetup.engine.shell.program import Program
from ccsetup.engine.shell.windows import powershell_syntax as syntax
from ccsetup.engine.shell.windows.cmdlets import CMDLETS, Argument, Call, Output
from ccsetup.engine.shell.windows.common import (
    Interpreter,
    as_path,
    environment_value,
    native_command,
    program_name,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.shell.windows.powershell_syntax import Command, Part, Word

_MOST_VARIANTS = 64
_PATH_MEMBERS = (".fullname", ".path", ".providerpath", ".pspath")  # An item's path is the item.
_CONSTANTS = {"true": "true", "false": "false", "null": "", "psscriptroot": UNKNOWN}
_FOR_EACH = ("foreach-object", "foreach", "%")
_DIRECTORY_DELETE = ("[system.io.directory]::delete", "[io.directory]::delete")


class PowerShell(Interpreter):
    def run(self, text: str) -> None:
        self.walk.spend(len(text))
        try:
            script = syntax.parse(text, self.depth)
        except Unparsable:
            return
        self._script(script)

    def _script(self, script: list[Command]) -> list[str]:
        """Returns the items that its last pipeline gives."""
        self.depth += 1
        output = Output()
        first = None  # Of the pipeline.
        for command in script:
            if not command.is_piped_to:
                first = command
            output = self._command(command, output if command.is_piped_to else None)
            if first and first.assigns:
                self._assign(first.assigns, [UNKNOWN] if first.appends else output.items)
        self.depth -= 1
        return output.items

    def _command(self, command: Command, piped: Output | None) -> Output:
        known = len(self.walk.found)
        output = self._output_of(command, piped)
        if command.writes and not any(each.writes for each in self.walk.found[known:]):
            # A cmdlet or an expression is redirected, as in `"text" > file`.
            redirect = Program([], self.scope)
            redirect.writes = self._written(command)
            self.walk.found.append(redirect)
        return output

    def _output_of(self, command: Command, piped: Output | None) -> Output:
        self._bind_variables(command, piped)
        first, *arguments = self._arguments(command.words)
        if not command.words[0].is_bare and not command.is_called:  # An expression.
            return Output(None if arguments else first.values)
        name = program_name(first.values[0])
        if name in CMDLETS:
            return self._cmdlet(name, Call(arguments, piped))
        values = [value for argument in arguments for value in argument.values]
        return self._other_command(first.values[0], values, command, piped)

    def _cmdlet(self, name: str, call: Call) -> Output:
        if "whatif" in call.switches:
            return Output()
        output = CMDLETS[name](call)
        self.walk.spend(sum(map(len, output.items)))
        for words in output.programs:
            self.start(Program(words, self.scope))
        return output

    def _other_command(
        self, path: str, values: list[str], command: Command, piped: Output | None
    ) -> Output:
        name = program_name(path)
        items = piped.items if piped else []
        if name in ("get-location", "gl", "pwd"):
            return Output([self.scope.cwd])
        if name in ("invoke-expression", "iex"):
            self.run(" ".join(each for each in values or items if each.lower() != "-command"))
            return Output()
        if name in syntax.KEYWORDS or name in _FOR_EACH:
            return Output()
        program = Program(_equivalent(path, values), self.scope)
        program.stdin = "\n".join(items) or None
        program.writes = self._written(command)
        return Output([self.start(program).prints()])

    def _written(self, command: Command) -> list[str]:
        return [as_path(path) for word in command.writes for path in self._word(word) if path]

    def _bind_variables(self, command: Command, piped: Output | None) -> None:
        """Sets those that the command's blocks will read."""
        keyword = command.words[0].parts[0].text.lower()
        brackets = command.words[1].parts[0].script if len(command.words) > 1 else []
        if piped:
            self._bind_item(command, piped, is_loop=keyword in _FOR_EACH)
        elif keyword == "foreach" and brackets:
            self._bind_loop_variable(brackets)
        elif keyword in ("function", "param"):
            self.scope.has_sourced = True  # Any variable may be a parameter from here on.

    def _bind_item(self, command: Command, piped: Output, is_loop: bool) -> None:
        """A block with a condition in it acts on only some of the items."""
        inner = [each for word in command.words for each in word.parts[0].script]
        has_condition = any(each.words[0].parts[0].text.lower() == "if" for each in inner)
        if has_condition or not is_loop:
            piped = CMDLETS["where"](Call([], piped))
        self._assign("_", piped.items)
        self._assign("psitem", piped.items)

    def _bind_loop_variable(self, header: list[Command]) -> None:
        """`$name in items`. It takes the header's commands, so that they are followed once."""
        words = header[0].words
        if len(words) > 2:
            header[0].words = words[2:]
            self._assign(words[0].parts[0].text, self._script(header))
            header.clear()

    def _arguments(self, words: list[Word]) -> list[Argument]:
        arguments: list[Argument] = []
        for word in words:
            values = self._word(word)
            if word.follows_comma and arguments:
                arguments[-1].values += values
            else:
                arguments.append(Argument(values, word.is_bare))
        return arguments

    def _word(self, word: Word) -> list[str]:
        texts = [""]
        for part in word.parts:
            if part.kind == syntax.MEMBER:
                texts = texts if part.text in _PATH_MEMBERS else [UNKNOWN]
                continue
            values = self._part(part)
            if len(texts) > 1 and len(texts) * len(values) > _MOST_VARIANTS:
                values = [UNKNOWN]
            texts = [text + value for text in texts for value in values]
            self.walk.spend(sum(map(len, texts)))
        return texts

    def _part(self, part: Part) -> list[str]:
        if part.kind == syntax.VARIABLE:
            return self._variable(part.text)
        if part.kind == syntax.GROUP:
            return self._script(part.script)
        if part.kind == syntax.BLOCK:
            self._script(part.script)
        return [part.text] if part.kind in (syntax.BARE, syntax.QUOTED) else [UNKNOWN]

    def _variable(self, name: str) -> list[str]:
        lowered = name.lower()
        if lowered.startswith("env:"):
            return environment_value(name[len("env:") :], self.scope)
        if lowered in _CONSTANTS:
            return [_CONSTANTS[lowered]]
        if lowered == "home":  # It cannot be assigned to: a script that tries still gets home.
            return [as_path("~")]
        if lowered == "pwd":
            return [self.scope.cwd]
        return self.scope.lookup(_key(name))

    def _assign(self, name: str, values: list[str]) -> None:
        self.scope.assign(_key(name), values)


def _key(variable: str) -> str:
    """Its name in the scope, which keeps the environment's names apart from PowerShell's own."""
    area, _, name = variable.rpartition(":")
    return name.upper() if area.lower() == "env" else f"powershell_{name.lower()}"


def _equivalent(path: str, values: list[str]) -> list[str]:
    if path.lower() in _DIRECTORY_DELETE and values[1:] == ["true"]:
        return ["rm", "-rf", "--", as_path(values[0])]
    return native_command([path, *values])
