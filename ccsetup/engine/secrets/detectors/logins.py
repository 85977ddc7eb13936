"""Passwords that their place gives away: in URLs, flags, SQL, calls, .netrc and .pgpass."""

from __future__ import annotations

from ccsetup.engine.secrets.detectors.randomness import (
    PASSWORD_SYMBOLS,
    has_digit,
    is_generated,
    is_stand_in,
    is_stock_password,
    is_test_value,
    looks_random,
)
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.secrets.detectors.span import Span

_QUOTED = r"""\\?"([^"\n]{4,200}?)\\?"|'([^'\n]{4,200})'"""
_WORD = rf"""(?:{_QUOTED}|([^\s"'`;$<-][^\s"'`;]{{3,200}}))"""
_SAME_COMMAND = r"\b[^\n|;&]{0,200}?"
_GAP = r"(?:\s{1,40}\d{1,7}[\t→:])?[\s+]{1,40}"  # To the next field, past a line's number.
_PASSWORD = "passw|passp"  # As a hint. Every test log has "passed".
_HOST = r"@[\w\[$%{]"

# Each is a hint, or several parted by "|", and a pattern. Both are for lower-case text. The last
# group that matched is the value.
_CERTAIN = (
    ("://", r"""://[^\s/:"'<>]{0,100}:([^\s/"'<>]{1,200})""" + _HOST),
    # Odd characters, unless they close a string or follow a port.
    (
        "://",
        r"""://[\w.%+-]{0,100}:(?!\d{1,5}\b|["'])"""
        r"""((?:(?!["'][,:;)>\]}]|://)\S){4,100})""" + _HOST,
    ),
    ("machine", r"machine\s{1,9}\S{1,200}\s{1,9}password[ \t]{1,9}(\S{4,200})\s{1,9}login\s"),
    ("oracle:", r"jdbc:oracle:\w{1,9}:\w{1,64}/([^\s@]{4,100})@"),
    ("define", r"""define\( ?'\w{1,30}_(?:key|salt)', {0,20}'([^'\n]{64})'"""),  # WordPress.
    ("@tcp(", r"\w:([^\s:]{4,100})@tcp\("),
    ("curl ", r"""curl [^\n]{0,200}?(?:-u|-user)[ =]?["']?[^\s:"']{1,100}:([^\s"']{4,200})"""),
    ("pass:", r""" -(?:pass(?:in|out|word)?|k)[ =]["']?pass:([^\s"']{4,200})"""),
    ("sshpass", r"sshpass -p ?" + _WORD),
    (
        "machine",
        r"machine\s{1,9}\S{1,200}\s[^#]{0,200}?\blogin\s{1,9}\S{1,200}\s"
        r"[\s\d:→+]{0,30}password[ \t]{1,9}(\S{4,200})",
    ),
    (
        ":*:|543|643|.com:|.net:",
        r"(?m)(?::(?:\d?[56]43\d|\*)|\.(?:com|net):\d{4,5}):"
        r"[\w*-]{1,64}:(?!\d+:)[\w.@*-]{1,64}:(\S{4,200})\r?$",
    ),
)
# Here a plain word may be prose or another argument.
_LIKELY = (
    ("machine", r"machine\s{1,9}\S{1,200}\s{1,9}password[ \t]{1,9}(\S{4,200})"),
    ("password", r"(?m)(?:^|[\t→]|login \S{1,100}) {0,9}password[ \t]{1,9}([^\s=:(]\S{3,200})\r?$"),
    # A directive, in a file that puts no operator after a name.
    (
        "requirepass|masterauth|rootpw|bindpw|enable password|env ",
        r"(?m)(?:^|[\t→])(?:requirepass|masterauth|(?:root|bind)pw|enable password"
        rf"|(?:set)?env \w{{0,60}}pass(?:word|wd)?) {{1,20}}{_WORD}\r?$",
    ),
    # A name and its value, as two fields of one record.
    (
        _PASSWORD,
        r"""(?:name|key)"? ?[:=] ?["']?[\w./-]{0,60}pass(?:word|wd|phrase)["']?,?"""
        rf"""{_GAP}(?:"type": "\w+",{_GAP})?"?(?:parameter)?value"? ?[:=] ?{_WORD}""",
    ),
    ("value", rf'pass(?:word|wd|phrase)": ?\{{{_GAP}"value": ?(?:{_QUOTED})'),
    ("variable ", rf'variable "\w{{0,60}}password" \{{[^{{}}]{{0,300}}?default += (?:{_QUOTED})'),
    (_PASSWORD, rf"(?m)pass(?:word|wd|phrase): [|>]-?{_GAP}(\S{{4,200}})\r?$"),
    (_PASSWORD, r"""(?:key|name)="[\w.-]{0,60}pass(?:word|wd|phrase)">([^\s<>]{4,200})</"""),
    # A message or a note.
    ("password", r"password(?::\*\*|\*\*:|:| is:?) `([^\s`]{4,200})`"),
    ("password", r"(?m)password (?:is|[a-z ]{0,20}for \S{1,60}:):? ([^\s`'\"]{4,200}?)\.?\r?$"),
    # Piped to a program that reads a password.
    (
        "echo ",
        r"""echo (?:-n )?["']?(?:\w{1,32}:)?([^\s"'|]{4,200})["']? ?\| ?"""
        r"(?:sudo -s\b|(?:sudo )?chpasswd|[^\n|;&]{0,200}--password-stdin)",
    ),
    ("sqlplus", r"sqlplus (?:-\w{1,9} )?\w{1,64}/([^\s@]{4,100})"),
    (
        "getconnection(|mysqli(|connect(|pdo(",
        r"""(?:getconnection|mysqli|connect|pdo)\([^\s,()]{1,200}, ?[^\s,()]{1,80}, ?"""
        rf"(?:{_QUOTED})",
    ),
    (
        "mysql|mariadb|7z |7za |unrar",
        rf"\b(?:mysql[a-z]{{0,6}}|mariadb|7z|7za|unrar){_SAME_COMMAND} -p{_WORD}",
    ),
    (
        " -p ",
        rf"\b(?:login|mongo[a-z]{{0,7}}|sqlcmd|bcp|zip|unzip|ipmitool){_SAME_COMMAND} -p {_WORD}",
    ),
    ("redis-cli", rf"redis-cli{_SAME_COMMAND} -a {_WORD}"),
    ("ldap", rf"ldap[a-z]{{3,7}}{_SAME_COMMAND} -w {_WORD}"),
    (" -", rf" -[a-z]{{0,9}}pass(?:word|wd|phrase)? {_WORD}"),
    ("identified ", rf"identified (?:with \S{{1,40}} )?by (?:password )?{_WORD}"),
    ("password", rf"password[ \t]{{1,9}}(?:{_QUOTED})"),
    ("</", r">([^\s<>]{4,200})</[\w:]{0,30}pass(?:word|wd|phrase)>"),
    ("securestring", rf"convertto-securestring(?: -[a-z]{{1,20}}){{0,4}} {_WORD}"),
    (
        "login|auth|credential",
        r"""(?:login|auth|authenticate|authentication|credentials?)"""
        rf"""[ =]?\([^\s,()]{{1,80}}, ?(?:{_QUOTED})""",
    ),
    (_PASSWORD, rf"""(?:set|with)_?pass(?:word|wd|phrase)\((?:{_QUOTED})"""),
    (_PASSWORD, rf"""pass(?:word|wd|phrase)["'] ?(?:,|value=) ?(?:{_QUOTED}) ?[)/>]"""),
)
_TOKEN_AS_USER = Regex(r"""(?:://|curl [^\n]{0,200}?-u ["']?)([\w-]{20,200})(?:@\w|:[\s@"']|:x)""")
_NOT_A_PASSWORD = Regex(
    r"[/~.]|[a-z]{1,20}:|.*(?:[ (]|\.[a-z]{2,4}\Z)|[\d:.]{1,11}\Z"
    r"|(?i:sha)-?\d{3}\Z"  # A hash's name, as in "identified by SHA-256".
)


