"""The size of a default install, and the time of a routine `copier update`, beside 97d9567's."""

import argparse
import json
import time
from pathlib import Path
from statistics import median

from benchmarks.common import CHECKOUT, commit_all, make_template, run, scratch_home
from ccsetup.engine.config.wiring import handlers
from ccsetup.repo.target import SCRIPTS, SETTINGS

EARLIER = "97d9567"


def earlier_template(folder: Path) -> Path:
    """With one commit, as the working tree's has, so that neither pays for its history."""
    folder.mkdir()
    archive = folder.with_suffix(".tar")
    run(CHECKOUT, "git", "archive", "-o", archive, EARLIER, "copier.yml", "jinja", "template")
    run(folder, "tar", "-xf", archive)
    commit_all(folder)
    return folder


def install(template: Path) -> Path:
    project = template.with_name(f"{template.name}-project")
    run(template.parent, "copier", "copy", "--defaults", template, project)
    commit_all(project)
    return project


def size(project: Path) -> str:
    contents = [(project / name).read_bytes() for name in run(project, "git", "ls-files").split()]
    lines = sum(data.count(b"\n") for data in contents if b"\0" not in data)
    wired = handlers(json.loads((project / SETTINGS).read_bytes()))
    longest = max(len(handler.fields["command"]) for handler in wired)
    largest = max(map(len, contents)) // 1000
    return f"{len(contents)} files, {lines} lines, largest {largest} KB, handler {longest} long"


def update_seconds(template: Path, project: Path) -> float:
    with (template / "template" / SCRIPTS / "guard.py").open("a") as script:
        script.write("# A fix.\n")
    commit_all(template)
    start = time.perf_counter()
    run(project, "copier", "update", "--defaults")
    seconds = time.perf_counter() - start
    commit_all(project)
    return seconds


def measure(home: Path, runs: int) -> None:
    templates = {"now": make_template(home / "now"), EARLIER: earlier_template(home / "earlier")}
    pairs = [(template, install(template)) for template in templates.values()]
    for name, (_, project) in zip(templates, pairs, strict=True):
        print(f"{name}: {size(project)}")
    rounds = [[update_seconds(*pair) for pair in pairs] for _ in range(runs)]
    now, earlier = map(median, zip(*rounds, strict=True))
    print(f"copier update: {now:.1f} s against {earlier:.1f} s, or {now / earlier:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    with scratch_home() as scratch:
        measure(scratch, parser.parse_args().runs)
