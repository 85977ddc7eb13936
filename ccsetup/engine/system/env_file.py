"""CLAUDE_ENV_FILE: shell code that Claude Code runs at the start of each command's shell."""

from __future__ import annotations

import os
import sys
from shlex import join, quote

from ccsetup.engine.system import state
from ccsetup.engine.system.folders import scripts_folder, user_claude_dir

# The script that the shell was given, in bash and in zsh. Claude's command is a part of it.
SCRIPT = '"${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}"'


def path() -> str | None:
    """None outside SessionStart, and on Windows."""
    return os.environ.get("CLAUDE_ENV_FILE") if os.name == "posix" else None


def add_once(file_path: str, heading: str, code: str) -> None:
    with open(file_path, "a+", encoding="utf-8", errors="surrogateescape") as file:
        file.seek(0)
        if heading not in file.read():
            file.write(f"\n{heading}\n{code}\n")


def dispatch_command(project_dir: str, session_id: str, *arguments: str) -> str:
    """Starts the running install's `dispatch.py`, or after a branch switch the session's copy."""
    # The shell may change any variable, so these are fixed now.
    variables = {
        "CLAUDE_PROJECT_DIR": project_dir,
        "CLAUDE_CONFIG_DIR": user_claude_dir(),
        "CCSETUP_STATE_DIR": state.state_folder(),
    }
    for name in ("CCSETUP_DISABLE", "CCSETUP_CACHE_DIR", "XDG_CACHE_HOME", "HOME"):
        variables[name] = os.environ.get(name, "")
    script = quote(os.path.join(scripts_folder(), "dispatch.py"))
    if copy := state.kept_install(session_id):
        kept = quote(os.path.join(copy, "hooks", "ccsetup", "dispatch.py"))
        script = f'"$(if [ -f {script} ]; then printf %s {script}; else printf %s {kept}; fi)"'
    assignments = " ".join(f"{name}={quote(text)}" for name, text in variables.items())
    return f"{assignments} {quote(sys.executable)} -I -S {script} {join(arguments)}"
