"""The guard on labelled commands. They are only classified, and never run."""

import argparse
import json
import os
from pathlib import Path

import guard
from benchmarks.common import CHECKOUT, run, scratch_home
from ccsetup.templates.source import CATALOG
from runtime import Event
from runtime.catalog import Catalog
from runtime.standard import NO_STANDARD
from runtime.tuning import Tuning

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "cases", type=Path, help="a .jsonl file with command and expect on each line"
    )
    cases = [json.loads(line) for line in parser.parse_args().cases.read_bytes().splitlines()]
    catalog = Catalog(json.loads((CHECKOUT / CATALOG).read_bytes()))
    options = Tuning(catalog, NO_STANDARD).values["guard"]
    stopped = {"block": [], "allow": []}
    with scratch_home() as home:
        run(home, "git", "init", "-b", "feature", "project")
        os.environ.update(TMPDIR="/tmp", CLAUDE_PROJECT_DIR=str(home / "project"))
        for case in cases:
            payload = {"hook_event_name": "PreToolUse", "cwd": str(home / "project")}
            event = Event({**payload, "tool_input": {"command": case["command"]}})
            event.options = options
            result = guard.pre_tool_use(event)
            stopped[case["expect"]].append(result is not None)
            if (result is not None) != (case["expect"] == "block"):
                print(f"should {case['expect']}: {case['command']!r}")
    print(f"caught {sum(stopped['block'])} of {len(stopped['block'])}")
    print(f"wrongly stopped {sum(stopped['allow'])} of {len(stopped['allow'])}")
