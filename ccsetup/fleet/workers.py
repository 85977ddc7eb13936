"""Runs one job on each repository, in processes: Copier's update changes directory."""

import os
import signal
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import cache as memoised
from pathlib import Path
from typing import Any

from ccsetup.base import cache
from ccsetup.base.errors import UserError
from ccsetup.changes.staging import Installed
from ccsetup.fleet.members import Member
from ccsetup.repo.target import Target
from ccsetup.templates.source import Source
from ccsetup.ui import show

Row = dict[str, Any]
_FETCH_SECONDS = 120


class SharedSource(Source):
    """A source that one process fetches for all, leaving word of how it went in `run_folder`."""

    def __init__(self, url: str, run_folder: Path) -> None:
        super().__init__(url)
        self._word = run_folder / self.mirror.name

    def fetch(self, seconds: float | None = None) -> None:
        if self.fetched:
            return
        with cache.lock(self.mirror.with_suffix(".shared")):
            if not self._word.exists():
                try:
                    super().fetch(_FETCH_SECONDS)
                    self._word.touch()
                except UserError as error:
                    self._word.write_text(str(error), encoding="utf-8")
        if failure := self._word.read_text(encoding="utf-8"):
            raise UserError(failure)
        self.fetched = True


_source = memoised(SharedSource)


def load(target: Target, run_folder: Path) -> Installed:
    source = _source(target.answers().url, run_folder)
    source.fetch()
    return Installed.at(target, source)


Job = Callable[[Member, Path], Row]


def run_all(label: str, job: Job, members: list[Member], jobs: int | None) -> list[Row]:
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


def _attempt(job: Job, member: Member, run_folder: Path) -> Row:
    try:
        with cache.lock(member.path):
            member.refresh()
            row = job(member, run_folder)
    except Exception as error:  # Whatever is wrong with one repository stops no other.
        row = {"state": "failed", "detail": str(error) or type(error).__name__}
    return {"repository": member.name, **row}
