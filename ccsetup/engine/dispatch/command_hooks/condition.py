"""Reads a handler's `if`, which is one permission rule, as Claude Code does.

Where Claude Code cannot tell what a command runs, it starts the handler. So does this.
"""

from __future__ import annotations

import os

from ccsetup.engine.config.matcher import is_one_rule, names_of, permission_rule
from ccsetup.engine.shell import parser
from ccsetup.engine.shell.parser import OUTPUT, VARIABLE, Command, Part
from ccsetup.engine.system.fast import Regex
from ccsetup.engine.system.gitignore import IgnorePatterns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.api.event import Event

_ANY_INPUT = ("", "*")
_PATH_FIELDS = {
    "Read": "file_path",
    "Edit": "file_path",
    "Write": "file_path",
    "NotebookEdit": "notebook_path",
}
_SEARCHES = ("Grep", "Glob")
_WRAPPERS = ("timeout", "time", "nice", "nohup", "stdbuf", "env", "xargs", "command", "sudo")
_TOO_COMPLEX = Regex(r"(?<!<)<<-?\s*\w|\$\{\w*[^\w}]|(?<![^\s/])\{[^\s{}'\"]*,[^\s{}'\"]*\}")
_ONLY_A_PROGRAM = Regex(r"[^\s*]+ \*")
_PIECE = Regex(r"(?s)\\[*()\\]|\W")
_KNOWN_VARIABLES = ("HOME",)


def why_unread(condition: str) -> str | None:
    rule = permission_rule(condition)
    if rule is None or not is_one_rule(condition):
        return 'its "if" is not exactly one permission rule'
    tool, pattern = rule
    if pattern not in _ANY_INPUT and tool not in ("Bash", *_PATH_FIELDS, *_SEARCHES):
        return f'ccsetup cannot match an "if" against the input of {tool}'
    return None


def is_met(condition: str, event: Event) -> bool:
    rule = permission_rule(condition)
    if rule is None or rule[0] not in names_of(event.tool_name):
        return False
    tool, pattern = rule
    if pattern in _ANY_INPUT:
        return True
    if tool == "Bash":
        return _may_run(pattern, event.command)
    if tool in _PATH_FIELDS:
        return _is_path(pattern, str(event.tool_input.get(_PATH_FIELDS[tool], "")), event)
    if tool in _SEARCHES:
        return _fits(pattern, str(event.tool_input.get("pattern", "")))
    return True


def _may_run(pattern: str, line: str) -> bool:
    if pattern.endswith(":*"):
        pattern = f"{pattern.removesuffix(':*')} *"
    try:
        commands = list(_simple_commands(parser.parse(line)))
    except parser.Unparsable:
        return True
    if _TOO_COMPLEX.search(line):
        return True
    return any(_may_be(pattern, command.words) for command in commands if command.words)


def _simple_commands(script: list[Command]) -> Iterator[Command]:
    for command in script:
        yield command
        yield from _simple_commands(command.subshell)
        targets = [target for _, target in command.redirects]
        for word in (*command.assignments, *command.words, *targets):
            for part in word:
                yield from _simple_commands(part.script)


def _may_be(pattern: str, words: list[list[Part]]) -> bool:
    is_unknown = [any(map(_is_unknown, word)) for word in words]
    if is_unknown[0] or (any(is_unknown) and not _ONLY_A_PROGRAM.fullmatch(pattern)):
        return True
    texts = ["".join(part.text for part in word) for word in words]
    starts = range(len(texts) if texts[0] in _WRAPPERS else 1)
    return any(_fits(pattern, " ".join(texts[start:])) for start in starts)


def _is_unknown(part: Part) -> bool:
    return part.kind == OUTPUT or (part.kind == VARIABLE and part.text not in _KNOWN_VARIABLES)


def _fits(pattern: str, text: str) -> bool:
    if pattern.endswith(" *") and pattern.count("*") == 1:
        text += " "  # `ls *` covers a bare `ls`.
    source = _PIECE.sub(lambda piece: ".*" if piece[0] == "*" else f"\\{piece[0][-1]}", pattern)
    return bool(Regex(f"(?s){source}").fullmatch(text))


def _is_path(pattern: str, path: str, event: Event) -> bool:
    root, line = _rooted(pattern, event)
    path = os.path.normpath(os.path.join(event.cwd, os.path.expanduser(path)))
    inside = os.path.join(os.path.abspath(root), "")
    if not path.startswith(inside):
        return False
    return IgnorePatterns([line]).matches(path.removeprefix(inside).replace(os.sep, "/"))


def _rooted(pattern: str, event: Event) -> tuple[str, str]:
    """The folder that a path rule starts from, and the rule as a line of a .gitignore there."""
    if pattern.startswith("//"):
        return os.sep, pattern[1:]
    if pattern.startswith("~/"):
        return os.path.expanduser("~"), pattern[1:]
    if pattern.startswith("/"):
        return event.project_dir, pattern
    return event.cwd, pattern.removeprefix("./")
