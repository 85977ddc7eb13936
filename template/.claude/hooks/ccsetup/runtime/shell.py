"""Parses a shell command line into its simple commands, in one pass. It runs nothing.

Control flow is flattened: every branch and function body counts as run.
"""

from __future__ import annotations

from runtime.fast import Regex

MOST_NESTING = 32

_BLANKS = Regex(r"(?:[ \t\r]|\\\r?\n)*(?:#[^\n]*)?")
_REDIRECT = Regex(r"(?:\d{1,4}|\{\w{1,40}\})?(<<<|<<-|<<|&>>|&>|>>|>\||>&|<&|<>|>(?!\()|<(?!\())")
_SEPARATOR = Regex(r"&&|\|\||;;&?|;&|\|&?|[;&\n]")
_PLAIN = Regex(r"""[^ \t\r\n;&|<>()'"\\$`]+""")
_IN_QUOTES = Regex(r'[^"\\$`]+')
_IN_BRACES = Regex(r"""[^}'"\\$`]+""")
_NAME = Regex(r"[A-Za-z_]\w*|[\d@*#?$!-]")
_ASSIGNMENT = Regex(r"[A-Za-z_]\w*\+?=")
_BACKTICKED = Regex(r"(?s)([^`\\]*(?:\\.[^`\\]*)*)`")
_C_QUOTED = Regex(r"(?s)([^'\\]*(?:\\.[^'\\]*)*)'")
_C_ESCAPE = Regex(r"(?s)\\(?:x([0-9a-fA-F]{1,2})|([0-7]{1,3})|(.))")
_ESCAPED_IN_BACKTICKS = Regex(r"\\([`\\$])")
_ARITHMETIC = Regex(r"\(\((?:[^()`]|\([^()`]{0,200}\)){0,500}\)\)")
_EMPTY_PARENTHESES = Regex(r"\([ \t]*\)")
_KEYWORDS = {"if", "then", "elif", "else", "fi", "while", "until", "do", "done", "{", "}", "!"}


class Unparsable(ValueError):
    pass


class Part:
    """A piece of a word: `plain` or `quoted` text, a `variable`, or a command's `output`."""

    def __init__(self, kind: str, text: str, quoted: bool = False) -> None:
        self.kind = kind
        self.text = text
        self.quoted = quoted
        self.modifier: list[Part] = []  # What follows the name in ${name:-default}.
        self.script: list[Command] = []


class Command:
    """A simple command, or with `subshell` a parenthesised list."""

    def __init__(self, piped_from: Command | None = None) -> None:
        self.assignments: list[list[Part]] = []
        self.words: list[list[Part]] = []
        self.redirects: list[tuple[str, list[Part]]] = []
        self.subshell: list[Command] = []
        self.piped_from = piped_from
        self.detached = piped_from is not None  # In a pipeline or the background, `cd` is lost.


def parse(text: str, depth: int = 0) -> list[Command]:
    """Raises Unparsable for bad syntax, or nesting beyond MOST_NESTING."""
    return _Parser(text, depth).script(closer="")


def unescape(text: str) -> str:
    """Backslash escapes, as $'...' and printf read them."""
    named = {"n": "\n", "t": "\t", "r": "\r"}
    return _C_ESCAPE.sub(
        lambda m: named.get(m[3], m[3]) if m[3] else chr(int(m[1], 16) if m[1] else int(m[2], 8)),
        text,
    )


def _bare(word: list[Part]) -> str:
    return word[0].text if len(word) == 1 and word[0].kind == "plain" else ""


