"""CPU time of the whole wired command with all hooks on, against a bare interpreter."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.common import commit_all, make_template, run, scratch_home
from ccsetup.agents.claude import host
from ccsetup.agents.claude.payloads import complete
from ccsetup.engine.config.wiring import handlers

SOURCE = (
    "def total(items):\n    key = items[0]  # See https://example.org/docs\n    return sum(items)\n"
)
PASSING = "".join(f"tests/test_a.py::test_case_{n} PASSED [ {n // 7}%]\n" for n in range(640))
DIFF = "diff --git a/a.py b/a.py\n" + "".join(f"+    total_{n} = add({n})\n" for n in range(1100))


class Call(NamedTuple):
    event: str
    fields: dict
    is_quiet: bool = True


class Process(NamedTuple):
    command: list[str]
    payload: Path
    project: Path
    is_quiet: bool = True

    def cpu_milliseconds(self) -> float:
        env = {**os.environ, "CLAUDE_PROJECT_DIR": str(self.project)}
        with self.payload.open("rb") as stdin:
            process = subprocess.Popen(
                self.command,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=env,
            )
            said = process.stdout.read()
            _, process.returncode, usage = os.wait4(process.pid, 0)
        assert process.returncode == 0 and not (said and self.is_quiet), said
        return (usage.ru_utime + usage.ru_stime) * 1000


def transcript(path: Path, size: int) -> dict:
    message = {"content": [{"type": "text", "text": "x" * 900}], "usage": {"input_tokens": 20_000}}
    line = json.dumps({"type": "assistant", "message": message}) + "\n"
    if not path.exists():
        path.write_text(line * (size // len(line)))
    return {"transcript_path": str(path)}


def before(command: str) -> Call:
    return Call("PreToolUse", {"tool_input": {"command": command}})


def after(command: str, stdout: str, is_quiet: bool = True) -> Call:
    fields = {"tool_input": {"command": command}, "tool_response": {"stdout": stdout}}
    return Call("PostToolUse", fields, is_quiet)


def edit(event: str, path: Path) -> Call:
    return Call(event, {"tool_name": "Edit", "tool_input": {"file_path": str(path)}})


def calls(home: Path, project: Path) -> dict[str, Call]:
    read = {"tool_name": "Read", "tool_response": {"file": {"content": SOURCE * 50}}}
    summary = "\n===== 640 passed in 0.12s ====="
    failure = "E   AssertionError: 1 != 2\nFAILED tests/test_a.py::test_sum\n== 1 failed ==\n"
    small, large = transcript(home / "small", 10**4), transcript(home / "large", 10**8)
    return {
        "PreToolUse, ls -la": before("ls -la"),
        "PreToolUse, a commit": before('git add -A && git commit -m "Fix" | tail'),
        "PreToolUse, Edit": edit("PreToolUse", project / "a.py"),
        "PostToolUse, Bash": after("cat log", f"tests/test_a.py ....   [100%]\n{summary}"),
        "PostToolUse, 4 KB Read": Call("PostToolUse", read),
        "PostToolUse, Edit": edit("PostToolUse", project / "a.py"),
        "PostToolBatch": Call("PostToolBatch", small),
        "UserPromptSubmit, 10 KB": Call("UserPromptSubmit", small),
        "UserPromptSubmit, 100 MB": Call("UserPromptSubmit", large),
        "30 KB, a diff": after("git diff", DIFF, is_quiet=False),
        "30 KB, a passing run": after("pytest -v", PASSING + summary, is_quiet=False),
        "30 KB, a failing run": after("pytest -v | tail -700", PASSING + failure, is_quiet=False),
        "an Edit checked by ruff": edit("PostToolUse", project / "with-ruff/a.py"),
    }


def many_rules() -> list[dict]:
    """A hundred, of every kind, that none of the calls meets."""
    kinds = [
        {
            "command": "tool{n} (install|add)",
            "action": "deny",
            "examples": {"match": ["tool{n} add"]},
        },
        {"command": "git tool{n}", "unless": {"branch": "^fix/"}, "action": "ask"},
        {"tool": "edit", "path": ["/gen{n}/", "*.gen{n}"], "action": "deny"},
        {"tool": "edit", "path": ["*.py"], "added": "unsafe{n}\\(", "action": "context"},
        {"event": "PostToolUse", "command": "make{n}", "output": "error", "action": "context"},
        {
            "event": "PostToolUse",
            "tool": "edit",
            "path": ["{n}.lock"],
            "action": "run",
            "run": "true",
        },
        {"event": "UserPromptSubmit", "prompt": "(?i)topic{n}", "action": "context"},
        {"event": "Stop", "changed": ["/package{n}/"], "action": "run", "run": "true"},
        {"tool": "Skill", "input": {"skill": "^plan{n}$"}, "action": "deny"},
        {"command": "deploy{n}", "action": "run", "run": "true"},
    ]
    rules = ({"id": f"rule-{n}", "message": "Not so.", **kinds[n % len(kinds)]} for n in range(100))
    return [json.loads(json.dumps(rule).replace("{n}", str(n))) for n, rule in enumerate(rules)]


def set_up(project: Path, template: Path, rules: list[dict]) -> Path:
    (project / "with-ruff").mkdir(parents=True)
    (project / "with-ruff/ruff.toml").write_text('[format]\nquote-style = "double"\n')
    for name in ("a.py", "with-ruff/a.py"):
        (project / name).write_text("def total(items):\n    return sum(items)\n")
    commit_all(project)
    run(project, "ccsetup", "new", "--hooks", "all", "--template", template)
    if rules:
        (project / ".claude/ccsetup.json").write_text(json.dumps({"policy": {"rules": rules}}))
    return project


def processes(home: Path, project: Path, settings: str = "settings.json") -> dict[str, Process]:
    """For the calls that this install is wired for."""
    wired = list(handlers(json.loads((project / ".claude" / settings).read_bytes())))
    found = {}
    for name, call in calls(home, project).items():
        usual = {"session_id": project.name, "transcript_path": str(home / "projects/p/s.jsonl")}
        payload = {**usual, **complete(call.event, call.fields), "cwd": str(project)}
        path = home / f"{project.name}-{len(found)}.json"
        path.write_text(json.dumps(payload))
        for handler in (each for each in wired if each.event == call.event):
            if host.matches(call.event, handler.matcher, payload.get("tool_name", "")):
                command = ["/bin/sh", "-c", handler.fields["command"]]
                found[name] = Process(command, path, project, call.is_quiet)
                found[name].cpu_milliseconds()  # The first call finds Python and compiles.
    return found


def put_on_path(python: str, folder: Path) -> None:
    """So that the launcher finds and remembers it, as on a user's machine."""
    folder.mkdir()
    (folder / "python3").symlink_to(python)
    tools = os.path.dirname(sys.executable)
    os.environ["PATH"] = os.pathsep.join([str(folder), tools, os.environ["PATH"]])


