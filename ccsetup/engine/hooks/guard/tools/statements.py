"""Finds what wipes data in the SQL or the code that a program is given."""

from __future__ import annotations

from ccsetup.engine.shell.expansion import UNKNOWN
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match

    from ccsetup.engine.shell.program import Program

_ATTACHED_FLAG = Regex(r"\A(?:--[\w-]+=|-[ceqQ](?=\S))")
_STRING_OR_COMMENT = Regex(r"(?s)'[^']*'|--[^\n]*|/\*.*?(?:\*/|\Z)")
# A client's own command, such as `\c shop` or `.mode csv`, ends with its line.
_CLIENT_COMMAND = Regex(r"(?m)^[ \t]*(?:[\\.][a-z][^\n;]*|GO$)")
_WIPES = Regex(
    r"(?:do \$\w*\$ )?(?:begin )?(?:"
    r"drop (?:table|database|schema|keyspace|tablespace|owned)\b"
    r"|truncate\b"
    r"|alter table .* drop (?:column|partition)\b)"
)
_CHANGES_ROWS = Regex(r"delete from\b|update \S+ set\b")
_NARROWS = Regex(r" (?:where (?!(?:1 ?= ?1|1|true)$)|limit )")
_WIPING_CALL = Regex(
    r"\.(?:dropDatabase|drop|drop_all|truncate)\(\s*\)"
    r"|\.(?:deleteMany|remove)\(\s*(?:\{\s*\}\s*)?\)"
    r"|\b[A-Z]\w{0,80}\.(?:all\.)?(?:delete_all|destroy_all)\b"
    r"|\.objects\.all\(\)\.delete\(\)"
    r"|::(?:truncate|dropAllTables)\("
)
_EXECUTED_SQL = Regex(
    r"""(?s)\.(?:exec\w{0,12}|query)\(\s*(?:text\()?(['"`])((?:(?!\1).){1,2000})\1\s*\)"""
)
_WIPING_LIBRARY_CALL = Regex(r"\.(?:drop_all\(|dropDatabase\(|deleteMany\(\s*(?:\{\s*\}\s*)?\))")
_SCRATCH_DATABASES = (":memory:", "/tmp/", "tempfile")
_FLUSH = Regex(r"(?im)^[ \t]*flush(?:all|db)\b")


def sql_wipes(program: Program) -> bool:
    return any(_script_wipes(text) for text in _texts(program))


def code_wipes(program: Program) -> bool:
    """In MongoDB's shell, or a framework's console."""
    return any(_WIPING_CALL.search(text) for text in _texts(program))


def inline_code_wipes(program: Program) -> bool:
    """A here-document is left out: most often it edits a file, and only mentions the call."""
    code = program.text
    if any(sign in code for sign in _SCRATCH_DATABASES):
        return False
    if _WIPING_LIBRARY_CALL.search(code):
        return True
    return any(_script_wipes(call[2]) for call in _EXECUTED_SQL.finditer(code))


def input_flushes(program: Program) -> bool:
    return _FLUSH.search(program.stdin or "") is not None


def _texts(program: Program) -> list[str]:
    arguments = [_ATTACHED_FLAG.sub("", word) for word in program.arguments]
    return [text for text in (*arguments, program.stdin or "") if " " in text or "." in text]


def _script_wipes(sql: str) -> bool:
    code = _CLIENT_COMMAND.sub(";", _STRING_OR_COMMENT.sub(_blanked, sql))
    statements = [" ".join(each.lower().split()) for each in code.split(";")]
    statements = [each for each in statements if each]
    if statements[-1:] == ["rollback"] and "commit" not in statements:
        return False
    return any(_statement_wipes(each) for each in statements)


def _blanked(string_or_comment: Match[str]) -> str:
    return " '' " if string_or_comment[0].startswith("'") else " "


def _statement_wipes(statement: str) -> bool:
    if not _CHANGES_ROWS.match(statement):
        return _WIPES.match(statement) is not None
    may_be_narrowed_later = f" {UNKNOWN}" in statement.removeprefix(f"delete from {UNKNOWN}")
    return not (_NARROWS.search(statement) or may_be_narrowed_later)
