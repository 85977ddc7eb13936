"""Runs one job on each repository, in processes that never outlive the command."""

import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import cache as memoised
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Protocol, TypeVar

from ccsetup.base import cache
from ccsetup.fleet.members import Member
from ccsetup.fleet.sources import Sources
from ccsetup.ui import show

_Row = TypeVar("_Row", covariant=True)
_LAST_ROW_SECONDS = 0.2  # A row that is cut off on its way would leave the pool waiting.

# Each worker has its own.
_at_work = threading.Lock()
_in_job = threading.Event()  # The lock cannot tell: the thread that ends an idle worker takes it.
_stopping = threading.Event()
_sources_of_run = memoised(Sources)


class Job(Protocol[_Row]):
    def run(self, member: Member, sources: Sources) -> _Row: ...

    def failed(self, member: Member, detail: str) -> _Row: ...


def run_all(
    label: str,
    job: Job[_Row],
    members: list[Member],
    jobs: int | None,
    finish: Callable[[Member, _Row], _Row] | None = None,
) -> list[_Row]:
    """`finish` gets each row in this process, one at a time, while the workers go on."""
    rows = {}
    workers = min(jobs or os.cpu_count() or 1, len(members))
    # Nothing is sent through this. It closes when the command ends, even by SIGKILL.
    lifeline, held_end = Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(lifeline, held_end))
    with lifeline, held_end, tempfile.TemporaryDirectory() as run_folder, pool:
        try:
            futures = {pool.submit(_attempt, job, each, Path(run_folder)): each for each in members}
            with show.progress(label, len(members)) as advance:
                for future in as_completed(futures):
                    member, row = futures[future], future.result()
                    rows[member] = finish(member, row) if finish else row
                    advance(1)
        except BaseException:
            held_end.close()
            raise
    return [rows[member] for member in members]


def _start_worker(lifeline: Connection, held_end: Connection) -> None:
    held_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _interrupt_job)
    if sys.platform != "win32":
        os.setsid()  # A kill of the command's whole group leaves the worker to clear up.
    threading.Thread(target=_end_with_command, args=(lifeline,), daemon=True).start()


def _end_with_command(lifeline: Connection) -> None:
    lifeline.poll(timeout=None)
    os.kill(os.getpid(), signal.SIGTERM)
    _at_work.acquire()
    time.sleep(_LAST_ROW_SECONDS)
    os._exit(1)


def _interrupt_job(*_: object) -> None:
    """This ends the git that is running and undoes a half-written plan, so it happens once."""
    if _stopping.is_set():
        return
    _stopping.set()
    if _in_job.is_set():
        raise KeyboardInterrupt


def _attempt(job: Job[_Row], member: Member, run_folder: Path) -> _Row:
    with _at_work:
        try:
            _in_job.set()
            if _stopping.is_set():
                raise KeyboardInterrupt
            with cache.lock(member.path):
                member.refresh()
                return job.run(member, _sources_of_run(run_folder))
        except Exception as error:  # Whatever is wrong with one repository stops no other.
            return job.failed(member, str(error) or type(error).__name__)
        finally:
            _in_job.clear()
