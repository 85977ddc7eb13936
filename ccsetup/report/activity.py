"""Reads the log that the hooks write."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ccsetup.repo.target import Target
from runtime import state

Record = dict[str, Any]


class Log:
    """Each `read` gives the records that are new since the one before."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._read_to: dict[int, int] = {}  # By inode, which a log keeps when it is rotated.

    def read(self) -> list[Record]:
        root = Path(state.root())
        own = [Path(state.project_store(str(self._target.root)).folder)]
        folders = root.glob("projects/*") if self._target.is_user else own
        paths = [path for folder in folders for path in folder.glob(f"{state.LOG_NAME}*")]
        records = [each for path in (*paths, root / "launcher.jsonl") for each in self._new(path)]
        return sorted(records, key=lambda record: record["time"])

    def _new(self, path: Path) -> Iterator[Record]:
        with suppress(FileNotFoundError), path.open("rb") as file:
            status = os.fstat(file.fileno())
            start = self._read_to.get(status.st_ino, 0)
            start = file.seek(start if start <= status.st_size else 0)
            whole, line_end, _ = file.read().rpartition(b"\n")
            self._read_to[status.st_ino] = start + len(whole + line_end)
            for line in whole.splitlines():
                with suppress(ValueError, TypeError, LookupError):
                    record = json.loads(line)
                    yield {
                        "hook": "",
                        "outcome": "",
                        "message": "",
                        **record,
                        "time": float(record["time"]),
                    }