def measure(home: Path, python: str, runs: int) -> None:
    template = make_template(home / "template")
    project = set_up(home / "project", template, [])
    hooks = processes(home, project)
    with_rules = processes(home, set_up(home / "with-rules", template, many_rules()))
    hooks |= {f"100 rules: {name}": each for name, each in list(with_rules.items())[:8]}
    personal = processes(home, project, "settings.local.json")["PreToolUse, ls -la"]
    hooks["personal handler at the root"] = personal
    hooks["ls -la from a subfolder"] = personal._replace(project=project / "with-ruff")
    bare = Process([python, "-I", "-S", "-c", "pass"], Path(os.devnull), home)
    # Interleaved, so that a busy moment weighs on every row alike.
    rounds = [[each.cpu_milliseconds() for each in (bare, *hooks.values())] for _ in range(runs)]
    unit, *times = map(median, zip(*rounds, strict=True))
    print(f"The bare interpreter: {unit:.1f} ms")
    for name, milliseconds in zip(hooks, times, strict=True):
        print(f"{name:40}{milliseconds / unit:7.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=60)
    parser.add_argument("--python", default=sys.executable, help="the interpreter for the hooks")
    arguments = parser.parse_args()
    with scratch_home() as scratch:
        interpreter = os.path.realpath(arguments.python)
        put_on_path(interpreter, scratch / "bin")
        measure(scratch, interpreter, arguments.runs)