def find(text: str, lower: str) -> Iterator[Span]:
    for start, end in _values(lower, _CERTAIN):
        value = text[start:end]
        if not (is_stand_in(value) or is_test_value(value) or _repeats_the_user(text, start, end)):
            yield start, end, "password"
    for start, end in _values(lower, _LIKELY):
        if _could_be_password(text[start:end]):
            yield start, end, "password"
    for match in _TOKEN_AS_USER.finditer(text):
        if is_generated(match[1]):
            yield (*match.span(1), "secret")


def _values(lower: str, places: tuple[tuple[str, str], ...]) -> Iterator[tuple[int, int]]:
    for hint, source in places:
        if any(each in lower for each in hint.split("|")):
            for match in Regex(source).finditer(lower):
                yield match.span(match.lastindex or 0)


def _repeats_the_user(text: str, start: int, end: int) -> bool:
    """As in `amqp://guest:guest@host`, where a mask would hide nothing."""
    return text.endswith(f"://{text[start:end]}:", 0, start)


def _could_be_password(value: str) -> bool:
    if len(value) < 6 or not value.isascii() or is_stand_in(value) or _NOT_A_PASSWORD.match(value):
        return False
    if is_test_value(value) or is_stock_password(value):
        return False
    has_symbol = any(char in value for char in PASSWORD_SYMBOLS) and any(map(str.isalpha, value))
    return has_digit(value) or has_symbol or (len(value) >= 12 and looks_random(value))
