"""Shortens a log to a budget. Kept lines stay verbatim and in order, and each gap is marked."""

from __future__ import annotations

from bisect import bisect, insort
from heapq import heapify, heappop, heappush

from runtime.rating import rate
from runtime.signals import FAILURE
from runtime.terminal import shown_lines

_LONGEST_LINE = 500
_HEAD_LINES, _HEAD_SHARE = 3, 0.05
_TAIL_LINES, _TAIL_SHARE = 3, 0.1
_MOST_CANDIDATES = 5000
_SAID_ALREADY = 0.3  # What is left of a line's worth once the same text is kept.


def shorten(text: str, budget: int) -> str:
    lines = shown_lines(text)
    excerpt = Excerpt(lines, budget)
    worth, failures = rate(excerpt.lines)
    return excerpt.best(worth, failures)


def cut(line: str, width: int) -> str:
    """A long line's start and end, and the first failure between them."""
    if len(line) <= width:
        return line
    room = max(width - 70, 20)
    head, tail = room * 2 // 3, room // 3
    failure = FAILURE.search(line, head, len(line) - tail) if len(line) > 4 * width else None
    if not failure:
        return f"{line[:head]} [... {len(line) - head - tail:,} characters ...] {line[-tail:]}"
    start = max(failure.start() - tail // 4, tail)
    middle = line[start : min(start + tail, len(line) - tail)]
    rest = len(line) - tail - start - len(middle)
    return (
        f"{line[:tail]} [... {start - tail:,} characters ...] {middle}"
        f" [... {rest:,} characters ...] {line[-tail:]}"
    )


class Excerpt:
    """Chooses lines by their worth. A run of equal lines counts as one line."""

    def __init__(self, lines: list[str], budget: int) -> None:
        starts = [at for at, line in enumerate(lines) if not at or line != lines[at - 1]]
        long_lines = sum(len(lines[at]) > _LONGEST_LINE for at in starts)
        short_text = sum(len(lines[at]) + 1 for at in starts if len(lines[at]) <= _LONGEST_LINE)
        spare = (budget - short_text - 40) // max(long_lines, 1) - 40
        width = max(min(_LONGEST_LINE, budget // 3), spare)
        self.lines = [cut(lines[at], width) for at in starts]
        self._starts = [*starts, len(lines)]
        self._budget = budget
        self._kept: set[int] = set()
        self._order: list[int] = []  # The kept lines, sorted.
        self._used = 0
        self._failures_before = [0]

    def best(self, worth: list[float], failures: list[bool], tail: bool = True) -> str:
        for failure in failures:
            self._failures_before.append(self._failures_before[-1] + failure)
        self._used = len(self._gap(0, len(self.lines)))
        everything = range(len(self.lines))
        if sum(map(len, self.lines)) < self._budget:
            whole = "".join(map(self._shown, everything))
            if len(whole) <= self._budget:
                return whole[:-1]
        if tail:
            self._keep_end(everything[::-1][:_TAIL_LINES], _TAIL_SHARE)
        self._keep_end(everything[:_HEAD_LINES], _HEAD_SHARE)
        self._keep_worthiest(worth)
        edges = [-1, *self._order]
        pieces = [
            self._gap(before + 1, at) + self._shown(at) for before, at in zip(edges, self._order)
        ]
        return ("".join(pieces) + self._gap(edges[-1] + 1, len(self.lines)))[:-1]

    def _keep_end(self, places: range, share: float) -> None:
        limit = self._used + self._budget * share
        for at in places:
            if at == places[0] or self._used + self._cost(at) <= limit:
                self._keep(at)

    def _keep_worthiest(self, worth: list[float]) -> None:
        """Take lines by worth, discounted by the gap marker that a lone line would add."""

        said: set[str] = set()

        def priority(at: int) -> tuple[float, int]:
            size = len(self.lines[at]) + 20
            value = worth[at] * (_SAID_ALREADY if self.lines[at].strip() in said else 1)
            return -value * size / (size + max(self._cost(at) - size + 19, 0)), -at

        best = sorted(range(len(worth)), key=worth.__getitem__)[-_MOST_CANDIDATES:]
        queue = [priority(at) for at in best if self.lines[at].strip()]
        heapify(queue)
        while queue:
            queued = heappop(queue)
            if (at := -queued[1]) in self._kept:
                continue
            if (now := priority(at)) > queued:
                heappush(queue, now)
            elif self._keep(at):
                said.add(self.lines[at].strip())
                for near in range(max(at - 2, 0), min(at + 3, len(worth))):
                    if near not in self._kept and self.lines[near].strip():
                        heappush(queue, priority(near))

    def _keep(self, at: int) -> bool:
        cost = self._cost(at)
        if at in self._kept or self._used + cost > self._budget:
            return False
        self._used += cost
        self._kept.add(at)
        insort(self._order, at)
        return True

    def _cost(self, at: int) -> int:
        """The characters that keeping this line adds, with the gaps on its two sides."""
        place = bisect(self._order, at)
        first = self._order[place - 1] + 1 if place else 0
        end = self._order[place] if place < len(self._order) else len(self.lines)
        split = self._gap(first, at) + self._shown(at) + self._gap(at + 1, end)
        return len(split) - len(self._gap(first, end))

    def _shown(self, at: int) -> str:
        line, times = self.lines[at], self._starts[at + 1] - self._starts[at]
        folded = f"{line}\n[the line above, {times} times in all]\n"
        return folded if len(folded) < (len(line) + 1) * times else f"{line}\n" * times

    def _gap(self, first: int, end: int) -> str:
        """What stands for these lines: a marker, or the lines themselves if they are shorter."""
        if first >= end:
            return ""
        failures = self._failures_before[end] - self._failures_before[first]
        count = f", {failures} with failures" if failures else ""
        low, high = self._starts[first] + 1, self._starts[end]
        marker = f"[... {f'lines {low}-{high}' if low < high else f'line {low}'} hidden{count}]\n"
        if end - first <= 3:
            return min("".join(map(self._shown, range(first, end))), marker, key=len)
        return marker
