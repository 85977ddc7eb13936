"""Finds secret-looking values assigned to secret names, in env, JSON, YAML and INI text."""

from __future__ import annotations

from runtime.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# Matched against lower-case text: the end of a name, and what assigns to it.
_ASSIGNED = Regex(
    r"(pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?|auth)"
    r"(?:[_-]?(?:base|value|b64|base64|hex|prod|production|dev|test|staging|live|old|new|v?\d\d?))?"
    r"""(?:(?:\\?["']\]?)?(?:: ?str)?[ \t]{0,40}(=>|:=|[=:>])[ \t]{0,40}|[ ])"""
)
_NAME_REVERSED = Regex(r"[\w.-]*")
_VALUE = Regex(
    r"""[bru]?(?:"((?:[^"\\\n]|\\.){1,8000})"|'([^'\n]{1,8000})'|\\"([^"\\\n]{1,8000})\\")"""
    r"""|([^\s"'`\\]+)"""
)
_LINE_END = Regex(r"[ \t]{0,40}(?:[\r\n#]|\Z)")
_INLINE_END = Regex(r"[;,)}\]<]|&[\w-]{1,40}=")
_SECRET_KEY = Regex(
    r"(?:api|access|secret|private|signing|encryption|master|licen[cs]e|account|client|auth|app"
    r"|session|shared|subscription|service|role|admin|deploy|hmac|jwt)[_.-]?\Z"
)
_HARMLESS_NAME = Regex(
    r"(?:public|publishable|pub|cache|primary|foreign|sort|partition|idempotency|gpg|object|s3"
    r"|page|next|continuation|pagination|sync|cancel|cancellation|publickey|by|com|old)[_.-]?\Z"
)
_STAND_IN = Regex(
    r"(?i)\$[{(]|\{\{|#\{|%[(s]|\{\w*\}|\A(?:\$[a-z_]+\d?\Z|\$\w+[.\[-]|%\w+%\Z|<|\[REDACTED|ENC\[)"
    r"|your[_ -]|change[_-]?me|placeholder|x{4}|\*{3}|\.{3}"
    r"|\A(?:pass(?:word|wd)?|pwd|pw|secret|token|null|none|true|false)\Z"
)
_VARIABLE = Regex(r"\$[A-Z_][A-Z0-9_]*")
_NO_SECRET = Regex(
    r"[\^~<>=v ]{0,3}\d+\.[\dx*]|(?:npm|workspace|file|link|arn|op|sha\d+):|sha\d+-|\w+://"
    r"|[A-Z]:\\|[.~]{0,2}/[a-z._][a-z0-9._-]*(?:/|\Z)|\d{4}-\d\d-\d\d"
)
_CODE = Regex(r"[*&!@$]{0,2}[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_]\w*)*(?=[(\[<]|!?\Z)")
_WORDS = Regex(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])")
_LETTER_DIGIT = Regex(r"[A-Za-z]\d|\d[A-Za-z]")


def is_stand_in(value: str) -> bool:
    """Whether `value` refers to a secret, or shows where one would go."""
    return bool(_STAND_IN.search(value[:200]) or _VARIABLE.fullmatch(value))


def looks_random(value: str) -> bool:
    """Whether `value` is made of something other than words."""
    value = value[:200]
    if sum(1 for _ in _LETTER_DIGIT.finditer(value)) >= 3:
        return True
    words = [match[0] for match in _WORDS.finditer(value)]
    if max(map(len, words), default=0) >= 20:
        return True
    mixes_case = sum(char.isupper() for char in value[1:]) > 3 and not value.isupper()
    shortest_word = 4 if mixes_case else 3
    in_words = sum(len(word) for word in words if len(word) >= shortest_word)
    return in_words < 0.62 * sum(char.isalnum() for char in value) and len(set(value)) > 4


def assigned_secrets(text: str, lower: str) -> Iterator[tuple[int, int, str]]:
    at = 0
    while match := _ASSIGNED.search(lower, at):
        at, keyword, operator = match.end(), match[1], match[2]
        before = text[max(0, match.start() - 60) : match.start()]
        reversed_name = _NAME_REVERSED.match(before[::-1])
        prefix = reversed_name[0][::-1] if reversed_name else ""
        name = prefix + text[match.start() : match.end(1)]
        is_element = before.endswith(f"<{prefix}")
        if (operator is None and not prefix.startswith("--")) or (operator == ">") != is_element:
            continue
        kind = _kind(prefix.lower(), keyword, name, operator)
        value = _VALUE.match(text, at, at + 8100) if kind else None
        if not kind or not value or not value.lastindex or text[at] in "=:":
            continue
        start, end = value.span(value.lastindex)
        quoted = value.lastindex < 4
        in_env = name.isupper() and text[at - 1] == "=" and " " not in match[0]
        indent = before.removesuffix(prefix).rpartition("\n")[2]
        own_line = indent.strip(" \t-+0123456789:") in ("", "export") and _LINE_END.match(text, end)
        if not quoted and not (own_line and text[end - 1] not in ",;)" and not is_element):
            cut = _INLINE_END.search(text, start, end)
            end = cut.start() if cut else end
        in_connection_string = text[at - 1] == "=" and indent.endswith((";", "?", "&"))
        literal = quoted or in_env or in_connection_string or is_element
        if _is_secret(text[start:end], kind, literal):
            yield start, end, kind
            at = end
        elif end - start > 200:
            at = end - 100  # Looking at a long value again for each name in it would be quadratic.


def _kind(prefix: str, keyword: str, name: str, operator: str | None) -> str | None:
    compound = prefix.endswith(("_", "-", ".")) or name[len(prefix) :].istitle()
    if keyword in ("password", "passwd", "passphrase"):
        return "password"
    if _HARMLESS_NAME.search(prefix):
        return None
    if keyword in ("pass", "pwd"):  # Not a test runner's "PASS: name".
        return "password" if (prefix and compound) or (not prefix and operator == "=") else None
    if keyword == "key":
        in_capitals = name.isupper() and prefix.endswith("_")
        return "secret" if in_capitals or _SECRET_KEY.search(prefix) else None
    return "secret" if keyword != "auth" or not prefix or prefix.endswith("_") else None


def _is_secret(value: str, kind: str, literal: bool) -> bool:
    if len(value) < (6 if kind == "password" else 8) or _NO_SECRET.match(value):
        return False
    # Long random text holds "%s" or "xxxx" now and then.
    if is_stand_in(value) and not (len(value) >= 24 and value.isalnum() and len(set(value)) > 14):
        return False
    has_digit = any(char.isdigit() for char in value[:200])
    code = _CODE.match(value[:200])
    if code and not literal and (code.end() < len(value[:200]) or not code[0].isalnum()):
        return has_digit and looks_random(code[0]) and len(code[0]) >= 8 and "." not in code[0]
    if " " in value:
        return kind == "password" and has_digit and value.count(" ") < 4 and looks_random(value)
    if looks_random(value) and (has_digit or len(value) >= 16):
        return kind == "password" or not value.isdigit() or len(value) >= 16
    if not literal and value[0] in "([{-":
        return False
    has_symbol = any(char in value for char in "!@#$%^&*+")
    if kind != "password":
        return literal and has_digit and len(value) >= 16 and value[:200].isalnum()
    names_itself = "pass" in value.lower() or value.isupper() or bool(code and "." in code[0])
    return has_digit or has_symbol or (literal and len(value) >= 12 and not names_itself)
