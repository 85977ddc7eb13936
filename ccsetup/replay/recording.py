"""The transcript that replayed hooks read, which ends where the replay has got to."""

import json
from typing import TextIO

from ccsetup.engine.api import transcript
from ccsetup.report.transcripts import CHARACTERS_PER_TOKEN, Json, size_of

_FIELDS = ("type", "subtype", "message", "compactMetadata", "isMeta", "isCompactSummary")
_USAGE_FIELDS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
# Where no usage is recorded, a hook estimates it by reading back to the last compaction. To do that
# for every event would take quadratic time, so past this size the estimate is written in.
_MOST_CHARACTERS_READ_BACK = 50_000


class Recording:
    def __init__(self, file: TextIO) -> None:
        self.path = file.name
        self._file = file
        # Both since the last compaction.
        self._characters = 0
        self._has_usage = False

    def add(self, record: Json) -> None:
        self._write({name: record[name] for name in _FIELDS if name in record})
        if transcript.is_compaction(record):
            self._characters = 0
            self._has_usage = False
        elif self._has_usage or _states_usage(record):
            self._has_usage = True
        else:
            self._estimate_usage(record)

    def _estimate_usage(self, record: Json) -> None:
        self._characters += sum(map(size_of, transcript.blocks_of(record)))
        if self._characters > _MOST_CHARACTERS_READ_BACK:
            usage = {"input_tokens": self._characters // CHARACTERS_PER_TOKEN}
            self._write({"type": "assistant", "message": {"content": [], "usage": usage}})

    def _write(self, record: Json) -> None:
        print(json.dumps(record), file=self._file, flush=True)


def _states_usage(record: Json) -> bool:
    usage = transcript.message_of(record).get("usage")
    return isinstance(usage, dict) and any(map(usage.get, _USAGE_FIELDS))
