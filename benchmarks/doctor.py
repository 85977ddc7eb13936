"""What `doctor` finds in real repositories, and how much of it is false.

    python -m benchmarks.doctor FOLDER [LABELS]

FOLDER holds checkouts, or settings files as *.json. Their hooks are read, and never run.
Without LABELS, each finding is printed as a line. LABELS is a file of those lines, each with
`true` or `false` and a tab before it.
"""

import contextlib
import io
import json
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import commit_all, scratch_home
from ccsetup import cli
from ccsetup.repo.target import SETTINGS

_UNLABELLED = "unlabelled"
_VERDICTS = ("true", "false", _UNLABELLED)


class Found(NamedTuple):
    source: str
    id: str
    file: str
    message: str

    @property
    def line(self) -> str:
        return "\t".join(self)


def _in_checkout(root: Path) -> list[Found]:
    with contextlib.redirect_stdout(io.StringIO()) as out:
        cli.main(["-C", str(root), "doctor", "--json"])
    findings = json.loads(out.getvalue())["findings"]
    return [Found(root.name, each["id"], each["file"], each["message"]) for each in findings]


def _in_settings_file(path: Path, home: Path) -> list[Found]:
    root = home / path.name
    (root / SETTINGS).parent.mkdir(parents=True)
    shutil.copy(path, root / SETTINGS)
    commit_all(root)
    # The file comes without its scripts, so their absence says nothing.
    return [each for each in _in_checkout(root) if each.id != "missing-script"]


def _in_folder(folder: Path, home: Path) -> Iterator[Found]:
    for path in sorted(folder.iterdir()):
        if path.is_dir():
            yield from _in_checkout(path)
        elif path.suffix == ".json":
            yield from _in_settings_file(path, home)


def _verdicts(labels: Path) -> dict[str, str]:
    rows = [row.partition("\t") for row in labels.read_text(encoding="utf-8-sig").splitlines()]
    return {line: verdict for verdict, _, line in rows if verdict in _VERDICTS}


def _print_row(name: str, findings: list[Found], verdicts: dict[str, str]) -> None:
    counts = Counter(verdicts.get(each.line, _UNLABELLED) for each in findings)
    print(f"{name:22}", ", ".join(f"{counts[verdict]} {verdict}" for verdict in _VERDICTS))


def main(folder: Path, labels: Path | None = None) -> None:
    with scratch_home() as home:
        findings = list(_in_folder(folder, home))
    if labels is None:
        for each in findings:
            print(each.line)
        return
    verdicts = _verdicts(labels)
    for id in sorted({each.id for each in findings}):
        _print_row(id, [each for each in findings if each.id == id], verdicts)
    _print_row("all", findings, verdicts)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*(Path(word).resolve() for word in sys.argv[1:]))
