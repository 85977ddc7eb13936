"""`ccsetup fleet` against a loop over plain Copier, and a rollout against a plain `fleet update`.

In the plain fleet each repository is one release behind, and a tenth have edits. The mixed one has
equal parts not set up, on the stock template, behind, and behind with edits, and one conflict.
CPU time counts the command and all that it starts.
"""

import argparse
import json
import os
import resource
import shutil
import sys
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import commit_all, make_template, run, scratch_home
from ccsetup.base import files

HOOK = ".claude/hooks/ccsetup/squeeze.py"
CHOICES = ("squeeze,redact,guard,context-watch,stop-check", "all", "squeeze,guard")
EDITED_ONE_IN = 10
LARGE_FACTOR = 10
COPIER_CHECKS = 5


class Cost(NamedTuple):
    wall: float
    cpu: float

    def times(self, factor: float) -> "Cost":
        return Cost(self.wall * factor, self.cpu * factor)

    def against(self, other: "Cost", name: str) -> str:
        return f"{self.wall / other.wall:.2f} and {self.cpu / other.cpu:.2f} times {name}"


class Starts(NamedTuple):
    """Repositories to copy. Those that are set up are one release behind."""

    bare: Path
    stock: list[Path]
    on_standard: Path
    standard: Path  # The template itself.


def copy(start: Path, folder: Path, number: int) -> Path:
    return Path(shutil.copytree(start, folder / f"r{number:04}"))


def edit(repository: Path, clashes: bool = False) -> None:
    """Each edit is different, and in the file that the release changes."""
    note, text = f"# An edit of {repository.name}.\n", (repository / HOOK).read_text()
    (repository / HOOK).write_text(note + text if clashes else text + note)
    commit_all(repository)


def make_fleet(folder: Path, size: int, starts: Starts) -> Path:
    for number in range(size):
        repository = copy(starts.stock[number % len(starts.stock)], folder, number)
        if number % EDITED_ONE_IN == 0:
            edit(repository)
    return folder


def make_mixed_fleet(folder: Path, size: int, starts: Starts) -> Path:
    edit(copy(starts.on_standard, folder, 0), clashes=True)
    for number in range(1, size, 4):
        stock = starts.stock[number % len(starts.stock)]
        four = (starts.bare, stock, starts.on_standard, starts.on_standard)
        made = [
            copy(start, folder, at) for at, start in zip(range(number, size), four, strict=False)
        ]
        if len(made) == len(four):
            edit(made[-1])
    return folder


def cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def timed(folder: Path, *words: object, check: bool = True) -> tuple[Cost, str]:
    """With an empty cache, as after a release that nobody here has seen."""
    shutil.rmtree(Path.home() / ".cache/ccsetup", ignore_errors=True)
    started, used = time.perf_counter(), cpu_seconds()
    printed = run(folder, *words, check=check)
    return Cost(time.perf_counter() - started, cpu_seconds() - used), printed


def total(folders: list[Path], *words: object, check: bool = True) -> Cost:
    costs = [timed(folder, *words, check=check)[0] for folder in folders]
    return Cost(sum(each.wall for each in costs), sum(each.cpu for each in costs))


def contents(repository: Path) -> dict:
    return {
        **files.read_folder(repository / ".claude"),
        "": (repository / ".copier-answers.yml").read_bytes(),
    }


def make_starts(home: Path) -> Starts:
    template = make_template(home / "template")
    run(template, "git", "tag", "1.0")
    url = f"git+{template.as_uri()}"
    standard = home / "standard"
    run(home, "ccsetup", "org", "init", standard, "--template", url)
    run(standard, "ccsetup", "org", "release", "1.0")
    bare = home / "bare"
    bare.mkdir()
    (bare / "pyproject.toml").write_text("[tool.black]\n[tool.pytest.ini_options]\n")
    (bare / "uv.lock").touch()
    commit_all(bare)

    def start(name: str, hooks: str, source: object) -> Path:
        run(home, "ccsetup", "new", home / name, "--hooks", hooks, "--template", source)
        commit_all(home / name)
        # As in a clone. Thousands of loose objects would make the copying the slow part.
        run(home / name, "git", "gc", "--quiet")
        return home / name

    stock = [start(f"start{number}", hooks, url) for number, hooks in enumerate(CHOICES)]
    on_standard = start("on-standard", CHOICES[0], standard)
    script = template / "template" / HOOK
    script.write_text(f"# A fix.\n{script.read_text()}")
    commit_all(template)
    run(template, "git", "tag", "1.1")
    run(standard, "ccsetup", "org", "upgrade")
    run(standard, "ccsetup", "org", "release", "1.1")
    return Starts(bare, stock, on_standard, standard)


