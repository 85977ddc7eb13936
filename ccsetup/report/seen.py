"""Remembers what has come up before."""

import sqlite3
from collections.abc import Iterable

from ccsetup.report.transcripts import Json

_ADD = "insert or ignore into seen values (?)"


class Seen:
    """A set that spills into a nameless temporary file, so that memory stays flat."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("create table seen (key text primary key) without rowid")

    def __contains__(self, key: str) -> bool:
        found = self._database.execute("select 1 from seen where key = ?", [key])
        return found.fetchone() is not None

    def update(self, keys: Iterable[str]) -> None:
        self._database.executemany(_ADD, ([key] for key in keys))

    def is_new(self, *identity: object) -> bool:
        """True the first time that it is asked about `identity`."""
        return self._database.execute(_ADD, [ascii(identity)]).rowcount > 0

    def is_new_block(self, record: Json, at: int, block: Json) -> bool:
        """A resumed session repeats messages. One with no id cannot be told from a new one."""
        kind = block.get("type")
        if call_id := block.get("id") or block.get("tool_use_id"):
            return self.is_new(kind, call_id)
        if record_id := record.get("uuid"):
            return self.is_new(kind, record_id, at)
        return True

    def close(self) -> None:
        self._database.close()
