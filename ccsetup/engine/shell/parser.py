"""Parses a shell command line into its simple commands, in one pass. It runs nothing.

Control flow is flattened: every branch counts as run. A function's commands stay in the list.
"""

from __future__ import annotations

from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match

MOST_NESTING = 32

# The kinds of Part.
PLAIN = "plain"
QUOTED = "quoted"
VARIABLE = "variable"
OUTPUT = "output"

# The redirection that gives a command text as its input. Here-documents are listed with it too.
HERE_STRING = "<<<"

_BLANKS = Regex(r"(?:[ \t\r]|\\\r?\n)*(?:#[^\n]*)?")
_REDIRECT = Regex(r"(?:\d{1,4}|\{\w{1,40}\})?(<<<|<<-|<<|&>>|&>|>>|>\||>&|<&|<>|>(?!\()|<(?!\())")
_SEPARATOR = Regex(r"&&|\|\||;;&?|;&|\|&?|[;&\n]")
_PLAIN_TEXT = Regex(r"""[^ \t\r\n;&|<>()'"\\$`]+""")
_TEXT_IN_QUOTES = Regex(r'[^"\\$`]+')
_TEXT_IN_BRACES = Regex(r"""[^}'"\\$`]+""")
_NAME = Regex(r"[A-Za-z_]\w*|[\d@*#?$!-]")
_ASSIGNMENT = Regex(r"[A-Za-z_]\w*\+?=")
_BACKTICKED = Regex(r"(?s)([^`\\]*(?:\\.[^`\\]*)*)`")
_C_QUOTED = Regex(r"(?s)([^'\\]*(?:\\.[^'\\]*)*)'")
_C_ESCAPE = Regex(r"(?s)\\(?:x([0-9a-fA-F]{1,2})|([0-7]{1,3})|(.))")
_ESCAPED_IN_BACKTICKS = Regex(r"\\([`\\$])")
_ARITHMETIC = Regex(r"\(\((?:[^()`]|\([^()`]{0,200}\)){0,500}\)\)")
_EMPTY_PARENTHESES = Regex(r"\([ \t]*\)")

_KEYWORDS = {"if", "then", "elif", "else", "fi", "while", "until", "do", "done", "{", "}", "!"}
_OPERATOR_CHARACTERS = "()|&<>"
_PIPES = ("|", "|&")
_ENDS_OF_A_CASE_BRANCH = (";;", ";&", ";;&")
_HERE_DOCUMENTS = ("<<", "<<-")
_CONTROL_CHARACTERS = {"n": "\n", "t": "\t", "r": "\r"}
_ESCAPABLE_IN_QUOTES = "$`\\"
_UNCLOSED_QUOTATION = "a quotation is never closed"


class Unparsable(ValueError):
    pass


class Part:
    """A piece of a word: PLAIN or QUOTED text, a VARIABLE's name, or a script's OUTPUT."""

    def __init__(self, kind: str, text: str, quoted: bool = False) -> None:
        self.kind = kind
        self.text = text
        self.quoted = quoted  # Whether a variable or output is kept as one field.
        self.modifier: list[Part] = []  # What follows the name in ${name:-default}.
        self.script: list[Command] = []


class Function:
    def __init__(self, name: str) -> None:
        self.name = name
        self.body: list[Command] = []
        self.is_exported = False


class Command:
    """A simple command, or with `subshell` a parenthesised list."""

    def __init__(self, piped_from: Command | None = None, joined_by: str = "") -> None:
        self.joined_by = joined_by
        self.assignments: list[list[Part]] = []
        self.words: list[list[Part]] = []
        self.redirects: list[tuple[str, list[Part]]] = []  # Each operator, with its target.
        self.subshell: list[Command] = []
        self.function: Function | None = None  # The outermost one in whose body it stands.
        self.piped_from = piped_from
        self.detached = piped_from is not None  # In a pipeline or the background, `cd` is lost.

    def is_empty(self) -> bool:
        return not (self.words or self.assignments or self.redirects or self.subshell)


def parse(text: str, depth: int = 0) -> list[Command]:
    """Raises Unparsable for bad syntax, or nesting beyond MOST_NESTING."""
    return _Parser(text, depth).script(in_parentheses=False)


def unescape(text: str) -> str:
    """Backslash escapes, as $'...' and printf read them."""
    return _C_ESCAPE.sub(_escaped_character, text)


