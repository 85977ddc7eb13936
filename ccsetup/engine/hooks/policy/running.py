"""Starts the commands of `run` rules, side by side, and within the hook's time."""

from __future__ import annotations

import os
import re
import shlex
import time
from concurrent.futures import ThreadPoolExecutor

from ccsetup.engine.api import Event
from ccsetup.engine.api.location import checkout_of
from ccsetup.engine.rules.matching import Match
from ccsetup.engine.system import fast, process
from ccsetup.engine.system.shells import is_wired_for_powershell

USUAL_SECONDS = 60
_SECONDS_TO_ANSWER = 3
_MOST_AT_ONCE = 8
# A placeholder, or quoted text that may hold one.
_PIECE = re.compile(r"""(["']?)\{(files?)\}\1|\\.|'[^']*'|"(?:\\.|[^"\\])*\"""", re.DOTALL)
_PLACEHOLDER = re.compile(r"\{(files?)\}")


class Run:
    def __init__(self, match: Match, paths: list[str]) -> None:
        self.rule = match.rule
        self.paths = paths
        self.failure = ""  # As in "exited with 1".
        self.output = ""


def run_all(acting: list[Match], event: Event) -> list[Run]:
    runs = [Run(match, paths) for match in acting for paths in _paths_for(match)]
    with ThreadPoolExecutor(_MOST_AT_ONCE) as pool:
        list(pool.map(lambda run: _start(run, event), runs))
    return runs


def _paths_for(match: Match) -> list[list[str]]:
    """For each run of the command. With no file left to name, it does not run."""
    names = set(_PLACEHOLDER.findall(match.rule["run"]))
    if not names:
        return [[]]
    is_on_stop = match.rule.get("event") == "Stop"
    paths = [each.path for each in match.files if not is_on_stop or os.path.lexists(each.path)]
    return [[path] for path in paths] if "file" in names else [paths][: len(paths)]


def _start(run: Run, event: Event) -> None:
    left = event.deadline - time.monotonic() - _SECONDS_TO_ANSWER
    seconds = max(min(run.rule.get("timeout", USUAL_SECONDS), left), 0)
    folder = os.path.join(checkout_of(event), run.rule.get("cwd", "").lstrip("/"))
    command = _with_paths(run.rule["run"], run.paths)
    try:
        done = process.run(command, folder, seconds, fast.dumps(event.payload).encode())
    except OSError as error:
        run.failure = f"could not start ({error})"
        return
    run.output = done.stdout
    if done.status != 0:
        run.failure = (
            f"exited with {done.status}" if done.status else f"was stopped after {seconds:.0f} s"
        )


def _with_paths(command: str, paths: list[str]) -> str:
    """They are absolute, so none reads as a flag, and in variables, so none becomes syntax."""
    if not paths:
        return command
    if is_wired_for_powershell():
        listed = ", ".join(
            "'{}'".format(re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", each)) for each in paths
        )
        return f"$files = @({listed}); $file = $files[0]\n" + _PLACEHOLDER.sub(r"$\1", command)

    def as_variable(piece: re.Match[str]) -> str:
        if piece[2]:
            return '"$CCSETUP_FILE"' if piece[2] == "file" else '"$@"'
        # Within single quotes it is meant for an inner shell, which has only the environment.
        quote = '"' if piece[0].startswith("'") else ""
        return _PLACEHOLDER.sub(
            lambda name: f"{quote}${{CCSETUP_{name[1].upper()}}}{quote}", piece[0]
        )

    variables = 'export CCSETUP_FILE="$1" CCSETUP_FILES="$*"'
    return f"set -- {shlex.join(paths)}; {variables}\n{_PIECE.sub(as_variable, command)}"
