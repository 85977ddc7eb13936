"""Rewrites of a command that are kept only if the parser shows that they mean the same."""

import re

from ccsetup.doctor.invocation import CURRENT, PROJECT, expanded

_VARIABLE = re.compile(r"\$CLAUDE_PROJECT_DIR\b|\$\{CLAUDE_PROJECT_DIR(?::?[-?][^}]*)?\}")
_UNHARMED_BY_SPLITTING = ("echo", "printf", "[[", "case")


def _words(command: str, project: str = PROJECT) -> list[str]:
    words = []
    for program in expanded(command, project):
        if program.name not in _UNHARMED_BY_SPLITTING:
            words += [program.path, *program.arguments]
    return words


def splits(command: str) -> int:
    """How many words a space in the project's path would break in two."""
    return len(_words(command, f"{PROJECT} x")) - len(_words(command))


def quoted(command: str) -> str:
    for match in reversed(list(_VARIABLE.finditer(command))):
        candidate = f'{command[: match.start()]}"{match[0]}"{command[match.end() :]}'
        if _words(candidate) == _words(command) and splits(candidate) < splits(command):
            command = candidate
    return command


def anchored(command: str, path: str) -> str:
    """`command` with the relative `path` starting from the project's folder."""
    rest = path.removeprefix("./")

    def from_project(match: re.Match[str]) -> str:
        was_quoted = bool(match[1])
        if was_quoted:
            return f'"$CLAUDE_PROJECT_DIR/{rest}"'
        return f'"$CLAUDE_PROJECT_DIR"/{rest}'

    as_a_whole_word = rf"""(?<![^\s;&|(])(["']?){re.escape(path)}\1(?![^\s;&|)])"""
    candidate = re.sub(as_a_whole_word, from_project, command)
    meant = [f"{PROJECT}/{rest}" if word == path else word for word in _words(command)]
    stays_put = all(program.scope.cwd == CURRENT for program in expanded(command))
    is_safe = stays_put and _words(candidate) == meant and splits(candidate) == splits(command)
    return candidate if is_safe else command
