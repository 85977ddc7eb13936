"""Finds the variables that a hook relies on, and that nothing sets."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from ccsetup.agents.claude import host
from ccsetup.doctor import source_text
from ccsetup.doctor.findings import Finding
from ccsetup.doctor.invocation import Invocation, without_comments
from ccsetup.engine.shell import parser
from ccsetup.engine.shell.walk import SHELLS

_ENVIRONMENT_READ = re.compile(
    r"""(?:\$env:|\b(?:environ(?:\.get)?|[gG]etenv|ENV|process\.env)[\[(.]\s*["']?)"""
    r"""(?P<name>\w+)["']?[\])]?(?P<fallback>\s*(?:,|\?|\|\||&&|or\b|and\b|if\b|-or\b))?"""
)
_CONDITION = re.compile(r"\b(?:if|elif|unless|or|else)\b|\|\||\?\?")
_READS_THE_PAYLOAD = re.compile(r"(?i)stdin|readFileSync\(0|\$input\b|Console\]::In")
_FALLBACK = re.compile(r":?[-=+]")
_ONE_LINER_FLAG = re.compile(r"-[a-z]*c|-e")
_INTERPRETER = re.compile(r"python[\d.]*|node|ruby|bun")
_TESTS = ("[", "[[", "test")
_TESTS_OF_PRESENCE = ("-n", "-z")
_NEEDS_A_SHELL = re.compile(r"~(?=/)|\$\{HOME\}|\$(?:HOME|CLAUDE_PROJECT_DIR)(?=/)")
_SETS_BY_NAME = re.compile(r"""\beval\b|\b(?:export|declare(?: -\w+)*|printf -v|read) +["']?\$""")
_MOST_CONDITION_CHARACTERS = 200


class Read(NamedTuple):
    name: str
    is_optional: bool  # The hook is ready to do without it.


def check(call: Invocation, settings_env: set[str]) -> Iterator[Finding]:
    yield from _unexpanded_words(call)
    sourced = source_text.sourced_texts(call)
    if sourced is None or _may_set_anything(call, sourced):
        return
    for name in _relied_on(call):
        if name in settings_env or any(_may_assign(text, name) for text in sourced):
            continue
        if re.search("PROJECT|ROOT", name.upper()):
            fix = "Use $CLAUDE_PROJECT_DIR."
        else:
            fix = "Read the JSON on standard input, as in `jq -r .tool_input.file_path`."
        message = f"Claude Code never sets ${name}, so it is empty."
        yield call.finding("unset-variable", "error", message, fix)


def _unexpanded_words(call: Invocation) -> Iterator[Finding]:
    if not call.is_exec_form:
        return
    for word in call.words:
        if found := _NEEDS_A_SHELL.match(word):
            message = f"With `args` there is no shell, so {found[0]} stays as it is written."
            yield call.finding("unset-variable", "error", message, "Use ${CLAUDE_PROJECT_DIR}.")


def _relied_on(call: Invocation) -> list[str]:
    code = source_text.code_of(call)
    reads = [read for read in _reads(call, code) if _is_made_up(call, read.name)]
    optional = {read.name for read in reads if read.is_optional}
    names = dict.fromkeys(read.name for read in reads)
    return [name for name in names if name not in optional and not _assigns(code, name)]


def _is_made_up(call: Invocation, variable: str) -> bool:
    if host.NEVER_SET.fullmatch(variable):
        return True
    is_inline = re.search(rf"\$(?:\{{|env:)?{re.escape(variable)}\b", call.text)
    return bool(is_inline and host.NEVER_SET_INLINE.fullmatch(variable))


def _may_set_anything(call: Invocation, sourced: list[str]) -> bool:
    words = [command.words[0] for command in source_text.shell_commands(call) if command.words]
    has_eval = "eval" in map(source_text.as_written, words)
    return has_eval or source_text.imports_own_code(call) or any(map(_SETS_BY_NAME.search, sourced))


def _may_assign(library: str, variable: str) -> bool:
    """Any mention counts but a plain read, since a library's helpers may take a variable's name."""
    return bool(re.search(rf"(?<![$\w{{]){variable}\b|\{{{variable}:?=", without_comments(library)))


def _assigns(code: str, variable: str) -> bool:
    by_equals_sign = rf"""(?<![$\w{{]){variable}(?:["']\])?(?: ?=(?!=)|\+=)"""
    keyword = r"\b(?:read|readarray|mapfile|for|select|printf -v|setdefault|putenv)\b"
    by_keyword = rf"""{keyword}[^\n;|<]{{0,200}}(?<![$\w{{]){variable}\b"""
    by_jq = rf"(?:\bas \$|--arg(?:json)? ){variable}\b"
    return bool(re.search(f"{by_equals_sign}|{by_keyword}|{by_jq}", code))


def _reads(call: Invocation, code: str) -> Iterator[Read]:
    for command in source_text.shell_commands(call):
        yield from _in_command(command, code)
        yield from _in_one_liner([source_text.as_written(word) for word in command.words], code)
    if call.is_exec_form:
        yield from _in_one_liner(call.words, code)
    for source in source_text.other_sources(call):
        yield from _in_other_language(source)


def _in_command(command: parser.Command, code: str) -> Iterator[Read]:
    for part in source_text.parts_of(command):
        if part.kind == parser.VARIABLE:
            yield Read(part.text, bool(_FALLBACK.match(source_text.as_written(part.modifier))))
    for word in (*_tested_for_presence(command), *_first_guesses(command, code)):
        yield from (Read(part.text, True) for part in word if part.kind == parser.VARIABLE)


def _tested_for_presence(command: parser.Command) -> list[list[parser.Part]]:
    words = command.words
    if not words or source_text.as_written(words[0]) not in _TESTS:
        return []
    if len(words) == 3 and source_text.as_written(words[-1]).startswith("]"):
        return [words[1]]
    pairs = pairwise(words)
    return [word for flag, word in pairs if source_text.as_written(flag) in _TESTS_OF_PRESENCE]


def _first_guesses(command: parser.Command, code: str) -> Iterator[list[parser.Part]]:
    """The assignments of a variable to another, which the hook also fills in a different way."""
    for word in command.assignments:
        target = word[0].text.partition("=")[0]
        is_a_copy = any(host.NEVER_SET.fullmatch(part.text) for part in word)
        if is_a_copy and code.count(f"{target}=") > 1:
            yield word


def _in_one_liner(words: list[str], code: str) -> Iterator[Read]:
    """The code after `sh -c`, `python -c` or `node -e`."""
    for flag, text in pairwise(words):
        if not _ONE_LINER_FLAG.fullmatch(flag):
            continue
        program = PurePosixPath(words[0]).name
        if program in SHELLS:
            for command in source_text.with_nested(source_text.parsed(text)):
                yield from _in_command(command, code)
        elif _INTERPRETER.fullmatch(program):
            yield from _in_other_language(text)


def _in_other_language(source: str) -> Iterator[Read]:
    bare = source_text.with_blank_strings(source)
    has_the_payload = bool(_READS_THE_PAYLOAD.search(bare))
    for found in _ENVIRONMENT_READ.finditer(source):
        start = found.start()
        is_powershell = found[0].startswith("$")  # Its strings expand variables.
        if bare[start] == " " and not is_powershell:
            continue
        before = bare[max(start - _MOST_CONDITION_CHARACTERS, 0) : start].rpartition("\n")[2]
        is_guarded = bool(found["fallback"] or _CONDITION.search(before))
        must_be_there = found[0].startswith("environ[")
        yield Read(found["name"], is_guarded or (has_the_payload and not must_be_there))
