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


def make_fleet(folder: Path, size: int, starts: list[Path]) -> Path:
    for number in range(size):
        repository = Path(shutil.copytree(starts[number % len(starts)], folder / f"r{number:04}"))
        if number % 10 == 0:  # Each edit is different, and in the file that the release changes.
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100)
    size = parser.parse_args().size
    with scratch_home() as home:
        template, starts = make_template(home / "template"), [home / f"start{n}" for n in range(3)]
        run(template, "git", "tag", "1.0")
        url = f"git+{template.as_uri()}"
        for start, hooks in zip(starts, CHOICES, strict=True):
            run(home, "ccsetup", "new", start, "--hooks", hooks, "--template", url)
            commit_all(start)
        script = template / "template" / HOOK
        script.write_text(f"# A fix.\n{script.read_text()}")
        commit_all(template)
        run(template, "git", "tag", "1.1")
        ours, plain = (make_fleet(home / name, size, starts) for name in ("ours", "plain"))
        large = make_fleet(home / "large", size * 10, starts)
        print(f"{os.cpu_count()} cores")

        checks = sum(
            timed(plain / "r0001", "copier", "check-update", check=False) for _ in range(5)
        )
        status = timed(ours, "ccsetup", "fleet", "status", check=False)
        print(f"five copier check-update  {checks:7.1f} s")
        print(
            f"fleet status, {size:<5}       {status:7.1f} s  {status / checks:.2f} of that",
            flush=True,
        )

        loop = sum(timed(each, "copier", "update", "--defaults") for each in plain.iterdir())
        update = timed(ours, "ccsetup", "fleet", "update")
        same = sum(contents(each) == contents(plain / each.name) for each in ours.iterdir())
        print(f"copier update loop, {size:<5} {loop:7.1f} s")
        print(f"fleet update, {size:<5}       {update:7.1f} s  {loop / update:.1f} times faster")
        print(f"the same files in {same} of {size}", flush=True)

        for command, small in (("status", status), ("update", update)):
            seconds = timed(large, "ccsetup", "fleet", command, check=command == "update")
            growth = f"{seconds / small:.1f} times as long"
            print(f"fleet {command}, {size * 10:<5}       {seconds:7.1f} s  {growth}")
