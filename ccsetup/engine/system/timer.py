"""Stands in for the alarm signal where there is none."""

from __future__ import annotations

import _thread

_pending: list[_thread.LockType] = []


def interrupt_after(seconds: float) -> None:
    """Interrupt the main thread as Ctrl-C does, or never for 0. It replaces an earlier request."""
    while _pending:
        _pending.pop().release()
    if seconds:
        cancelled = _thread.allocate_lock()
        cancelled.acquire()
        _pending.append(cancelled)
        _thread.start_new_thread(_wait, (cancelled, seconds))


def _wait(cancelled: _thread.LockType, seconds: float) -> None:
    if not cancelled.acquire(timeout=seconds):
        _thread.interrupt_main()