def _escaped_character(escape: Match[str]) -> str:
    hexadecimal, octal, character = escape.groups()
    if hexadecimal:
        return chr(int(hexadecimal, 16))
    if octal:
        return chr(int(octal, 8))
    return _CONTROL_CHARACTERS.get(character, character)


def _bare(word: list[Part]) -> str:
    """The word's text if nothing in it is quoted or expanded, as a keyword must be."""
    if len(word) == 1 and word[0].kind == PLAIN:
        return word[0].text
    return ""


def _is_assignment(word: list[Part]) -> bool:
    return word[0].kind == PLAIN and _ASSIGNMENT.match(word[0].text) is not None


def _output_of(script: list[Command], quoted: bool) -> Part:
    part = Part(OUTPUT, "", quoted)
    part.script = script
    return part


class _Script:
    """Sorts words and separators into commands, and drops the keywords between them."""

    def __init__(self) -> None:
        self.commands: list[Command] = []
        self.open_cases = 0
        self.in_pattern = False  # Before the `)` of a branch of `case`.
        self.in_test = False  # Between `[[` and `]]`.
        self.function: Function | None = None  # The one being defined,
        self.open_braces = 0  # and those of its body.
        self.begin_command()

    def begin_command(self, piped_from: Command | None = None, joined_by: str = "") -> None:
        self.current = Command(piped_from, joined_by)
        self.commands.append(self.current)
        self.add_to_function()

    def begin_function(self) -> None:
        """The words so far were its name."""
        words = self.current.words
        if words and not self.function:
            self.function = Function(_bare(words[-1]))
            self.add_to_function()
        words.clear()

    def add_to_function(self) -> None:
        if self.function:
            self.current.function = self.function
            self.function.body.append(self.current)

    def count_brace(self, text: str) -> None:
        if self.function and text == "{":
            self.open_braces += 1
        elif self.open_braces and text == "}":
            self.open_braces -= 1
            if not self.open_braces:
                self.function = None
                self.begin_command(joined_by=";")

    def add_separator(self, separator: str) -> None:
        if self.open_cases and separator in _ENDS_OF_A_CASE_BRANCH:
            self.in_pattern = True
        if separator in _PIPES or separator == "&":
            self.current.detached = True
        if self.current.is_empty():
            return
        if not self.open_braces:  # A body in parentheses is one command.
            self.function = None
        if separator in _PIPES:
            self.begin_command(piped_from=self.current, joined_by="|")
        elif separator in ("&&", "||", "&"):
            self.begin_command(joined_by=separator)
        else:
            self.begin_command(joined_by=";")

    def add_word(self, word: list[Part]) -> None:
        if self.current.words:
            self.add_later_word(word)
        else:
            self.add_first_word(word)

    def add_first_word(self, word: list[Part]) -> None:
        text = _bare(word)
        if text == "esac" and self.open_cases:
            self.open_cases -= 1
            self.in_pattern = False
        elif self.in_pattern:
            return
        elif text in _KEYWORDS:
            self.count_brace(text)
        elif _is_assignment(word):
            self.current.assignments.append(word)
        else:
            if text == "[[":
                self.in_test = True
            self.keep(word)

    def add_later_word(self, word: list[Part]) -> None:
        if self.in_pattern:
            return
        first = _bare(self.current.words[0])
        text = _bare(word)
        if first == "case" and text == "in":
            self.open_cases += 1
            self.in_pattern = True
            self.begin_command(joined_by=";")
        elif first in ("function", "time") and text == "{":
            if first == "function":
                self.begin_function()
            self.current.words.clear()
            self.count_brace(text)
        else:
            self.keep(word)

    def keep(self, word: list[Part]) -> None:
        if self.in_test and _bare(word) == "]]":
            self.in_test = False
        self.current.words.append(word)


class _HereDocument:
    """Its body begins on the line after its operator, and is filled in then."""

    def __init__(self, operator: str, delimiter: list[Part]) -> None:
        self.end_mark = "".join(part.text for part in delimiter)
        self.strips_tabs = operator == "<<-"
        self.is_expanded = bool(_bare(delimiter))
        self.body: list[Part] = []


