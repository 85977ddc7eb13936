"""Keeps the requests to one host within GitHub's published limits, which suit GitLab too."""

import time
from collections import deque
from collections.abc import Callable
from typing import TypeVar

from ccsetup.engine.system.errors import UserError

_Answer = TypeVar("_Answer")
_SECONDS_APART = 1  # This also keeps under the limit of 80 writes a minute.
_MOST_IN_AN_HOUR = 500
_HOUR = 3600
_QUIET_WAIT_SECONDS = 60


class Unavailable(UserError):
    """The host cannot answer now, and may soon."""

    cause = "The host is unavailable"
    waits = (5, 15, 45)


class RateLimited(Unavailable):
    cause = "The host's rate limit was reached"
    waits = (60, 120, 240)


class Pace:
    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell = tell
        self._writes: deque[float] = deque(maxlen=_MOST_IN_AN_HOUR)  # When each one ended.
        self._last_refusal = ""  # Once set, the host is left alone: it bans those who go on.

    def retried(self, requests: Callable[[], _Answer]) -> _Answer:
        attempt = 0
        while not self._last_refusal:
            try:
                return requests()
            except Unavailable as error:
                if attempt < len(error.waits):
                    self._tell(f"{error.cause}. Waiting {error.waits[attempt]} s.")
                    time.sleep(error.waits[attempt])
                    attempt += 1
                else:
                    self._last_refusal = f"{error.cause}. Run this again later. {error}"
        raise UserError(self._last_refusal)

    def write(self, request: Callable[[], _Answer]) -> _Answer:
        if len(self._writes) == _MOST_IN_AN_HOUR and (rest := self._left(0, _HOUR)):
            if rest > _QUIET_WAIT_SECONDS:
                self._tell(f"{_MOST_IN_AN_HOUR} requests in an hour. Waiting {rest / 60:.0f} min.")
            time.sleep(rest)
        if self._writes:
            time.sleep(self._left(-1, _SECONDS_APART))
        try:
            return request()
        finally:
            self._writes.append(time.monotonic())

    def _left(self, write: int, seconds: int) -> float:
        """How long until that write is `seconds` old."""
        return max(0, self._writes[write] + seconds - time.monotonic())
