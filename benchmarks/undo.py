"""Times a look and a save in a large repository, beside `git status` there.

python -m benchmarks.undo [FILES]
"""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.common import commit_all, make_template, run, scratch_home

FILES_IN_A_FOLDER = 100
CHANGED_FILES = 50
RUNS = 7
COMMANDS = ("ls", "git reset --hard", "git checkout -- .", "git clean -fd", "rm -rf drafts")


def make_project(project: Path, template: Path, files: int) -> None:
    for number in range(files):
        path = project / f"src/{number // FILES_IN_A_FOLDER}/{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{number % FILES_IN_A_FOLDER}\n")
    run(project, "git", "init", "-q")
    run(project, "ccsetup", "new", "--hooks", "guard,undo", "--template", template)
    time.sleep(1)  # Git reads a file again for as long as it is as new as the index.
    commit_all(project)
    (project / "drafts").mkdir()
    for number in range(CHANGED_FILES):
        (project / f"src/0/{number}.txt").write_text("changed\n")
        (project / f"drafts/{number}.txt").write_text("new\n")


def time_it(project: Path, words: list[str], given: str = "") -> tuple[float, str]:
    """The median in seconds, and the last output."""
    env = {**os.environ, "CLAUDE_PROJECT_DIR": str(project)}
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        done = subprocess.run(
            words, cwd=project, env=env, input=given, text=True, capture_output=True, check=True
        )
        times.append(time.perf_counter() - start)
    return statistics.median(times), done.stdout


def main(files: int = 50_000) -> None:
    with scratch_home() as home:
        project = home / "project"
        make_project(project, make_template(home / "template"), files)
        status, _ = time_it(project, ["git", "status", "--porcelain"])
        print(f"{'git status':20} {status:.3f} s")
        for command in COMMANDS:
            payload = {
                "hook_event_name": "PreToolUse",
                "session_id": "benchmark",
                "cwd": str(project),
                "tool_name": "Bash",
                "tool_input": {"command": command},
            }
            launcher = ["sh", str(project / ".claude/hooks/ccsetup/run")]
            seconds, reply = time_it(project, launcher, json.dumps(payload))
            outcome = "saved" if "restore.pyz" in reply else "not saved"
            print(f"{command:20} {seconds:.3f} s  {seconds / status:.1f} x git status  {outcome}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
