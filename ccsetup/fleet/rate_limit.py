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
_BACK_OFF_SECONDS = (60, 120, 240)


class RateLimited(UserError):
    pass


class Pace:
    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell = tell
        self._writes: deque[float] = deque(maxlen=_MOST_IN_AN_HOUR)  # When each one ended.
        self._last_refusal = ""  # Once set, the host is left alone: it bans those who go on.

    def read(self, request: Callable[[], _Answer]) -> _Answer:
        if self._last_refusal:
            raise UserError(self._last_refusal)
        for seconds in _BACK_OFF_SECONDS:
            try:
                return request()
            except RateLimited:
                self._tell(f"The host's rate limit was reached. Waiting {seconds} s.")
                time.sleep(seconds)
        try:
            return request()
        except RateLimited:
            self._last_refusal = "The host's rate limit still holds. Run this again in an hour."
            raise UserError(self._last_refusal) from None

    def write(self, request: Callable[[], _Answer]) -> _Answer:
        return self.read(lambda: self._in_turn(request))

    def _in_turn(self, request: Callable[[], _Answer]) -> _Answer:
        if len(self._writes) == _MOST_IN_AN_HOUR and (rest := self._left(0, _HOUR)):
            if rest > _BACK_OFF_SECONDS[0]:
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
