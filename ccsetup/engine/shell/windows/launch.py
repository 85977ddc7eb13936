"""Follows `powershell -Command`, `powershell -EncodedCommand` and `cmd /c`."""

from __future__ import annotations

from binascii import a2b_base64

from ccsetup.engine.shell.windows.cmd import Cmd
from ccsetup.engine.shell.windows.powershell import PowerShell
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.shell.program import Program
    from ccsetup.engine.shell.windows.common import Walk

_CMD_SWITCH = Regex(r"(?is)/{1,2}[ckr](.*)")  # Git Bash needs the slash doubled.
_VALUED_OPTIONS = (
    "executionpolicy ep windowstyle workingdirectory wd inputformat outputformat version "
    "configurationname settingsfile"
)


def follow(program: Program, walk: Walk, depth: int) -> None:
    scope = program.scope.child()
    if program.name.lower().startswith("cmd"):
        Cmd(walk, scope, depth).run(_cmd_line(program.arguments))
    else:
        text = _powershell_script(program)
        PowerShell(walk, scope, depth).run(text)


def _cmd_line(arguments: list[str]) -> str:
    for at, word in enumerate(arguments):
        if switch := _CMD_SWITCH.match(word):
            words = [each for each in (switch[1], *arguments[at + 1 :]) if each]
            # cmd drops the quotes round its first word, which is often the whole line.
            return " ".join([*words[:1], *map(_quoted, words[1:])])
    return ""


def _quoted(word: str) -> str:
    return f'"{word}"' if " " in word else word


def _powershell_script(program: Program) -> str:
    words = iter(program.arguments)
    for word in words:
        if not word.startswith(("-", "/")):
            return " ".join([word, *words])
        option = word.lstrip("-/").lower()
        if "command".startswith(option):
            return _given_or_piped(" ".join(words), program)
        if option == "ec" or "encodedcommand".startswith(option):
            return _decoded(next(words, ""))
        if "file".startswith(option):
            return ""
        if _takes_a_value(option):
            next(words, "")
    return _given_or_piped("", program)


def _given_or_piped(text: str, program: Program) -> str:
    if text in ("", "-"):
        return program.stdin or ""
    return text


def _takes_a_value(option: str) -> bool:
    return any(name.startswith(option) for name in _VALUED_OPTIONS.split())


def _decoded(text: str) -> str:
    try:
        return a2b_base64(text).decode("utf-16-le")
    except ValueError:
        return ""
