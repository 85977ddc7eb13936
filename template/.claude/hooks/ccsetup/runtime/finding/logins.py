"""Passwords that their place gives away: in URLs, flags, SQL, calls, .netrc and .pgpass."""

from __future__ import annotations

from runtime.fast import Regex
from runtime.finding.looks import (
    PASSWORD_SYMBOLS,
    has_digit,
    is_generated,
    is_stand_in,
    looks_random,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from runtime.finders import Span

_QUOTED = r"""\\?"([^"\n]{4,200}?)\\?"|'([^'\n]{4,200})'"""
_WORD = rf"""(?:{_QUOTED}|([^\s"'`;$<-][^\s"'`;]{{3,200}}))"""
_SAME_COMMAND = r"\b[^\n|;&]{0,200}?"
_HOST = r"@[\w\[$%{]"

# Each is a hint and a pattern, both for lower-case text. The last group that matched is the value.
_CERTAIN = (
    ("://", r"""://[^\s/:"'<>]{0,100}:([^\s/"'<>]{1,200})""" + _HOST),
    # Odd characters, unless they close a string or follow a port.
    (
        "://",
        r"""://[\w.%+-]{0,100}:(?!\d{1,5}\b|["'])"""
        r"""((?:(?!["'][,:;)>\]}]|://)\S){4,100})""" + _HOST,
    ),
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
        ":",
        r"(?m):(?:[56]43\d|\*):"
        r"[\w*-]{1,64}:(?!\d+:)[\w.@*-]{1,64}:(\S{4,200})\r?$",
    ),
)
# Here a plain word may be prose or another argument.
_LIKELY = (
    ("machine", r"machine\s{1,9}\S{1,200}\s{1,9}password[ \t]{1,9}(\S{4,200})"),
    ("password", r"(?m)(?:^|[\t→]|login \S{1,100}) {0,9}password[ \t]{1,9}([^\s=:(]\S{3,200})\r?$"),
    (" -p", rf"\b(?:mysql[a-z]{{0,6}}|mariadb|7z|7za|unrar){_SAME_COMMAND} -p{_WORD}"),
    (
        " -p",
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
        "(",
        r"""(?:login|auth|authenticate|authentication|credentials?)"""
        rf"""[ =]?\([^\s,()]{{1,80}}, ?(?:{_QUOTED})""",
    ),
    ("pass", rf"""(?:set|with)_?pass(?:word|wd|phrase)\((?:{_QUOTED})"""),
    ("pass", rf"""pass(?:word|wd|phrase)["'] ?(?:,|value=) ?(?:{_QUOTED}) ?[)/>]"""),
)
_TOKEN_AS_USER = Regex(r"""(?:://|curl [^\n]{0,200}?-u ["']?)([\w-]{20,200})(?:@\w|:[\s@"']|:x)""")
_NOT_A_PASSWORD = Regex(r"[/~.]|[a-z]{1,20}:|.*(?:[ (]|\.[a-z]{2,4}\Z)|[\d:.]{1,11}\Z")


def find(text: str, lower: str) -> Iterator[Span]:
    for start, end in _values(lower, _CERTAIN):
        if not is_stand_in(text[start:end]):
            yield start, end, "password"
    for start, end in _values(lower, _LIKELY):
        if _could_be_password(text[start:end]):
            yield start, end, "password"
    for match in _TOKEN_AS_USER.finditer(text):
        if is_generated(match[1]):
            yield (*match.span(1), "secret")


def _values(lower: str, places: tuple[tuple[str, str], ...]) -> Iterator[tuple[int, int]]:
    for hint, source in places:
        if hint in lower:
            for match in Regex(source).finditer(lower):
                yield match.span(match.lastindex or 0)


def _could_be_password(value: str) -> bool:
    if len(value) < 6 or not value.isascii() or is_stand_in(value) or _NOT_A_PASSWORD.match(value):
        return False
    has_symbol = any(char in value for char in PASSWORD_SYMBOLS) and any(map(str.isalpha, value))
    return has_digit(value) or has_symbol or (len(value) >= 12 and looks_random(value))
