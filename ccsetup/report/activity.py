"""Reads the log that the hooks write."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypedDict, cast

from ccsetup.engine.system import state, state_files
from ccsetup.repo.target import Target

# The launcher writes the second where someone else has the first's name.
_LAUNCHER_LOGS = ("launcher.jsonl", ".ccsetup/launcher.jsonl")


class Record(TypedDict):
    """One line of the log. It may have more fields, such as counts of what a hook did."""

    time: float
    hook: str
    outcome: str
    message: str


def total(records: list[Record], field: str) -> int:
    """The sum of one such count."""
    counts = (record.get(field) for record in records)
    return sum(count for count in counts if isinstance(count, int))


class Log:
    """Each `read` gives the records that are new since the one before."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._read_to: dict[int, int] = {}  # By inode, which a log keeps when it is rotated.

    def read(self) -> list[Record]:
        records = []
        for path in self._paths():
            for line in self._new_lines(path):
                with suppress(ValueError, TypeError, LookupError):
                    records.append(_record(line))
        return sorted(records, key=lambda record: record["time"])

    def _paths(self) -> Iterator[Path]:
        root = Path(state.root())
        if self._target.is_user:
            folders = list(root.glob("projects/*"))
        else:
            folders = [Path(state.project_store(str(self._target.root)).folder)]
        for folder in folders:
            logs = folder.glob(f"{state.LOG_NAME}*")
            yield from (path for path in logs if state_files.is_ours(str(path)))
        launcher_logs = (root / name for name in _LAUNCHER_LOGS)
        yield from filter(Path.is_file, launcher_logs)

    def _new_lines(self, path: Path) -> list[bytes]:
        """Only whole lines: a hook may be writing the last."""
        try:
            file = path.open("rb")
        except FileNotFoundError:
            return []
        with file:
            status = os.fstat(file.fileno())
            start = self._read_to.get(status.st_ino, 0)
            if start > status.st_size:
                start = 0
            file.seek(start)
            whole, line_end, _ = file.read().rpartition(b"\n")
        self._read_to[status.st_ino] = start + len(whole + line_end)
        return whole.splitlines()


def _record(line: bytes) -> Record:
    fields = {"hook": "", "outcome": "", "message": "", **json.loads(line)}
    fields["time"] = float(fields["time"])
    return cast(Record, fields)
