"""Runs one job on each repository, in processes."""

import os
import signal
import tempfile
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import cache as memoised
from pathlib import Path
from typing import Protocol, TypeVar

from ccsetup.base import cache
from ccsetup.fleet.members import Member
from ccsetup.fleet.sources import Sources
from ccsetup.ui import show

_Row = TypeVar("_Row", covariant=True)
_sources_of_run = memoised(Sources)


class Job(Protocol[_Row]):
    def run(self, member: Member, sources: Sources) -> _Row: ...

    def failed(self, member: Member, detail: str) -> _Row: ...


def run_all(label: str, job: Job[_Row], members: list[Member], jobs: int | None) -> list[_Row]:
    workers = min(jobs or os.cpu_count() or 1, len(members))
    with tempfile.TemporaryDirectory() as run_folder:
        pool = ProcessPoolExecutor(workers, initializer=_finish_when_interrupted)
        try:
            futures = [pool.submit(_attempt, job, member, Path(run_folder)) for member in members]
            with show.progress(label, len(members)) as advance:
                for _ in as_completed(futures):
                    advance(1)
            return [future.result() for future in futures]
        finally:
            pool.shutdown(cancel_futures=True)


def _finish_when_interrupted() -> None:
    """On Ctrl-C the parent hands out no more work, and what is under way ends whole."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _attempt(job: Job[_Row], member: Member, run_folder: Path) -> _Row:
    try:
        with cache.lock(member.path):
            member.refresh()
            return job.run(member, _sources_of_run(run_folder))
    except Exception as error:  # Whatever is wrong with one repository stops no other.
        return job.failed(member, str(error) or type(error).__name__)
