"""Times a tool call in Claude Code with the hooks module and without it, turn and turn about.

python -m benchmarks.module PATH_OF_CLAUDE
"""

import json
import statistics
import sys
import time
from itertools import pairwise
from pathlib import Path

from benchmarks.common import make_template, run, scratch_home
from ccsetup.agents.claude.driver import Claude
from ccsetup.agents.claude.model import Request, Use

CALLS = 20
ROUNDS = 4
STARTS = 20
SOURCE = "def add(left, right):\n    return left + right\n" * 100


def time_calls(claude: Claude, is_trusted: bool) -> list[float]:
    """Milliseconds from each request to the next. Only a trusted folder loads the module."""
    projects = {str(claude.cwd): {"hasTrustDialogAccepted": is_trusted}}
    (claude.home / ".claude/.claude.json").write_text(json.dumps({"projects": projects}))
    times: list[float] = []

    def read_another(_: Request) -> Use:
        times.append(time.perf_counter())
        return Use("Read", {"file_path": str(claude.cwd / f"{len(times)}.py")})

    claude.run(*[read_another] * CALLS)
    return [1000 * (later - earlier) for earlier, later in pairwise(times)]


def time_start(folder: Path) -> float:
    started = time.perf_counter()
    run(folder, sys.executable, "-I", "-S", "-c", "pass")
    return 1000 * (time.perf_counter() - started)


def main(binary: Path) -> None:
    with scratch_home() as home:
        project = home / "project"
        for folder in (project, home / ".claude"):
            folder.mkdir()
        for number in range(1, CALLS + 1):
            (project / f"{number}.py").write_text(SOURCE)
        template = make_template(home / "template")
        run(project, "git", "init", "-q")
        run(project, "ccsetup", "new", "--hooks", "redact", "--template", template)
        claude = Claude(binary, home, project)
        without, with_module = [], []
        for _ in range(ROUNDS):
            without += time_calls(claude, is_trusted=False)
            with_module += time_calls(claude, is_trusted=True)
        start = statistics.median(time_start(home) for _ in range(STARTS))
    before, after = statistics.median(without), statistics.median(with_module)
    print(f"A Read of 200 lines: {before:.1f} ms without the module, {after:.1f} ms with it")
    print(f"It adds {(after - before) / start:.2f} interpreter starts of {start:.1f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
