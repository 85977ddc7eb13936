"""Reads the log that the hooks write."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypedDict, cast

from ccsetup.engine.system import state
from ccsetup.repo.target import Target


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
        store = state.project_store(str(self._target.root))
        project = "*" if self._target.is_user else os.path.basename(store.folder)
        for root in map(Path, (state.root(), state.state_folder())):
            logs = [*root.glob(f"projects/{project}/{state.LOG_NAME}*"), root / "launcher.jsonl"]
            yield from filter(Path.is_file, logs)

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
    fields = {"message": "", **json.loads(line)}
    fields.update(time=float(fields["time"]), hook=fields["hook"], outcome=fields["outcome"])
    return cast(Record, fields)
