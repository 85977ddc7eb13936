"""Parses PowerShell into commands and their words, in one pass. It runs nothing.

Keywords are ordinary words here: `if (a) { b }` is a command with a group and a block.
"""

from __future__ import annotations

from ccsetup.engine.shell.parser import MOST_NESTING, Unparsable
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match

# The kinds of Part.
BARE = "bare"
QUOTED = "quoted"
VARIABLE = "variable"
GROUP = "group"
BLOCK = "block"
TABLE = "table"
MEMBER = "member"

KEYWORDS = {
    *("if", "elseif", "else", "switch", "for", "foreach", "while", "do", "until"),
    *("try", "catch", "finally", "function", "param", "begin", "process", "end"),
}

_BLANKS = Regex(r"(?s)(?:[^\S\n]|\ufeff|`\r?\n|<#.*?(?:#>|$)|#[^\n]*)*")
_SEPARATOR = Regex(r"&&|\|\||[;\n]")
_PIPE = Regex(r"\|\s*")
_COMMA = Regex(r",\s*")
_CALL = Regex(r"&|\.(?=\s)")
_REDIRECT = Regex(r"[\d*]?>>?(&\d)?|<")
_ASSIGNMENT = Regex(r"(?:\[[\w.\[\]]{1,80}\])?\$([\w:]+)[ \t]*([-+*/]?)=\s*")
_OPENING = Regex(r"[$@]?\(|@?\{")
_VARIABLE = Regex(r"\$(?:\{([^}]{1,200})\}|(\w+(?::\w+)?))")
_MEMBER = Regex(r"\.\w+|\[[^\]\s]{0,80}\]")
_BARE_TEXT = Regex(r"""[^\s;|&(){},<>'"`$]+|\$""")
_TEXT_IN_QUOTES = Regex(r'[^"`$]+|\$')
_ESCAPE = Regex(r"(?s)`(.?)")
_SINGLE_QUOTED = Regex(r"'([^']*(?:''[^']*)*)'")
_HERE_STRING = Regex(r"""(?s)@(['"])[ \t]*\r?\n(.*?)(?:\r?\n\1@|$)""")
_CONTROL_CHARACTERS = {"n": "\n", "r": "\r", "t": "\t"}


class Part:
    def __init__(self, kind: str, text: str = "", script: list[Command] | None = None) -> None:
        self.kind = kind
        self.text = text
        self.script = script or []


class Word:
    def __init__(self, parts: list[Part], follows_comma: bool) -> None:
        self.parts = parts
        self.follows_comma = follows_comma  # It is then in one list with the word before.
        self.is_bare = parts[0].kind == BARE


class Command:
    def __init__(self, is_piped_to: bool = False) -> None:
        self.words: list[Word] = []
        self.writes: list[Word] = []
        self.is_piped_to = is_piped_to
        self.is_called = False  # By & or a dot, so that a string or variable names a program.
        self.assigns: str | None = None  # The variable that gets its pipeline's output.
        self.appends = False


def parse(text: str, depth: int) -> list[Command]:
    """Raises Unparsable for bad syntax, or nesting beyond MOST_NESTING."""
    return _Parser(text).script(closer="", depth=depth)


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    def take(self, pattern: Regex) -> Match[str] | None:
        found = pattern.match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def take_text(self, text: str) -> bool:
        is_next = self.text.startswith(text, self.at)
        if is_next:
            self.at += len(text)
        return is_next

    def script(self, closer: str, depth: int) -> list[Command]:
        if depth > MOST_NESTING:
            raise Unparsable("it is nested too deeply")
        commands = [Command()]
        while True:
            self.take(_BLANKS)
            if self.text[self.at : self.at + 1] == closer:
                self.at += 1
                return [command for command in commands if command.words]
            if self.take(_SEPARATOR):
                commands.append(Command())
            elif self.take(_PIPE):
                commands.append(Command(is_piped_to=True))
            elif self.element(commands[-1], depth):
                commands.append(Command())

    def element(self, command: Command, depth: int) -> bool:
        """Reads one more piece of `command`, and tells whether that ends it."""
        if not command.words and (assignment := self.take(_ASSIGNMENT)):
            command.assigns = assignment[1]
            command.appends = bool(assignment[2])
        elif not command.words and self.take(_CALL):
            command.is_called = True
        elif self.take_text("&"):
            return True
        elif redirect := self.take(_REDIRECT):
            self.take(_BLANKS)
            if not redirect[1]:
                command.writes.append(self.word(depth))
        else:
            command.words.append(self.word(depth))
            # A statement such as `if` needs no separator after its block.
            is_block = command.words[-1].parts[0].kind == BLOCK
            return is_block and command.words[0].parts[0].text.lower() in KEYWORDS
        return False

    def word(self, depth: int) -> Word:
        follows_comma = self.take(_COMMA) is not None
        parts = self.closed_word(depth) or self.open_word(depth)
        if not parts:
            raise Unparsable("a bracket or a word is missing")
        return Word(parts, follows_comma)

    def closed_word(self, depth: int) -> list[Part]:
        """One that starts with a quote or a bracket ends with its partner."""
        if here_string := self.take(_HERE_STRING):
            return [Part(QUOTED, here_string[2])]
        if opening := self.take(_OPENING):
            return [self.bracketed(opening[0], depth), *self.members()]
        quoted = self.quoted(depth)
        return [*quoted, *self.members()] if quoted else []

    def open_word(self, depth: int) -> list[Part]:
        parts: list[Part] = []
        while True:
            if expansion := self.expansion(depth):
                parts += [expansion, *self.members()]
            elif text := self.take(_BARE_TEXT):
                parts.append(Part(BARE, text[0]))
            elif escape := self.take(_ESCAPE):
                parts.append(Part(BARE, escape[1].strip("\r\n")))
            elif quoted := self.quoted(depth):
                parts += quoted
            else:
                return parts

    def members(self) -> list[Part]:
        members = []
        while member := self.take(_MEMBER):
            members.append(Part(MEMBER, member[0].lower()))
        return members

    def bracketed(self, opening: str, depth: int) -> Part:
        if opening.endswith("("):
            return Part(GROUP, script=self.script(")", depth + 1))
        return Part(BLOCK if opening == "{" else TABLE, script=self.script("}", depth + 1))

    def expansion(self, depth: int) -> Part | None:
        if self.take_text("$("):
            return self.bracketed("(", depth)
        variable = self.take(_VARIABLE)
        return Part(VARIABLE, variable[1] or variable[2]) if variable else None

    def quoted(self, depth: int) -> list[Part]:
        if single := self.take(_SINGLE_QUOTED):
            return [Part(QUOTED, single[1].replace("''", "'"))]
        if not self.take_text('"'):
            return []
        parts = [Part(QUOTED)]
        while True:
            if self.take_text('""'):
                parts.append(Part(QUOTED, '"'))
            elif self.take_text('"'):
                return parts
            else:
                parts.append(self.part_in_quotes(depth))

    def part_in_quotes(self, depth: int) -> Part:
        if expansion := self.expansion(depth):
            return expansion
        if escape := self.take(_ESCAPE):
            return Part(QUOTED, _CONTROL_CHARACTERS.get(escape[1], escape[1]))
        if text := self.take(_TEXT_IN_QUOTES):
            return Part(QUOTED, text[0])
        raise Unparsable("a quotation is never closed")
