"""Finds secret-looking values assigned to secret names, in env, JSON, YAML, INI and code."""

from __future__ import annotations

from ccsetup.engine.secrets.detectors.randomness import (
    PASSWORD_SYMBOLS,
    SAMPLE,
    has_digit,
    is_made_up,
    is_name,
    is_stand_in,
    is_stock_password,
    is_test_value,
    looks_random,
)
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from re import Match

    from ccsetup.engine.secrets.detectors.span import Span

# Matched against lower-case text: the end of a name, and what assigns to it.
_ASSIGNED = Regex(
    r"(pa?ss?w(?:o?r)?d|pass(?:phrase|code)?|pwd?|psk|secret|token|key|credentials?|auth)"
    r"(?:[_-]?(?:base|value|string|b64|base64|hex|prod|production|dev|test|staging|live|old|new"
    r"|admin|root|confirm(?:ation)?|v?\d\d?))?"
    r"""(?:(?:\\?["']\]?)?(?:: ?&?str(?:ing)?\??| (?:as )?string|\[\d*\])?"""
    r"""[ \t]{0,40}(=>|:=|\?=|(?:[=!]==?|<-|\?\?|\|\|)(?= ?["'])|[=:>])[ \t]{0,40}|[ ])"""
)
_NAME_REVERSED = Regex(r"[\w.-]*")
_VALUE = Regex(
    r"""[bru@]?(?:"((?:[^"\\\n]|\\.){1,8000})"|'((?:[^'\n]|''){1,8000})'|\\"([^"\\\n]{1,8000})\\")"""
    r"""|&quot;(\S{1,200}?)&quot;|(?P<bare>[^\s"'`\\]{1,200})"""
)
_REST_OF_BARE = Regex(r"""[^\s"'`\\;,)}\]<&]*""")
_ELEMENT_TEXT = Regex(r"[^<\n]{1,8000}(?=</)")
_LINE_END = Regex(r"[ \t]{0,40}(?:[\r\n#]|\Z)")
_INLINE_END = Regex(r"[;,)}\]<]|&[\w-]{1,40}=")
# More of a bare value, after a character that would have ended it in code.
_TAIL = Regex(r"""(?:(?!\\[nrt])[^\s=:/>]){0,200}[A-Za-z0-9!](?=\s|\Z)""")
# The rest of a setting's line, if each word of it has a digit and so is no remark.
_MORE_WORDS = Regex(r"(?: (?=[^\s\d]{0,40}\d)[^\s#(=:][^\s=:]{3,100}){1,8}(?=\r?\n|\Z)")
_SECRET_KEY = Regex(
    r"(?:api|access|secret|private|signing|encryption|master|licen[cs]e|account|client|auth|app"
    r"|session|shared|subscription|service|role|admin|deploy|hmac|jwt)[_.-]?\Z"
)
_HARMLESS_NAME = Regex(
    r"(?:public|publishable|pub|cache|primary|foreign|sort|partition|idempotency|gpg|object|s3"
    r"|page|next|continuation|pagination|sync|cancel|cancellation|publickey|by|com|old)[_.-]?\Z"
)
_NO_SECRET = Regex(
    r"[\^~<>=v ]{0,3}\d+\.[\dx*]|(?:npm|workspace|file|link|arn|op|sha\d+):|sha\d+-|\w+://"
    r"|[A-Z]:\\|/Users/|[.~]{0,2}/[a-z._][a-z0-9._-]*(?:/|\Z)"
    r"|\d{4}-\d\d-\d\d|\d+/\d*[smhd]\b"
    r"|[a-z]{2,}(?:\.[a-z-]{2,})+/|\^?\[.{1,99}\][+*]\$?\Z"  # A namespace, or a pattern.
    r"|[a-z_]+[#$][a-z_]+\Z"  # A route's action, or a word and a variable.
    r"|[+?][a-z -]+\Z"  # As in `${PASSWORD:+is-set}`.
    r"|#[0-9a-fA-F]{6};?\Z"  # A colour, as in `--pass: #3fb950`.
)
# A name, and then a call, an index, a comparison, a record's first field, or nothing.
_CODE = Regex(
    r"[*&!@$]{0,2}[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_$]\w*)*"
    r"(?=(?:!|\?\.)?[(\[<]|>=|\{(?:\w+:|[a-z]*)\Z|!?\Z)"
)
_NAMES_ITSELF = Regex(r"(?i)[a-z_.#/:-]*(?:pass|secret)[a-z_.#/:-]*")
_NUMBERED_VARIABLE = Regex(r"[a-z_]*(?:password|passwd|secret)\d")
_PLAIN_WORD = Regex(r"[A-Za-z]{3,}[,.:?!]?")
_DEFAULTS = ("postgres", "postgresql", "database", "required", "optional", "disabled", "wordpress")
_OWNERS = ("db", "user", "admin", "root", "smtp", "ftp")  # As in `$dbpass`.
_NAME_REACH = 60
_LONGEST_VALUE = 8100


