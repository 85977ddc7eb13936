"""CPU time of the whole wired command with all seven hooks on, against a bare interpreter."""

import argparse
import json
import os
import subprocess
from pathlib import Path
from statistics import median

from benchmarks.common import make_template, run, scratch_home
from ccsetup.claude.payloads import complete

SOURCE = (
    "def total(items):\n    key = items[0]  # See https://example.org/docs\n    return sum(items)\n"
)


def cpu_milliseconds(command: list[str], payload: Path) -> float:
    with payload.open("rb") as stdin:
        process = subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE)
        said = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    assert (status, said) == (0, b""), said
    return (usage.ru_utime + usage.ru_stime) * 1000


def transcript(path: Path, size: int) -> str:
    message = {"content": [{"type": "text", "text": "x" * 900}], "usage": {"input_tokens": 20_000}}
    line = json.dumps({"type": "assistant", "message": message}) + "\n"
    path.write_text(line * (size // len(line)))
    return str(path)


def payloads(home: Path, project: Path) -> dict[str, tuple[str, dict]]:
    def bash(command: str, **more: object) -> dict:
        return {"tool_input": {"command": command}, **more}

    edit = {"tool_name": "Edit", "tool_input": {"file_path": str(project / "a.py")}}
    read = {"tool_name": "Read", "tool_response": {"file": {"content": SOURCE * 50}}}
    passed = {"stdout": "tests/test_a.py ....   [100%]\n\n===== 4 passed in 0.12s ====="}
    return {
        "PreToolUse, ls -la": ("PreToolUse", bash("ls -la")),
        "PreToolUse, git and npm": ("PreToolUse", bash('git commit -m "Fix" && npm test | tail')),
        "PreToolUse, rm -rf build": ("PreToolUse", bash("rm -rf build")),
        "PreToolUse, Edit": ("PreToolUse", edit),
        "PostToolUse, Bash": ("PostToolUse", bash("pytest", tool_response=passed)),
        "PostToolUse, 4 KB Read": ("PostToolUse", read),
        "PostToolUse, Edit": ("PostToolUse", edit),
        "UserPromptSubmit, 10 KB": (
            "UserPromptSubmit",
            {"transcript_path": transcript(home / "s", 10**4)},
        ),
        "UserPromptSubmit, 100 MB": (
            "UserPromptSubmit",
            {"transcript_path": transcript(home / "l", 10**8)},
        ),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=60)
    runs = parser.parse_args().runs
    with scratch_home() as home:
        project = home / "project"
        run(home, "git", "init", project)
        template = make_template(home / "template")
        run(project, "ccsetup", "new", "--hooks", "all", "--template", template)
        (project / "a.py").write_text(SOURCE)
        os.environ["CLAUDE_PROJECT_DIR"] = str(project)
        settings = json.loads((project / ".claude/settings.json").read_bytes())
        rows = {}
        for name, (event, fields) in payloads(home, project).items():
            path = home / f"{len(rows)}.json"
            path.write_text(
                json.dumps({**complete(event, fields), "session_id": "s", "cwd": str(project)})
            )
            rows[name] = ["/bin/sh", "-c", settings["hooks"][event][0]["hooks"][0]["command"]], path
            cpu_milliseconds(*rows[name])  # The first call finds Python and compiles.
        python = (home / ".local/state/ccsetup/python").read_text().strip()
        minimal = [python, "-I", "-S", "-c", "import json, sys; json.load(sys.stdin)"]
        rows = {
            "python3 -I -S -c pass": ([python, "-I", "-S", "-c", "pass"], path),
            "a minimal import json hook": (minimal, path),
            **rows,
        }
        # Interleaved, so that a busy moment weighs on every row alike.
        rounds = [[cpu_milliseconds(*row) for row in rows.values()] for _ in range(runs)]
        times = [median(column) for column in zip(*rounds, strict=True)]
        for name, milliseconds in zip(rows, times, strict=True):
            print(f"{name:30}{milliseconds:6.1f} ms{milliseconds / times[0]:7.2f}")
