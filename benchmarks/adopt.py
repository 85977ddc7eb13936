"""How many handlers of real settings files are adopted, and whether each file comes back.

    python -m benchmarks.adopt FOLDER

FOLDER holds settings files, as *.json. Their commands are compared, and never run.
"""

import contextlib
import io
import json
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.common import make_template, scratch_home
from ccsetup import cli
from ccsetup.engine.config.wiring import handlers
from ccsetup.repo.target import CUSTOM, SETTINGS

_COMPARED = ("command", "args", "if", "timeout", "shell")


@dataclass(frozen=True)
class Trial:
    synchronous: int
    adopted: int
    lost: int
    doubled: int
    is_back: bool
    reasons: list[str]


def _ccsetup(root: Path, *words: object) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as out:
        if cli.main(["-C", str(root), *map(str, words)]):
            raise ValueError(f"`{words[0]}` refused it")
    return out.getvalue()


def _key(event: str, matcher: Any, fields: dict[str, Any]) -> str:
    return json.dumps([event, matcher, *map(fields.get, _COMPARED)])


def _in_settings(data: bytes) -> Counter[str]:
    theirs = [each for each in handlers(json.loads(data)) if not each.is_ours]
    return Counter(_key(each.event, each.matcher, each.fields) for each in theirs)


def _in_descriptions(root: Path) -> Counter[str]:
    """Only those that our wiring starts."""
    settings = json.loads((root / SETTINGS).read_bytes())
    wired = {each.event for each in handlers(settings) if each.is_ours}
    found = [json.loads(path.read_bytes()) for path in (root / CUSTOM).glob("*.hook.json")]
    started = [each for each in found if each["event"] in wired]
    return Counter(_key(each["event"], each.get("matcher", ""), each) for each in started)


def _synchronous(data: bytes) -> int:
    fields = [each.fields for each in handlers(json.loads(data))]
    commands = [each for each in fields if each.get("type") == "command"]
    return sum(not (each.get("async") or each.get("asyncRewake")) for each in commands)


def try_file(data: bytes, root: Path, template: Path) -> Trial:
    before = _in_settings(data)
    (root / ".claude").mkdir(parents=True)
    (root / SETTINGS).write_bytes(data)
    _ccsetup(root, "new", "--hooks", "guard,redact,stop-check", "--template", template)
    listed = json.loads(_ccsetup(root, "adopt", "--all", "--json"))["handlers"]
    described = _in_descriptions(root)
    after = described + _in_settings((root / SETTINGS).read_bytes())
    _ccsetup(root, "uninstall")
    return Trial(
        synchronous=_synchronous(data),
        adopted=described.total(),
        lost=(before - after).total(),
        doubled=(after - before).total(),
        is_back=(root / SETTINGS).read_bytes() == data and not (root / CUSTOM).exists(),
        reasons=[f"{each['event']}: {each['reason']}" for each in listed if each["reason"]],
    )


def main() -> None:
    paths = sorted(Path(sys.argv[1]).resolve().glob("*.json"))
    trials = []
    with scratch_home() as home:
        template = make_template(home / "template")
        for path in paths:
            try:
                trial = try_file(path.read_bytes(), home / path.stem, template)
            except ValueError as error:
                print(f"{path.name} is left out: {error}")
                continue
            trials.append(trial)
            for reason in trial.reasons:
                print(f"{path.name} keeps a handler on {reason}")
    adopted = sum(each.adopted for each in trials)
    synchronous = sum(each.synchronous for each in trials)
    print(f"Adopted: {adopted} of {synchronous} synchronous command handlers")
    print(f"Lost: {sum(each.lost for each in trials)}")
    print(f"Doubled: {sum(each.doubled for each in trials)}")
    print(f"Back byte for byte: {sum(each.is_back for each in trials)} of {len(trials)} files")


if __name__ == "__main__":
    main()