class _Name:
    """A name that ends in a word for a secret, and its operator, which a flag has none of."""

    def __init__(self, text: str, match: Match[str]) -> None:
        before = text[max(0, match.start() - _NAME_REACH) : match.start()]
        reversed_prefix = _NAME_REVERSED.match(before[::-1])
        self.prefix = reversed_prefix[0][::-1] if reversed_prefix else ""
        self.keyword = text[match.start() : match.end(1)]
        self.operator = match[2]
        self.is_confirmation = "confirm" in match[0]
        self.lead = before.removesuffix(self.prefix).rpartition("\n")[2]
        self.is_element = self.lead.endswith("<")
        self.in_capitals = (self.prefix + self.keyword).isupper()
        self.in_env = self.in_capitals and match[0].endswith("=") and " " not in match[0]
        self.in_connection_string = match[0].endswith("=") and self.lead.endswith((";", "?", "&"))

    def assigns(self) -> bool:
        if self.operator is None:
            return self.prefix.startswith("--")
        return (self.operator == ">") == self.is_element

    def starts_line(self) -> bool:
        return self.lead.strip(" \t-+0123456789:→#") in ("", "export")

    def takes_plain_text(self) -> bool:
        """Whether a value without quotes is text here, and never code."""
        is_flag = self.prefix.startswith("--") and self.operator == "="
        return self.in_env or self.in_connection_string or self.is_element or is_flag


def find(text: str, lower: str) -> Iterator[Span]:
    at = 0
    while match := _ASSIGNED.search(lower, at):
        at = match.end()
        name = _Name(text, match)
        kind = _kind(name)
        value = _VALUE.match(text, at, at + _LONGEST_VALUE) if kind else None
        if not value or text[at] in "=:":
            continue
        start, end = _extent(text, name, value)
        is_literal = not value["bare"] or name.takes_plain_text()
        is_a_type = name.operator == ":" and not is_literal and text.startswith(" = ", end)
        if not is_a_type and _is_secret(text[start:end], kind, name, is_literal):
            at = _end_of_bare_secret(text, name, end) if value["bare"] else end
            yield start, at, kind
        elif end - start >= SAMPLE:
            at = end - 100  # Rereading a long value for each name in it is quadratic.


def _end_of_bare_secret(text: str, name: _Name, end: int) -> int:
    """With no quotes around it, it may go on past where its value was taken to end."""
    if not name.is_element:
        end = _with_tail(text, end)
    more = _MORE_WORDS.match(text, end) if name.starts_line() else None
    return more.end() if more else end


def _extent(text: str, name: _Name, value: Match[str]) -> tuple[int, int]:
    start, end = value.span(value.lastindex or 0)
    if not value["bare"]:
        return start, end
    if name.is_element:  # `<password>` with no closing tag is a stand-in.
        closed = _ELEMENT_TEXT.match(text, start)
        return start, closed.end() if closed else start
    if name.starts_line() and _LINE_END.match(text, end) and text[end - 1] not in ",;)":
        return start, end
    cut = _INLINE_END.search(text, start, end)
    return start, cut.start() if cut else end


def _with_tail(text: str, end: int) -> int:
    if rest := _REST_OF_BARE.match(text, end):
        end = rest.end()
    tail = _TAIL.match(text, end)
    return tail.end() if tail else end


