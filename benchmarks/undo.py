"""The CPU time that undo adds to a Bash call, beside `git status` and a bare interpreter."""

import argparse
import json
import os
import resource
import shlex
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.common import commit_all, make_template, run, scratch_home

FILES_IN_A_FOLDER = 100
CHANGED_FILES = 50
COMMANDS = {
    "reads": "cat src/0/0.txt",
    "changes nothing": "sh /dev/null",
    "overwrites a file": "date +%N >drafts/0.txt",
}
HOOKS = "squeeze,redact,guard,context-watch,stop-check"


def make_project(project: Path, template: Path, files: int) -> None:
    for number in range(files):
        path = project / f"src/{number // FILES_IN_A_FOLDER}/{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{number % FILES_IN_A_FOLDER}\n")
    run(project, "git", "init", "-q")
    run(project, "ccsetup", "new", "--hooks", f"{HOOKS},undo", "--template", template)
    time.sleep(1)  # Git reads a file again for as long as it is as new as the index.
    commit_all(project)
    (project / "drafts").mkdir()
    for number in range(CHANGED_FILES):
        (project / f"src/0/{number}.txt").write_text("changed\n")
        (project / f"drafts/{number}.txt").write_text("new\n")


def cpu(project: Path, words: list[str], given: str = "", **env: str) -> float:
    """In milliseconds, with all that it starts."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    variables = {**os.environ, "CLAUDE_PROJECT_DIR": str(project), **env}
    options = {"capture_output": True, "check": True, "start_new_session": True}
    subprocess.run(words, cwd=project, env=variables, input=given.encode(), **options)
    return (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) * 1000


class Session:
    """Runs the hooks and the shell as Claude Code does."""

    def __init__(self, project: Path, name: str, disabled: str) -> None:
        self._project = project
        self._name = name
        self._env_file = project.with_suffix(f".{name}.sh")
        self._env = {"CCSETUP_DISABLE": disabled}
        self._fire("SessionStart", {}, CLAUDE_ENV_FILE=str(self._env_file))

    def _fire(self, event: str, fields: dict, **env: str) -> float:
        place = {"session_id": self._name, "cwd": str(self._project)}
        payload = json.dumps({"hook_event_name": event, **place, **fields})
        launcher = ["sh", str(self._project / ".claude/hooks/ccsetup/run")]
        return cpu(self._project, launcher, payload, **self._env, **env)

    def call(self, command: str) -> float:
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "one"}
        script = f"source {self._env_file}; eval {shlex.quote(command)}"
        return (
            self._fire("PreToolUse", call)
            + cpu(self._project, ["bash", "-c", script])
            + self._fire("PostToolUse", {**call, "tool_response": {"stdout": ""}})
            + self._fire("PostToolBatch", {"tool_calls": [call]})
        )


def measure(project: Path, runs: int) -> None:
    python = [os.path.realpath(sys.executable), "-I", "-S", "-c", "pass"]
    on, off = Session(project, "on", ""), Session(project, "off", "undo")
    rounds = []
    for _ in range(runs):  # Interleaved, so that a busy moment weighs on every figure alike.
        added = [on.call(command) - off.call(command) for command in COMMANDS.values()]
        rounds.append([cpu(project, ["git", "status"]), cpu(project, python), *added])
    status, start, *added = map(median, zip(*rounds, strict=True))
    unit = 3 * status + 5 * start
    print(f"  git status {status:.1f} ms, interpreter {start:.1f} ms")
    for name, milliseconds in zip(COMMANDS, added, strict=True):
        print(f"  {name:20}{milliseconds:6.1f} ms, {milliseconds / unit:.2f} of 3 + 5 of those")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=int, default=[1000, 10_000, 50_000])
    parser.add_argument("--runs", type=int, default=15)
    arguments = parser.parse_args()
    with scratch_home() as home:
        template = make_template(home / "template")
        for files in arguments.files:
            print(f"{files:,} files")
            make_project(home / str(files), template, files)
            measure(home / str(files), arguments.runs)