class _Parser:
    def __init__(self, text: str, depth: int) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self.open_documents: list[tuple[str, list[Part], list[Part]]] = []

    def take(self, pattern: Regex, group: int = 0) -> str:
        match = pattern.match(self.text, self.at)
        if not match:
            return ""
        self.at = match.end()
        return match[group]

    def skip(self, token: str) -> bool:
        found = self.text.startswith(token, self.at)
        self.at += len(token) * found
        return found

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MOST_NESTING:
            raise Unparsable("nested too deeply")

    def script(self, closer: str) -> list[Command]:
        self.descend()
        commands = [Command()]
        open_cases, in_pattern, in_test = 0, False, False
        while True:
            self.take(_BLANKS)
            command = commands[-1]
            if self.at >= len(self.text):
                if closer:
                    raise Unparsable("a parenthesis is never closed")
                break
            if (in_pattern or in_test) and self.text[self.at] in "()|&<>":
                in_pattern = in_pattern and self.text[self.at] != ")"
                self.at += 1
            elif operator := self.take(_REDIRECT, 1):
                self.redirect(command, operator)
            elif separator := self.take(_SEPARATOR):
                if separator == "\n":
                    self.read_documents()
                in_pattern |= bool(open_cases) and separator[:2] in (";;", ";&")
                command.detached |= separator in ("|", "|&", "&")
                if command.words or command.assignments or command.redirects or command.subshell:
                    commands.append(Command(command if separator in ("|", "|&") else None))
            elif self.skip(")"):
                if not closer:
                    raise Unparsable("a parenthesis is never opened")
                break
            elif self.text[self.at] == "(":
                self.parenthesis(command)
            else:
                word = self.word()
                bare, first = _bare(word), _bare(command.words[0]) if command.words else None
                if bare == "esac" and open_cases and first is None:
                    open_cases, in_pattern = open_cases - 1, False
                elif in_pattern or (first is None and bare in _KEYWORDS):
                    continue
                elif first is None and word[0].kind == "plain" and _ASSIGNMENT.match(word[0].text):
                    command.assignments.append(word)
                elif first == "case" and bare == "in":
                    open_cases, in_pattern = open_cases + 1, True
                    commands.append(Command())
                elif first in ("function", "time") and bare == "{":
                    command.words.clear()
                else:
                    in_test = bare != "]]" and (in_test or (first is None and bare == "[["))
                    command.words.append(word)
        self.depth -= 1
        return commands

    def parenthesis(self, command: Command) -> None:
        if self.take(_EMPTY_PARENTHESES) or self.take(_ARITHMETIC):
            command.words.clear()  # They were a function's name, or `for`.
        else:
            self.at += 1
            command.subshell += self.script(closer=")")

    def redirect(self, command: Command, operator: str) -> None:
        self.take(_BLANKS)
        target = self.word()
        if operator in ("<<", "<<-"):
            body: list[Part] = []
            self.open_documents.append((operator, target, body))
            operator, target = "<<<", body
        command.redirects.append((operator, target))

    def read_documents(self) -> None:
        for operator, delimiter, body in self.open_documents:
            end_mark, lines = "".join(part.text for part in delimiter), []
            while self.at < len(self.text):
                end = self.text.find("\n", self.at) + 1 or len(self.text)
                line = self.text[self.at : end].lstrip("\t" if operator == "<<-" else "")
                if line.startswith(f"{end_mark})"):  # As in $(cat <<EOF ... EOF).
                    self.at = end - len(line) + len(end_mark)
                    break
                self.at = end
                if line.rstrip("\r\n") == end_mark:
                    break
                lines.append(line)
            if _bare(delimiter):
                body += _Parser("".join(lines), self.depth).quoted_parts(closer="")
            else:
                body.append(Part("quoted", "".join(lines)))
        self.open_documents = []

    def word(self) -> list[Part]:
        parts: list[Part] = []
        while True:
            if text := self.take(_PLAIN):
                parts.append(Part("plain", text))
                if text.endswith("=") and self.skip("("):
                    parts.append(self.array())
            elif self.skip("<(") or self.skip(">("):
                parts.append(self.output(self.script(closer=")"), quoted=True))
            elif not self.special(parts):
                break
        if not parts:
            raise Unparsable("a word is missing")
        return parts

    def array(self) -> Part:
        self.descend()
        part = Part("variable", "")
        while self.take(_BLANKS) or not self.skip(")"):
            if not self.skip("\n") and not self.text.startswith(")", self.at):
                part.modifier += self.word()
        self.depth -= 1
        return part

    def special(self, parts: list[Part]) -> bool:
        """Read one quotation, escape or expansion into `parts`."""
        if self.skip("\\"):
            if not (self.skip("\n") or self.skip("\r\n")):
                parts.append(Part("quoted", self.text[self.at : self.at + 1]))
                self.at += 1
        elif self.skip("'"):
            end = self.text.find("'", self.at)
            if end < 0:
                raise Unparsable("a quotation is never closed")
            parts.append(Part("quoted", self.text[self.at : end]))
            self.at = end + 1
        elif self.skip("$'"):
            parts.append(Part("quoted", unescape(self.closed_by(_C_QUOTED))))
        elif self.skip('"') or self.skip('$"'):
            parts += self.quoted_parts(closer='"')
        elif self.text.startswith(("$", "`"), self.at):
            parts.append(self.expansion(quoted=False))
        else:
            return False
        return True

    def closed_by(self, pattern: Regex) -> str:
        start, inner = self.at, self.take(pattern, 1)
        if self.at == start:
            raise Unparsable("a quotation is never closed")
        return inner

    def quoted_parts(self, closer: str) -> list[Part]:
        parts = [Part("quoted", "")]
        while self.at < len(self.text):
            if text := self.take(_IN_QUOTES):
                parts.append(Part("quoted", text))
            elif self.skip('"'):
                if closer:
                    return parts
                parts.append(Part("quoted", '"'))
            elif self.skip("\\"):
                char = self.text[self.at : self.at + 1]
                self.at += 1
                if char != "\n":
                    parts.append(Part("quoted", char if char in f"$`\\{closer}" else f"\\{char}"))
            else:
                parts.append(self.expansion(quoted=True))
        if closer:
            raise Unparsable("a quotation is never closed")
        return parts

    def expansion(self, quoted: bool) -> Part:
        if self.skip("`"):
            inner = _ESCAPED_IN_BACKTICKS.sub(lambda m: m[1], self.closed_by(_BACKTICKED))
            return self.output(parse(inner, self.depth), quoted)
        self.at += 1
        if self.take(_ARITHMETIC):
            return self.output([], quoted)
        if self.skip("("):
            return self.output(self.script(closer=")"), quoted)
        if not self.skip("{"):
            name = self.take(_NAME)
            return Part("variable", name, quoted) if name else Part("quoted", "$")
        self.descend()
        part = Part("variable", self.take(_NAME), quoted)
        while not self.skip("}"):
            if text := self.take(_IN_BRACES):
                part.modifier.append(Part("plain", text))
            elif not self.special(part.modifier):
                raise Unparsable("a brace is never closed")
        self.depth -= 1
        return part

    def output(self, script: list[Command], quoted: bool) -> Part:
        part = Part("output", "", quoted)
        part.script = script
        return part
