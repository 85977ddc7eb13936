"""`ccsetup fleet` against a loop over plain Copier. A tenth of the repositories have edits."""

import argparse
import os
import shutil
import time
from pathlib import Path

from benchmarks.common import commit_all, make_template, run, scratch_home
from ccsetup.base import files

HOOK = ".claude/hooks/ccsetup/squeeze.py"
CHOICES = ("squeeze,redact,guard,context-watch,stop-check", "all", "squeeze,guard")
EDITED_ONE_IN = 10
LARGE_FACTOR = 10
COPIER_CHECKS = 5


def make_fleet(folder: Path, size: int, starts: list[Path]) -> Path:
    for number in range(size):
        repository = Path(shutil.copytree(starts[number % len(starts)], folder / f"r{number:04}"))
        # Each edit is different, and in the file that the release changes.
        if number % EDITED_ONE_IN == 0:
            with (repository / HOOK).open("a") as file:
                file.write(f"# An edit of repository {number}.\n")
            commit_all(repository)
    return folder


def timed(folder: Path, *words: object, check: bool = True) -> float:
    """With an empty cache, as after a release that nobody here has seen."""
    shutil.rmtree(Path.home() / ".cache/ccsetup", ignore_errors=True)
    started = time.perf_counter()
    run(folder, *words, check=check)
    return time.perf_counter() - started


def contents(repository: Path) -> dict:
    return {
        **files.read_folder(repository / ".claude"),
        "": (repository / ".copier-answers.yml").read_bytes(),
    }


def make_starts(home: Path) -> list[Path]:
    """A repository for each choice of hooks, one release behind its template."""
    template = make_template(home / "template")
    run(template, "git", "tag", "1.0")
    url = f"git+{template.as_uri()}"
    starts = []
    for number, hooks in enumerate(CHOICES):
        start = home / f"start{number}"
        run(home, "ccsetup", "new", start, "--hooks", hooks, "--template", url)
        commit_all(start)
        starts.append(start)
    script = template / "template" / HOOK
    script.write_text(f"# A fix.\n{script.read_text()}")
    commit_all(template)
    run(template, "git", "tag", "1.1")
    return starts


def report(label: str, seconds: float, remark: str = "") -> None:
    print(f"{label:25} {seconds:7.1f} s  {remark}".rstrip(), flush=True)


def compare_status(ours: Path, plain: Path, size: int) -> float:
    check = ("copier", "check-update")
    checks = sum(timed(plain / "r0001", *check, check=False) for _ in range(COPIER_CHECKS))
    status = timed(ours, "ccsetup", "fleet", "status", check=False)
    report(f"{COPIER_CHECKS} copier check-update", checks)
    report(f"fleet status, {size}", status, f"{status / checks:.2f} of that")
    return status


def compare_update(ours: Path, plain: Path, size: int) -> float:
    loop = sum(timed(each, "copier", "update", "--defaults") for each in plain.iterdir())
    update = timed(ours, "ccsetup", "fleet", "update")
    same = sum(contents(each) == contents(plain / each.name) for each in ours.iterdir())
    report(f"copier update loop, {size}", loop)
    report(f"fleet update, {size}", update, f"{loop / update:.1f} times faster")
    print(f"the same files in {same} of {size}", flush=True)
    return update


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100)
    size = parser.parse_args().size
    large_size = size * LARGE_FACTOR
    with scratch_home() as home:
        starts = make_starts(home)
        ours = make_fleet(home / "ours", size, starts)
        plain = make_fleet(home / "plain", size, starts)
        large = make_fleet(home / "large", large_size, starts)
        print(f"{os.cpu_count()} cores")
        status = compare_status(ours, plain, size)
        update = compare_update(ours, plain, size)
        for command, small in (("status", status), ("update", update)):
            seconds = timed(large, "ccsetup", "fleet", command, check=command == "update")
            growth = f"{seconds / small:.1f} times as long"
            report(f"fleet {command}, {large_size}", seconds, growth)


if __name__ == "__main__":
    main()
