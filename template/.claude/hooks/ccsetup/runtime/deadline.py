"""The time that a handler has. At Claude Code's timeout the whole reply is lost."""

from __future__ import annotations

import time

_MOST_RESERVED_SECONDS = 2.0  # For starting Python, and for writing the log and the reply.
_MOST_RESERVED_SHARE = 0.3
_HOOKS_SHARE = 0.8  # Of the time that is left, so that the hooks after it still get some.


class OutOfTime(BaseException):
    """Not an Exception, so that a hook's own `except Exception` cannot swallow it."""

    def __init__(self) -> None:
        super().__init__("it took too long")


def out_of_time(*_: object) -> None:
    raise OutOfTime


class Deadline:
    def __init__(self, timeout: float) -> None:
        reserved = min(_MOST_RESERVED_SECONDS, timeout * _MOST_RESERVED_SHARE)
        self._end = time.monotonic() + timeout - reserved

    def seconds_for_a_hook(self) -> float:
        left = self._end - time.monotonic()
        if left <= 0:
            raise OutOfTime
        return left * _HOOKS_SHARE
