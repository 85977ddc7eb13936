"""Recall, size and time for failing logs beside head-and-tail, and how the cost grows with size."""

import argparse
import hashlib
import json
import lzma
import os
import random
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.common import make_template, run, scratch_home
from ccsetup.agents.claude.payloads import complete
from ccsetup.engine.hooks.squeeze.choice import shortened
from ccsetup.engine.secrets.masking import mask

BUDGET = 4000
# As long as a real one, since the note that names it counts against the budget.
SAVED = f"/home/user/.claude/projects/-home-user-work/{'0' * 36}/tool-results/ccsetup-00000000.txt"
MANY_LINES = 2_000_000
LINE_SHAPES = {
    "numbers": "{n}\n",
    "coloured tests": "\x1b[32m\u2713\x1b[0m test {n}\n",
    "emoji": "built part {n} of the site \U0001f389\n",
    "all failures": "FAILED tests/test_a.py::test_{n} - assert 1 == 2\n",
}
# A child's peak starts at its parent's size, so a small process starts the hook.
PRINT_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1], shell=True, check=True, stdout=sys.stderr)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
PEAK_UNIT = 1 if sys.platform == "darwin" else 1024


class Log(NamedTuple):
    name: str
    log: str
    cause: list[str]

    @property
    def project(self) -> str:
        return self.name.split("/")[1]

    @property
    def is_held_out(self) -> bool:
        """True for a third of the projects. Do not tune on these, or read their misses."""
        return hashlib.sha256(self.project.encode()).digest()[0] % 3 == 0


def squeezed(log: str) -> str:
    return shortened(mask(log), "make", SAVED, BUDGET) or log


def head_and_tail(log: str) -> str:
    return log[: BUDGET // 2] + log[-BUDGET // 2 :]


def first_and_last_lines(log: str) -> str:
    lines = log.split("\n")
    return "\n".join(lines[:40] + lines[-20:])


def folded(text: str) -> str:
    return " ".join(re.sub(r"\x1b?\[[0-9;?]*[mK]", "", text).split())


def measure(name: str, method: Callable[[str], str], logs: list[Log]) -> None:
    started = time.process_time()
    results = [method(each.log) for each in logs]
    milliseconds = (time.process_time() - started) / len(logs) * 1000
    by_project = defaultdict(list)
    for each, result in zip(logs, map(folded, results), strict=True):
        by_project[each.project].append(mean(folded(line) in result for line in each.cause))
    overall = mean(recall for recalls in by_project.values() for recall in recalls)
    worst = min(map(mean, by_project.values()))
    sizes = [len(result) for result in results]
    print(
        f"{name:26}{overall:7.3f}{worst:15.2f}{mean(sizes):10,.0f}{max(sizes):9,}{milliseconds:8.1f}"
    )


def compare(part: str, logs: list[Log]) -> None:
    print(f"{f'{len(logs)} logs, {part}':26} recall  worst project mean size  largest  ms/log")
    measure("redact and squeeze", squeezed, logs)
    measure("first and last 2,000", head_and_tail, logs)
    measure("first 40, last 20 lines", first_and_last_lines, logs)
    print()


def seconds_for(text: str) -> float:
    started = time.process_time()
    squeezed(text)
    return time.process_time() - started


def growth() -> None:
    vocabulary = ["link", "src/a.c:12", "token=", "ok", "x" * 9, "7f3a"]
    words = random.Random(0).choices(vocabulary, k=3_000_000)
    shapes = {
        "a log": "\n".join(" ".join(words[at : at + 8]) for at in range(0, len(words), 8)),
        "one line": " ".join(words),
    }
    print(f"{'redact and squeeze':20}{'1 MB':>9}{'10 MB':>9}{'ratio':>7}")
    for name, text in shapes.items():
        small = seconds_for(text[:1_000_000])
        large = seconds_for(text[:10_000_000])
        print(f"{name:20}{small:7.2f} s{large:7.2f} s{large / small:7.1f}")


def peak_megabytes(command: str, project: Path, output: Path) -> float:
    response = {"stdout": "", "persistedOutputPath": str(output)}
    fields = {"tool_input": {"command": "make test"}, "tool_response": response}
    payload = {**complete("PostToolUse", fields), "session_id": "s", "cwd": str(project)}
    done = subprocess.run(
        [sys.executable, "-c", PRINT_PEAK, command],
        input=json.dumps(payload),
        capture_output=True,
        text=True,
        check=True,
    )
    assert "error: the cause" in done.stderr, done.stderr
    return int(done.stdout) * PEAK_UNIT / 1e6


def memory() -> None:
    print(f"\nThe wired hook, {MANY_LINES:,} lines: peak resident memory")
    with scratch_home() as home:
        project = home / "project"
        run(home, "git", "init", project)
        template = make_template(home / "template")
        run(project, "ccsetup", "new", "--hooks", "all", "--template", template)
        os.environ["CLAUDE_PROJECT_DIR"] = str(project)
        settings = json.loads((project / ".claude/settings.json").read_bytes())
        command = settings["hooks"]["PostToolUse"][0]["hooks"][0]["command"]
        output = home / "output.txt"
        for name, shape in LINE_SHAPES.items():
            with output.open("w", encoding="utf-8") as file:
                file.writelines(shape.format(n=n) for n in range(MANY_LINES))
                file.write("error: the cause\n")
            print(f"{name:20}{peak_megabytes(command, project, output):6.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", help="a .jsonl.xz file with name, log and cause on each line")
    with lzma.open(parser.parse_args().logs, "rt", encoding="utf-8") as file:
        logs = [Log(**json.loads(line)) for line in file]
    compare("tuned on", [each for each in logs if not each.is_held_out])
    compare("held out", [each for each in logs if each.is_held_out])
    growth()
    memory()
