"""Finds what was written for cmd.exe in a command that another shell reads."""

import re
from collections.abc import Iterator

from ccsetup.doctor.findings import Finding
from ccsetup.doctor.invocation import Invocation

_CMD_VARIABLE = re.compile(r"%([A-Z][A-Z_]{3,}|(?i:userprofile|(?:local)?appdata|homepath))%")
_HANDED_ON = re.compile(r"(?i)\bcmd(?:\.exe)?\b|expandvars|ExpandEnvironmentVariables")
_QUOTED = re.compile(r"""(?s)(\\.)|'[^']*'|"(?:\\.|[^"\\])*\"|<<.*""")
_BACKSLASH_PATH = re.compile(
    r"(?<!\w)[A-Za-z]:\\\w|(?<!\\)\\[\w-]+\.(?:sh|py|[cm]?[jt]s|ps1|exe|bat|cmd)\b"
    r"|(?:\.claude|\bvenv|\bnode_modules)\\[\w.]"
)


def check(call: Invocation) -> Iterator[Finding]:
    variable = _CMD_VARIABLE.search(call.text)
    if variable and not _HANDED_ON.search(call.text):
        message = f"Only cmd.exe expands {variable[0]}, and hooks do not run in it."
        yield call.finding("windows-path", "error", message, _respelling(call, variable[1].upper()))
    if call.is_sh and _BACKSLASH_PATH.search(_unquoted(call.text)):
        message = "sh and Git Bash drop unquoted backslashes, so this path is not found there."
        yield call.finding("windows-path", "warning", message, "Write it with forward slashes.")


def _respelling(call: Invocation, variable: str) -> str:
    if call.is_exec_form:
        return "Start from ${CLAUDE_PROJECT_DIR}, or leave out `args` so that a shell reads it."
    if variable == "USERPROFILE":
        return 'Write "$HOME".'
    return f'Write "${variable}".' if call.is_sh else f"Write $env:{variable}."


def _unquoted(command: str) -> str:
    """Without what is in quotes or in a here-document."""
    return _QUOTED.sub(lambda found: found[1] or "", command)