def _kind(name: _Name) -> str:
    """Empty for a name that holds no secret."""
    keyword, prefix = name.keyword.lower(), name.prefix.lower()
    if not name.assigns():
        return ""
    if keyword.startswith("p"):
        return "password" if _is_password_name(name) else ""
    if _HARMLESS_NAME.search(prefix):
        return ""
    return "secret" if _is_secret_name(keyword, prefix, name.in_capitals) else ""


def _is_password_name(name: _Name) -> bool:
    if name.keyword.lower() not in ("pass", "pwd", "pw"):
        return True
    if not name.prefix:  # Not a test runner's "PASS: name".
        return name.operator != ":" or name.keyword.islower()
    is_compound = name.prefix.endswith(("_", "-", ".")) or name.keyword.istitle()
    if name.prefix.lower() in _OWNERS:
        return True
    return is_compound and not _HARMLESS_NAME.search(name.prefix.lower())


def _is_secret_name(keyword: str, prefix: str, in_capitals: bool) -> bool:
    if keyword == "key":
        return (in_capitals and prefix.endswith("_")) or bool(_SECRET_KEY.search(prefix))
    return keyword != "auth" or not prefix or prefix.endswith("_")


def _is_secret(value: str, kind: str, name: _Name, is_literal: bool) -> bool:
    if _NO_SECRET.match(value) or is_stand_in(value) or _is_prose(value[:SAMPLE]):
        return False
    # In an env file even a stock password is likely to be the real one.
    if is_test_value(value) or (is_stock_password(value) and not name.in_env):
        return False
    if not is_literal and _is_code(value[:SAMPLE], kind):
        return False
    if kind == "password":
        return _is_password(value[:SAMPLE], name, is_literal)
    return _is_token(value[:SAMPLE], is_literal)


def _is_prose(value: str) -> bool:
    if not value.isascii():
        foreign = sum(not char.isascii() for char in value)
        return " " in value or 4 * foreign > len(value) or not has_digit(value)
    words = value.split(" ")
    plain = sum(1 for word in words if _PLAIN_WORD.fullmatch(word))
    return len(words) > 1 and (len(words) > 4 or plain > 1 or not has_digit(value))


def _is_code(value: str, kind: str) -> bool:
    code = _CODE.match(value)
    if not code:
        return value.startswith(("(", "[", "{", "-")) and not _is_token(value, is_literal=False)
    if _NUMBERED_VARIABLE.fullmatch(value):
        return True
    if code.end() == len(value) and is_name(value) and (kind != "password" or "_" in value):
        return True
    return not (code.end() == len(value) and code[0].isalnum()) and _is_expression(code[0], value)


def _is_expression(name: str, value: str) -> bool:
    """A random value may hold a bracket, and so look like a call."""
    if len(name) < 8 or "." in name or "::" in name or is_name(name):
        return True
    return not (has_digit(value) and looks_random(name))


def _is_token(value: str, is_literal: bool) -> bool:
    if len(value) < 8 or " " in value or is_made_up(value):
        return False
    if len(value) < 16:
        return has_digit(value) and looks_random(value) and not value.isdigit()
    return looks_random(value) or _is_letters_and_digits(value, is_literal)


def _is_letters_and_digits(value: str, is_literal: bool) -> bool:
    may_be_variable = not is_literal and value != value.lower() and value != value.upper()
    return has_digit(value) and value.isalnum() and not may_be_variable


def _is_password(value: str, name: _Name, is_literal: bool) -> bool:
    if len(value) < 6 or _NAMES_ITSELF.fullmatch(value):
        return False
    if " " in value:
        return looks_random(value)
    if has_digit(value) or any(char in value for char in PASSWORD_SYMBOLS):
        return True
    return _is_token(value, is_literal) or (is_literal and _is_password_of_words(value, name))


def _is_password_of_words(value: str, name: _Name) -> bool:
    """A constant's name and a field's label, in any language, start with a capital."""
    if value.isupper() or "." in value or value in _DEFAULTS:
        return False
    if name.in_env:
        return len(value) >= 8
    return len(value) >= 12 and not value[0].isupper() and not name.is_confirmation
