"""The shells that run people's commands. It is never cmd.exe, for which no wiring is written."""

from __future__ import annotations

import os

from ccsetup.engine.system.executables import find_on_path
from ccsetup.engine.system.folders import scripts_folder

_NO_GIT_BASH = "Git Bash was not found. Install it, or set CLAUDE_CODE_GIT_BASH_PATH"
# PowerShell writes in the console's code page, and exits with 1 whatever a program's status was.
_AS_UTF_8 = "try { [Console]::OutputEncoding = [Text.UTF8Encoding]::new() } catch {}"
_WITH_ITS_STATUS = "if (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 } }"


def in_the_wirings_shell(command: str) -> list[str]:
    """The words that run `command`. Raises FileNotFoundError without Git Bash, if it takes that."""
    if is_wired_for_powershell():
        return in_powershell(f"{_AS_UTF_8}\n{command}\n\n{_WITH_ITS_STATUS}")
    shell = posix_shell()
    if not shell:
        raise FileNotFoundError(_NO_GIT_BASH)
    return [shell, "-c", command]


def in_powershell(script: str) -> list[str]:
    program = find_on_path("pwsh") or "powershell"
    return [program, "-NoProfile", "-NonInteractive", "-Command", script]


def posix_shell() -> str | None:
    """On Windows that is Git Bash, and not the `bash` on PATH, which may start WSL."""
    if os.name != "nt":
        return "/bin/sh"
    if chosen := os.environ.get("CLAUDE_CODE_GIT_BASH_PATH"):
        return chosen
    git = find_on_path("git")
    if not git:
        return None
    folder = os.path.dirname(git)
    places = [os.path.normpath(f"{folder}/{up}/bin/bash.exe") for up in ("..", "../..")]
    return next(filter(os.path.isfile, places), None)


def is_wired_for_powershell() -> bool:
    """Only such an install has that launcher."""
    return os.path.isfile(os.path.join(scripts_folder(), "run.ps1"))