def report(label: str, cost: Cost, remark: str = "") -> None:
    print(f"{label:32} {cost.wall:7.1f} s {cost.cpu:7.1f} s CPU  {remark}".rstrip(), flush=True)


def compare_with_copier(ours: Path, plain: Path, size: int, status: Cost, update: Cost) -> None:
    """`plain` is the start of the same fleet, or all of it."""
    sample = sorted(plain.iterdir())
    checks = total(sample[-1:] * COPIER_CHECKS, "copier", "check-update", check=False)
    report(f"{COPIER_CHECKS} copier check-update", checks, checks.against(status, "fleet status"))
    loop = total(sample, "copier", "update", "--defaults").times(size / len(sample))
    label = f"copier update, {size} from {len(sample)}"
    report(label, loop, loop.against(update, "fleet update"))
    same = sum(contents(each) == contents(ours / each.name) for each in sample)
    print(f"the same files in {same} of {len(sample)}", flush=True)


def time_plain(fleet: Path, where: list[str]) -> tuple[Cost, Cost]:
    status = total([fleet], "ccsetup", "fleet", "status", check=False)
    return status, total([fleet], "ccsetup", "fleet", "update", *where)


def time_rollout(home: Path, size: int, starts: Starts, where: list[str]) -> Cost:
    fleet = make_mixed_fleet(home / f"mixed{size}", size, starts)
    words = ("fleet", "update", "--template", starts.standard, "--set-up", "--json", *where)
    cost, printed = timed(fleet, "ccsetup", *words, check=False)
    states = Counter(row["state"] for row in json.loads(printed)["repositories"])
    if states != {"updated": size - 1, "conflict": 1}:
        sys.exit(f"The rollout went wrong: {dict(states)}")
    shutil.rmtree(fleet)
    return cost


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--no-copier", action="store_true", help="leave out the slow Copier loop")
    parser.add_argument("--copier-sample", type=int, metavar="N", help="time that loop on N only")
    parser.add_argument("--branch", action="store_true", help="commit on a branch; no Copier loop")
    parser.add_argument(
        "--large",
        choices=("both", "plain", "rollout", "none"),
        default="both",
        help=f"what is also run at {LARGE_FACTOR} times the size",
    )
    return parser.parse_args()


def main() -> None:
    arguments = parse()
    size, large = arguments.size, arguments.size * LARGE_FACTOR
    where = ["--branch", "hooks"] if arguments.branch else []
    with scratch_home() as home:
        starts = make_starts(home)
        print(f"{os.cpu_count()} cores; ratios are of wall time and of CPU time")
        ours = make_fleet(home / "ours", size, starts)
        status, update = time_plain(ours, where)
        report(f"fleet status, {size}", status)
        report(f"fleet update, {size}", update)
        rollout = time_rollout(home, size, starts, where)
        report(f"rollout, {size}", rollout, rollout.against(update, "fleet update"))
        if not arguments.no_copier and not arguments.branch:
            plain = make_fleet(home / "plain", min(arguments.copier_sample or size, size), starts)
            compare_with_copier(ours, plain, size, status, update)
        if arguments.large in ("both", "rollout"):
            cost = time_rollout(home, large, starts, where)
            report(f"rollout, {large}", cost, cost.against(rollout, f"that of {size}"))
        if arguments.large in ("both", "plain"):
            costs = time_plain(make_fleet(home / "large", large, starts), where)
            for name, cost, small in zip(
                ("status", "update"), costs, (status, update), strict=True
            ):
                report(f"fleet {name}, {large}", cost, cost.against(small, f"that of {size}"))


if __name__ == "__main__":
    main()