class _Parser:
    def __init__(self, text: str, depth: int) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self.open_documents: list[_HereDocument] = []

    # Moving through the text.

    def at_end(self) -> bool:
        return self.at >= len(self.text)

    def sees(self, token: str) -> bool:
        return self.text.startswith(token, self.at)

    def skip(self, token: str) -> bool:
        if not self.text.startswith(token, self.at):
            return False
        self.at += len(token)
        return True

    def take(self, pattern: Regex, group: int = 0) -> str:
        match = pattern.match(self.text, self.at)
        if not match:
            return ""
        self.at = match.end()
        return match[group]

    def take_character(self) -> str:
        character = self.text[self.at : self.at + 1]
        self.at += 1
        return character

    def take_line(self) -> str:
        start = self.at
        newline = self.text.find("\n", start)
        self.at = len(self.text) if newline < 0 else newline + 1
        return self.text[start : self.at]

    def take_quotation(self, pattern: Regex) -> str:
        """The text up to the closing mark that `pattern` ends with."""
        start = self.at
        inner = self.take(pattern, group=1)
        if self.at == start:
            raise Unparsable(_UNCLOSED_QUOTATION)
        return inner

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MOST_NESTING:
            raise Unparsable("nested too deeply")

    def ascend(self) -> None:
        self.depth -= 1

    # Commands.

    def script(self, in_parentheses: bool) -> list[Command]:
        self.descend()
        script = _Script()
        while self.read_token(script):
            pass
        is_closed = self.skip(")")
        if in_parentheses and not is_closed:
            raise Unparsable("a parenthesis is never closed")
        if is_closed and not in_parentheses:
            raise Unparsable("a parenthesis is never opened")
        self.ascend()
        return script.commands

    def read_token(self, script: _Script) -> bool:
        """Read one word or operator into `script`. False where the script ends."""
        self.take(_BLANKS)
        if self.at_end():
            return False
        character = self.text[self.at]
        if character in _OPERATOR_CHARACTERS and (script.in_pattern or script.in_test):
            self.at += 1  # It belongs to the pattern or the test, and starts nothing.
            if character == ")":
                script.in_pattern = False
        elif character == ")":
            return False
        elif character == "(":
            self.read_parenthesis(script)
        elif not self.read_operator(script):
            script.add_word(self.word())
        return True

    def read_operator(self, script: _Script) -> bool:
        """Read a redirection or a separator, if one comes next."""
        if operator := self.take(_REDIRECT, group=1):
            self.read_redirect(script.current, operator)
            return True
        if separator := self.take(_SEPARATOR):
            if separator == "\n":
                self.read_documents()
            script.add_separator(separator)
            return True
        return False

    def read_parenthesis(self, script: _Script) -> None:
        command = script.current
        if self.take(_EMPTY_PARENTHESES):
            script.begin_function()
        elif text := self.take(_ARITHMETIC):
            command.words.clear()  # They were `for`.
            command.assignments.append([self.arithmetic(text, quoted=True)])
        else:
            self.skip("(")
            inside = self.script(in_parentheses=True)
            if command.words and command.words[-1][-1].text.endswith("!"):
                last = command.words[-1][-1]
                last.text = last.text.removesuffix("!") + "*"  # `!(a|b)` is all names but a few.
            else:
                command.subshell += inside

    def read_redirect(self, command: Command, operator: str) -> None:
        self.take(_BLANKS)
        target = self.word()
        if operator in _HERE_DOCUMENTS:
            document = _HereDocument(operator, delimiter=target)
            self.open_documents.append(document)
            command.redirects.append((HERE_STRING, document.body))
        else:
            command.redirects.append((operator, target))

    def read_documents(self) -> None:
        for document in self.open_documents:
            text = self.document_text(document)
            if document.is_expanded:
                document.body.extend(_Parser(text, self.depth).quoted_parts(closer=""))
            else:
                document.body.append(Part(QUOTED, text))
        self.open_documents = []

    def document_text(self, document: _HereDocument) -> str:
        lines = []
        while not self.at_end():
            line = self.take_line()
            if document.strips_tabs:
                line = line.lstrip("\t")
            if line.startswith(f"{document.end_mark})"):  # As in $(cat <<EOF ... EOF).
                unread = line.removeprefix(document.end_mark)
                self.at -= len(unread)
                break
            if line.rstrip("\r\n") == document.end_mark:
                break
            lines.append(line)
        return "".join(lines)

    # Words.

    def word(self) -> list[Part]:
        parts: list[Part] = []
        while True:
            if text := self.take(_PLAIN_TEXT):
                parts.append(Part(PLAIN, text))
                if text.endswith("=") and self.skip("("):
                    parts.append(self.array())
            elif self.skip("<(") or self.skip(">("):
                script = self.script(in_parentheses=True)
                parts.append(_output_of(script, quoted=True))
            elif not self.read_special(parts):
                break
        if not parts:
            raise Unparsable("a word is missing")
        return parts

    def array(self) -> Part:
        """A nameless variable: its value is unknown, but the commands in its items still run."""
        self.descend()
        array = Part(VARIABLE, "")
        self.take(_BLANKS)
        while not self.skip(")"):
            if not self.skip("\n"):
                array.modifier += self.word()
            self.take(_BLANKS)
        self.ascend()
        return array

    def read_special(self, parts: list[Part]) -> bool:
        """Read an escape, a quotation or an expansion into `parts`, if one comes next."""
        if self.skip("\\"):
            parts += self.escape()
        elif self.skip("'"):
            parts.append(self.single_quoted())
        elif self.skip("$'"):
            parts.append(Part(QUOTED, unescape(self.take_quotation(_C_QUOTED))))
        elif self.skip('"') or self.skip('$"'):
            parts += self.quoted_parts(closer='"')
        elif self.sees("$") or self.sees("`"):
            parts.append(self.expansion(quoted=False))
        else:
            return False
        return True

    def escape(self) -> list[Part]:
        if self.skip("\n") or self.skip("\r\n"):
            return []  # The line goes on.
        return [Part(QUOTED, self.take_character())]

    def single_quoted(self) -> Part:
        start = self.at
        end = self.text.find("'", start)
        if end < 0:
            raise Unparsable(_UNCLOSED_QUOTATION)
        self.at = end + 1
        return Part(QUOTED, self.text[start:end])

    def quoted_parts(self, closer: str) -> list[Part]:
        """The inside of double quotes, or with no `closer` a here-document's whole body."""
        parts = [Part(QUOTED, "")]
        while not self.at_end():
            if text := self.take(_TEXT_IN_QUOTES):
                parts.append(Part(QUOTED, text))
            elif self.skip('"'):
                if closer:
                    return parts
                parts.append(Part(QUOTED, '"'))
            elif self.skip("\\"):
                parts += self.escape_in_quotes(closer)
            else:
                parts.append(self.expansion(quoted=True))
        if closer:
            raise Unparsable(_UNCLOSED_QUOTATION)
        return parts

    def escape_in_quotes(self, closer: str) -> list[Part]:
        character = self.take_character()
        if character == "\n":
            return []  # The line goes on.
        if character in _ESCAPABLE_IN_QUOTES + closer:
            return [Part(QUOTED, character)]
        return [Part(QUOTED, f"\\{character}")]

    def expansion(self, quoted: bool) -> Part:
        """What begins with a backtick or a dollar sign."""
        if self.skip("`"):
            return _output_of(self.backticked_script(), quoted)
        self.skip("$")
        if text := self.take(_ARITHMETIC):
            return self.arithmetic(text, quoted)
        if self.skip("("):
            return _output_of(self.script(in_parentheses=True), quoted)
        if self.skip("{"):
            return self.braced_variable(quoted)
        if name := self.take(_NAME):
            return Part(VARIABLE, name, quoted)
        return Part(QUOTED, "$")

    def arithmetic(self, text: str, quoted: bool) -> Part:
        """A nameless variable, as an array is: the substitutions in it still run."""
        number = Part(VARIABLE, "", quoted)
        if "$(" in text:
            number.modifier = _Parser(text, self.depth).quoted_parts(closer="")
        return number

    def backticked_script(self) -> list[Command]:
        escaped = self.take_quotation(_BACKTICKED)
        text = _ESCAPED_IN_BACKTICKS.sub(lambda escape: escape[1], escaped)
        return parse(text, self.depth)

    def braced_variable(self, quoted: bool) -> Part:
        self.descend()
        variable = Part(VARIABLE, self.take(_NAME), quoted)
        while not self.skip("}"):
            if text := self.take(_TEXT_IN_BRACES):
                variable.modifier.append(Part(PLAIN, text))
            elif not self.read_special(variable.modifier):
                raise Unparsable("a brace is never closed")
        self.ascend()
        return variable
