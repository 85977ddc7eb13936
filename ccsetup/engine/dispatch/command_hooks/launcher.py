"""Starts command hooks side by side, as Claude Code would have started them."""

from __future__ import annotations

import json
import os
import sys
import threading

from ccsetup.engine.dispatch.command_hooks.definition import FOLDER_VARIABLE, Definition
from ccsetup.engine.system import process, shells
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.api.event import Event

_CANNOT_START = 127
_PLACEHOLDER = Regex(rf"\$\{{(CLAUDE_PROJECT_DIR|{FOLDER_VARIABLE})\}}|\$({FOLDER_VARIABLE})\b")
_ENV_FILE = Regex(r"(?s)(.*-hook-)(\d+)\.sh")
# Claude Code runs the files by number. Ours follow the other handlers', and precede the trap's.
_FIRST_ENV_FILE = 1000
_ENV_FILES_FOR_A_HANDLER = 100


class Run:
    def __init__(self, definition: Definition, seconds: float, done: process.Finished) -> None:
        self.definition = definition
        self.seconds = seconds  # The time that it was given.
        self.done = done


def run_all(
    definitions: list[Definition], payload: dict[str, Any], event: Event, most_seconds: float
) -> list[Run]:
    """In the order in which they finished."""
    # As JavaScript writes it, since scripts search it with grep.
    text = json.dumps(payload, separators=(",", ":"), ensure_ascii=False)
    data = f"{text}\n".encode(errors="backslashreplace")
    runs = []

    def run(position: int, definition: Definition) -> None:
        seconds = min(definition.timeout, most_seconds)
        env = _environment(definition, position, event)
        runs.append(Run(definition, seconds, _run(definition, data, env, seconds)))

    threads = [threading.Thread(target=run, args=each) for each in enumerate(definitions)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return runs


def _run(
    definition: Definition, data: bytes, env: dict[str, str], seconds: float
) -> process.Finished:
    try:
        return process.run(_words(definition, env), None, seconds, data, env)
    except (OSError, ValueError) as error:
        return process.Finished(_CANNOT_START, "", str(error))


def _environment(definition: Definition, position: int, event: Event) -> dict[str, str]:
    env = {**os.environ, FOLDER_VARIABLE: definition.folder}
    env.setdefault("CLAUDE_PROJECT_DIR", event.project_dir)
    if sys.flags.utf8_mode and env.get("LC_CTYPE") == "C.UTF-8":
        del env["LC_CTYPE"]  # Python set it on starting, in place of the C locale.
    ours = _ENV_FILE.fullmatch(env.get("CLAUDE_ENV_FILE", ""))
    if ours and definition.rules.has_env_file:
        number = _FIRST_ENV_FILE + int(ours[2]) * _ENV_FILES_FOR_A_HANDLER + position
        env["CLAUDE_ENV_FILE"] = f"{ours[1]}{number}.sh"
    return env


def _words(definition: Definition, env: dict[str, str]) -> list[str]:
    if definition.args is not None:
        return [_PLACEHOLDER.sub(lambda at: env[at[1] or at[2]], word) for word in definition.words]
    shell = shells.posix_shell()
    if shell and definition.shell != "powershell":
        return [shell, "-c", definition.command]
    script = _PLACEHOLDER.sub(lambda at: f"${{env:{at[1] or at[2]}}}", definition.command)
    return shells.in_powershell(script)
