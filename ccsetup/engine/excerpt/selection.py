"""Chooses lines within a budget. They stay verbatim and in order, and each gap is marked."""

from __future__ import annotations

from bisect import bisect
from heapq import heapify, heappop, heappush

from ccsetup.engine.excerpt.signals import FAILURE
from ccsetup.engine.excerpt.skim import SKIPPED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.excerpt.skim import Skipped

_LONGEST_LINE = 500
_NARROWEST_CUT = 20
_ROOM_FOR_MARKER = 40
_ROOM_FOR_CUT_MARKERS = 70
_ENORMOUS = 4  # A line of this many widths is searched for a failure.

_END_LINES = 3
_HEAD_SHARE = 0.05
_TAIL_SHARE = 0.1
_MOST_CANDIDATES = 1500
_MOST_LINES_FOR_MARKER = 3  # So few may be shorter than their marker.
_SAID_ALREADY = 0.3  # What is left of a line's worth once the same text is kept.
_SHORT_LINE_ALLOWANCE = 20  # Keeps a marker from counting too much against a very short line.


def _cut(line: str, width: int) -> str:
    """A long line's start and end, and the first failure between them."""
    if len(line) <= width:
        return line
    room = max(width - _ROOM_FOR_CUT_MARKERS, _NARROWEST_CUT)
    third = room // 3
    head_end = 2 * third
    tail_start = len(line) - third
    failure = None
    if len(line) > _ENORMOUS * width:
        failure = FAILURE.search(line, head_end, tail_start)
    if not failure:
        return line[:head_end] + _left_out(tail_start - head_end) + line[tail_start:]
    start = max(failure.start() - third // 4, third)
    end = min(start + third, tail_start)
    middle = _left_out(start - third) + line[start:end] + _left_out(tail_start - end)
    return line[:third] + middle + line[tail_start:]


def _left_out(characters: int) -> str:
    return f" [... {characters:,} characters ...] "


def _width(lines: list[str], budget: int) -> int:
    """Long lines share whatever room the short ones leave."""
    short = [len(line) + 1 for line in lines if len(line) <= _LONGEST_LINE]
    long_lines = max(len(lines) - len(short), 1)
    share = (budget - sum(short) - _ROOM_FOR_MARKER) // long_lines - _ROOM_FOR_MARKER
    return max(min(_LONGEST_LINE, budget // 3), share)


class Excerpt:
    """Chooses lines by their worth. A run of equal lines counts as one line."""

    def __init__(self, lines: list[str], budget: int, skipped: list[Skipped]) -> None:
        distinct: list[str] = []
        self._lines_before = [0]  # In the log, for each of `self.lines` and for the end.
        self._skipped: dict[int, Skipped] = {}
        for line in lines:
            if not distinct or line != distinct[-1]:
                distinct.append(line)
                self._lines_before.append(self._lines_before[-1])
            if line == SKIPPED:
                stretch = skipped[len(self._skipped)]
                self._skipped[len(distinct) - 1] = stretch
                self._lines_before[-1] += stretch.lines
            else:
                self._lines_before[-1] += 1
        width = _width(distinct, budget)
        self.lines = [_cut(line, width) for line in distinct]
        self._budget = budget
        self._used = 0
        self._kept: list[int] = []  # Sorted.
        self._failures_before = [0]

    def best(self, worth: list[float], failures: list[bool]) -> str:
        """The two ends, and then the worthiest lines that fit. One of no worth is left out."""
        everything = range(len(self.lines))
        if not self._skipped and sum(map(len, self.lines)) < self._budget:
            whole = "".join(map(self._shown, everything))
            if len(whole) <= self._budget:
                return whole[:-1]
        self._count(failures)
        self._used = len(self._gap(0, len(self.lines)))
        self._keep_end(everything[::-1][:_END_LINES], _TAIL_SHARE)
        self._keep_end(everything[:_END_LINES], _HEAD_SHARE)
        self._keep_worthiest(worth)
        return self._text()

    def _count(self, failures: list[bool]) -> None:
        for at, is_failure in enumerate(failures):
            count = int(is_failure)
            if at in self._skipped:
                count = self._skipped[at].failures
            self._failures_before.append(self._failures_before[-1] + count)

    def _text(self) -> str:
        pieces = []
        done = 0
        for at in self._kept:
            pieces += [self._gap(done, at), self._shown(at)]
            done = at + 1
        pieces.append(self._gap(done, len(self.lines)))
        return "".join(pieces).removesuffix("\n")

    def _keep_end(self, places: range, share: float) -> None:
        limit = self._used + self._budget * share
        for at in places:
            cost = self._cost(at)
            if at == places[0] or self._used + cost <= limit:
                self._keep(at, cost)

    def _keep_worthiest(self, worth: list[float]) -> None:
        """A line is queued at its full worth, and again for less if it needs a new marker."""
        candidates = self._candidates(worth)
        # The heap gives its smallest first: the worthiest line, and the later of two equals.
        queue = [(-worth[at], -at) for at in candidates]
        heapify(queue)
        said: set[str] = set()
        while queue and self._budget - self._used > _SHORT_LINE_ALLOWANCE:
            queued = heappop(queue)
            at = -queued[1]
            if at not in candidates:
                continue
            cost = self._cost(at)
            value = worth[at] * self._discount(at, cost, said)
            if (-value, -at) > queued:
                heappush(queue, (-value, -at))
            elif self._keep(at, cost):
                candidates.remove(at)
                said.add(self.lines[at].strip())
                for near in candidates.intersection(range(at - 2, at + 3)):
                    heappush(queue, (-worth[near], -near))

    def _candidates(self, worth: list[float]) -> set[int]:
        ranked = sorted(range(len(worth)), key=worth.__getitem__)[-_MOST_CANDIDATES:]
        return {at for at in ranked if worth[at] > 0 and self.lines[at].strip()}

    def _discount(self, at: int, cost: int, said: set[str]) -> float:
        line = self.lines[at]
        markers = max(cost - len(line) - 1, 0)
        size = len(line) + _SHORT_LINE_ALLOWANCE
        discount = size / (size + markers)
        if line.strip() in said:
            discount *= _SAID_ALREADY
        return discount

    def _keep(self, at: int, cost: int) -> bool:
        place = bisect(self._kept, at)
        is_kept = place > 0 and self._kept[place - 1] == at
        if is_kept or at in self._skipped or self._used + cost > self._budget:
            return False
        self._used += cost
        self._kept.insert(place, at)
        return True

    def _cost(self, at: int) -> int:
        """The characters that keeping this line adds, with the gaps on its two sides."""
        place = bisect(self._kept, at)
        first = 0
        end = len(self.lines)
        if place > 0:
            first = self._kept[place - 1] + 1
        if place < len(self._kept):
            end = self._kept[place]
        split = self._gap(first, at) + self._shown(at) + self._gap(at + 1, end)
        return len(split) - len(self._gap(first, end))

    def _shown(self, at: int) -> str:
        if at in self._skipped:
            return self._marker(at, at + 1)
        line = f"{self.lines[at]}\n"
        times = self._lines_before[at + 1] - self._lines_before[at]
        if times == 1:
            return line
        folded = f"{line}[the line above, {times} times in all]\n"
        if len(folded) < len(line) * times:
            return folded
        return line * times

    def _gap(self, first: int, end: int) -> str:
        """What stands for these lines: a marker, or the lines themselves if they are shorter."""
        if first >= end:
            return ""
        marker = self._marker(first, end)
        if end - first > _MOST_LINES_FOR_MARKER:
            return marker
        return min("".join(map(self._shown, range(first, end))), marker, key=len)

    def _marker(self, first: int, end: int) -> str:
        low = self._lines_before[first] + 1
        high = self._lines_before[end]
        hidden = f"lines {low}-{high}" if low < high else f"line {low}"
        failures = self._failures_before[end] - self._failures_before[first]
        if failures:
            return f"[... {hidden} hidden, {failures} with failures]\n"
        return f"[... {hidden} hidden]\n"
