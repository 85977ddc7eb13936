"""`ccsetup logs`."""

import json
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress

from ccsetup.repo.target import Target
from ccsetup.report.activity import Log, Record
from ccsetup.ui.outcome import Block, Outcome, Styled, Verbatim

_POLL_SECONDS = 0.2
_NOTHING = "Nothing is logged. Hooks log only what they do, and failures."
_NO_FAILURES = "No failure is logged."


def run(arguments: Namespace) -> Outcome:
    log = Log(Target.around(arguments))
    records = _chosen(log, arguments)[-arguments.lines :]
    if arguments.follow:
        return Outcome(_follow(records, log, arguments))
    lines = [_line(record) for record in records]
    nothing = _NO_FAILURES if arguments.failures else _NOTHING
    return Outcome(lines or [nothing], {"records": records})


def _chosen(log: Log, arguments: Namespace) -> list[Record]:
    records = log.read()
    if arguments.hook is not None:
        records = [record for record in records if record["hook"] == arguments.hook]
    if arguments.failures:
        records = [record for record in records if record["outcome"] == "failed"]
    return records


def _follow(records: list[Record], log: Log, arguments: Namespace) -> Iterator[Block]:
    shown = _json_line if arguments.json else _line
    with suppress(KeyboardInterrupt):
        while True:
            yield from map(shown, records)
            time.sleep(_POLL_SECONDS)
            records = _chosen(log, arguments)


def _json_line(record: Record) -> Block:
    return Verbatim(json.dumps(record))


def _line(record: Record) -> Block:
    when = time.strftime("%m-%d %H:%M:%S", time.localtime(record["time"]))
    outcome = str(record["outcome"]).partition("_")[0]
    message = " ".join(str(record["message"]).split())
    if record.get("lifted"):  # The line before it is guard's refusal, which no longer holds.
        message += " (a copy is held, so guard let it pass)"
    line = f"{when} {record['hook']!s:13} {outcome:7} {message}"
    return Styled(line, "bad") if outcome == "failed" else line
