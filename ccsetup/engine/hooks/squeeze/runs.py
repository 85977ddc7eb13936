"""Shortens the output of tests, builds and installs."""

from __future__ import annotations

from ccsetup.engine.hooks.squeeze import progress
from ccsetup.engine.hooks.squeeze.intent import Intent
from ccsetup.engine.hooks.squeeze.lines import Selection, each_line
from ccsetup.engine.system.fast import Regex
from ccsetup.engine.system.terminal import without_colour

# Up to this size, only routine lines go, unless a whole suite has passed.
_SHORT_REPORT = 2500
_START_CHARACTERS = 100
_END_CHARACTERS = 600
_VERDICT_CHARACTERS = 1500
_WARNING_LINES = 6
_MOST_ALIKE = 3
_MOST_NOTABLE = 500
_MOST_RESULTS = 12
_READ_CHARACTERS = 400

# In lower case. A pipe hides the exit status, so any word of trouble counts.
_TROUBLE_WORDS = (
    *("error", "fail", "fatal", "panic", "exception", "traceback", "not ok", "err!", "abort"),
    *("segmentation", "killed", "timed out", "undefined", "cannot", "not found", "denied"),
    *("sanitizer", "data race", "*** ", "\u2717", "\u2718", "\u2716", "\u2715", "\xd7", "\u274c"),
)
_NO_TROUBLE = Regex(
    r"\b(?:0|no) (?:errors?|fail\w*|tests failed)|(?:errors?|fail\w*)[:=]? +0\b"
    r"|[\w/.=-]+(?:error|fail|exception)[\w/-]*(?![\w:])|(?:error|fail|exception)s?[_/-]|xfail"
)
_PASSED = Regex(r"\b[1-9]\d* pass(?:ed|ing)?\b|BUILD SUCCESS|Passed!|\b0 failures\b|^OK\b")
# What runners and compilers say. After a word, as in "job 3 failed", a number is no count.
_FAILED = Regex(
    r"(?<![a-z] )\b[1-9]\d* (?:fail(?:ed|ing|ures?)?|errors?)(?:$|[,;.|]| [|(]| in )"
    r"|FAIL|Failed!|\(fail\)|not ok|Found [1-9]\d* error|error [A-Z]+\d|:\d+:? error\b"
    r"|exited with code [1-9]|Unhandled|Sanitizer"
)
_WARNING_WORDS = ("warn", "depreca", "vulnerab", "skipped", "flaky")
# What Claude may go on to use: an address, a hash, a file that was made, a total.
_RESULT = Regex(
    r"https?://|\b[0-9a-f]{7,64}\b|\b(?:wrote|written|saved|created|generated|installed|built"
    r"|tagged|naming to|published|added|passed|total|coverage|test result|tests run)\b| -> "
)
_DIGITS = Regex(r"\d+")


def shortened(text: str, room: int, failed: bool, intent: Intent) -> str:
    report = progress.folded(text, room)
    if report is not None and intent.looks_closely:
        return report
    summary = None
    if not failed:
        is_short = report is not None and len(report) <= _SHORT_REPORT
        summary = _summary_if_passed(text, room, intent, is_short)
    if choices := [each for each in (report, summary) if each]:
        return min(choices, key=len)
    from ccsetup.engine.excerpt.shorten import shorten

    return shorten(text, room)


def _summary_if_passed(text: str, room: int, intent: Intent, is_short: bool) -> str | None:
    if intent.looks_closely:
        return None if shows_trouble(text) else _summary(text, room, ending=room)
    if is_short and intent.chooses_tests:
        return None
    verdict = _passing_verdict(text)
    if verdict and not intent.may_go_on_after_a_failure:
        return _summary(text, min(room, _SHORT_REPORT), len(verdict))
    if is_short or intent.lints or shows_trouble(text):
        return None
    return _summary(text, room, _END_CHARACTERS)


def _passing_verdict(text: str) -> str | None:
    """The end of `text`, from the line in which a test runner says that all passed.

    That outranks the errors that tests of error handling log on their way.
    """
    ending = text[-_VERDICT_CHARACTERS:].split("\n")
    for at, line in enumerate(ending):
        if _PASSED.search(without_colour(line)):
            verdict = "\n".join(ending[at:])
            has_failed = shows_trouble(verdict) or any(map(_FAILED.search, each_line(text)))
            return None if has_failed else verdict
    return None


def shows_trouble(text: str) -> bool:
    # As bytes: one emoji makes a text, and each copy of it, four times as large.
    lower_bytes = text.encode(errors="replace").lower()
    words = [word for word in _TROUBLE_WORDS if word.encode() in lower_bytes]
    if not words:
        return False
    for line in each_line(text):
        lower = line[:_READ_CHARACTERS].lower()
        if not _has_any(lower, words) or progress.is_routine(line):
            continue
        if _has_any(_NO_TROUBLE.sub("", lower), words):
            return True
    return False


def _has_any(text: str, words: list[str] | tuple[str, ...]) -> bool:
    return any(map(text.__contains__, words))


def _summary(text: str, room: int, ending: int) -> str:
    """A passing run's two ends, its warnings and its results."""
    selection = Selection(text, room)
    selection.add_end(min(ending, room // 2))
    selection.add_start(_START_CHARACTERS)
    notable = _Notable()
    for number, line in enumerate(each_line(text)):
        notable.read(number, line)
    for number, line in notable.results[-_MOST_RESULTS:] + notable.warnings + notable.details:
        selection.add(number, line)
    return selection.shown()


class _Notable:
    """Collects warnings, the lines around them, and results: only a few of each that are alike."""

    def __init__(self) -> None:
        self.warnings: list[tuple[int, str]] = []
        self.details: list[tuple[int, str]] = []
        self.results: list[tuple[int, str]] = []
        self._seen: dict[str, int] = {}
        self._details_left = 0
        self._heading: tuple[int, str] | None = None

    def read(self, number: int, line: str) -> None:
        if not line.strip() or progress.is_routine(line):
            self._details_left = 0
            return
        lower = line[:_READ_CHARACTERS].lower()
        is_indented = line[0].isspace()
        if _has_any(lower, _WARNING_WORDS):
            self._read_warning(number, line, is_indented)
        elif self._details_left and is_indented:
            self._details_left -= 1
            self.details.append((number, line))
        else:
            self._details_left = 0
            if _RESULT.search(lower) and self._is_new(line, self.results):
                self.results.append((number, line))
        if not is_indented:
            self._heading = (number, line)

    def _read_warning(self, number: int, line: str, is_indented: bool) -> None:
        if not self._is_new(line, self.warnings):
            self._details_left = 0
            return
        if is_indented and self._heading:  # Linters name the file once, above its warnings.
            self.warnings.append(self._heading)
        self.warnings.append((number, line))
        self._details_left = _WARNING_LINES

    def _is_new(self, line: str, found: list[tuple[int, str]]) -> bool:
        if len(found) >= _MOST_NOTABLE:
            return False
        shape = _DIGITS.sub("0", line[:_READ_CHARACTERS])
        self._seen[shape] = self._seen.get(shape, 0) + 1
        return self._seen[shape] <= _MOST_ALIKE
