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


def run(arguments: Namespace) -> Outcome:
    log = Log(Target.around(arguments))
    records = _chosen(log, arguments)[-arguments.lines :]
    if arguments.follow:
        return Outcome(_follow(records, log, arguments))
    lines = [_line(record) for record in records]
    return Outcome(
        lines or ["Nothing is logged. Hooks log only what they do, and failures."],
        {"records": records},
    )


def _chosen(log: Log, arguments: Namespace) -> list[Record]:
    return [
        record
        for record in log.read()
        if arguments.hook in (None, record["hook"])
        and (record["outcome"] == "failed" or not arguments.failures)
    ]


def _follow(records: list[Record], log: Log, arguments: Namespace) -> Iterator[Block]:
    with suppress(KeyboardInterrupt):
        while True:
            yield from (
                Verbatim(json.dumps(each)) if arguments.json else _line(each) for each in records
            )
            time.sleep(_POLL_SECONDS)
            records = _chosen(log, arguments)


def _line(record: Record) -> Block:
    when = time.strftime("%m-%d %H:%M:%S", time.localtime(record["time"]))
    outcome = str(record["outcome"]).partition("_")[0]
    line = f"{when} {record['hook']!s:13} {outcome:7} {' '.join(str(record['message']).split())}"
    return Styled(line, "bad") if outcome == "failed" else line
