"""Folds the lines of a run that only say that a test passed, or that work is going on."""

from __future__ import annotations

from ccsetup.engine.hooks.squeeze.lines import each_line
from ccsetup.engine.hooks.squeeze.repeats import without_repeats
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.hooks.squeeze.repeats import Numbered

_PASSED = (
    r"ok\s+\S+\s+(?:\(cached\)|[\d.]+s)(?: \[no tests to run\])?$",  # go
    r"\?\s+\S+\s+\[no test files\]|--- PASS: |=== (?:RUN|PAUSE|CONT|NAME) ",
    r"testing: warning: no tests to run|PASS\b",  # go, jest, nextest
    r"\(pass\) |[\u2713\u2714\u221a] ",  # bun, vitest, mocha, playwright
    r"\S+[._](?:test|spec)\.[jt]sx?:$",  # bun's name of a file, above its tests
    r"ok \d+ |# Subtest: |duration_ms: |type: 'test'|(?<=  )(?:---|\.{3})$",  # TAP
    r"\S+::.+ PASSED\b|(?:\[gw\d+\] \[ *\d+%\] )?PASSED ",  # pytest
    r"(?:\S+ )?\.+ +\[ *\d+%\]$|\.{20,}$",
    r"test.+ \.\.\. ok$",  # cargo, unittest
    r".+ > .+ PASSED$|Passed \S.* \[.+s\]$",  # gradle, dotnet
    r"\d+/\d+ Test +#\d+: .+ Passed |Start +\d+: |\[ +(?:RUN|OK) +\] ",  # ctest, googletest
    r".+\.{3}(?:Passed|\(no files to check\)Skipped)$",  # pre-commit
    r"Test [Cc]ase .+ (?:passed|started)",  # XCTest
    r"\[INFO\] (?:Running |Tests run: \d+, Failures: 0, Errors: 0, .+ in )",  # maven
)
_PROGRESS = (
    r"(?:Compiling|Checking|Downloaded|Fresh) \S+ v\d",  # cargo
    r"(?:\[INFO\] |go: )?(?:Download|download)(?:ing|ed) ",
    r"(?:Collecting|Using cached|Requirement already satisfied:) |\u2501{10}",  # pip
    r"(?:Get|Hit):\d+ |(?:Unpacking|Setting up|Preparing to unpack|Selecting previously) ",  # apt
    r"Fetching \S+ \d|Progress: resolved |npm (?:http|timing) ",  # bundler, pnpm, npm
    r"> Task \S+(?: UP-TO-DATE| NO-SOURCE| FROM-CACHE| SKIPPED)?$",  # gradle
    r"\[INFO\](?: -+| --- .+ ---| )?$|Restored \S+proj ",  # maven, dotnet
    r"\[ *\d+(?:%|/\d+)\] (?:Building|Compiling|Linking|Built target) ",  # cmake, ninja
    r"(?:CC|CXX|AR) +\S+$|make\[\d+\]: (?:Entering|Leaving) directory",
    r"#\d+ (?:DONE |CACHED|sha256:|extracting |transferring |resolve )",  # docker
    r"[0-9a-f]{12}: (?:Pull|Waiting|Verifying|Download|Extracting|Already exists)",
    r"\[\S+\] Finished in [\d.]+m?s$",  # mise
    r"\S+ \d+ms \(unchanged\)$|Generating static pages \(",  # prettier, next
    r"(?:\d\d:\d\d:\d\d +)?[\u251c\u2514]\u2500 /\S* \(\+[\d.]+m?s\)",  # astro
    r"cache (?:hit, \w+ logs|miss, executing|bypass, force executing) ",  # turbo
    r"(?<=[a-z]: )\$ \S",  # the script that a labelled task starts
)
# A monorepo's task runner, or a Docker build, puts its own label before each line.
_LABEL = r"(?:[\w@/.-]+:[\w:-]+: |#\d+ \d+\.\d+ )?"
_NOT_FAILING = r"(?!.*(?: [Ff]ailed|Error:|error:|timed out))"
_ROUTINE = Regex(rf"{_LABEL}\s*(?:{'|'.join(_PASSED)}|(?:{'|'.join(_PROGRESS)}){_NOT_FAILING})")
# A ticked line may also tell where a result is.
_NAMES_A_RESULT = Regex(r"\s*[\u2713\u2714\u221a] (?:[A-Z][a-z]+ed |[Bb]uilt |.*https?://)")
_TICKED = Regex(r" +[\u2713\u2714\u221a] ")
_READ_CHARACTERS = 400
_FEWEST_TO_FOLD = 3
_MOST_UNDECIDED = 8
_ROOM_BEFORE_REPEATS_GO = 3  # In multiples of the room.
_SAMPLE_CHARACTERS = 100_000


def is_routine(line: str) -> bool:
    return bool(_ROUTINE.match(line, 0, _READ_CHARACTERS)) and not _NAMES_A_RESULT.match(line)


def is_mostly_routine(text: str) -> bool:
    sample = text[:_SAMPLE_CHARACTERS]
    return sum(map(len, filter(is_routine, each_line(sample)))) > len(sample) / 2


def folded(text: str, room: int) -> str | None:
    """Every line that is neither routine nor in a repeated block, or None if they do not fit."""
    kept = []
    left = room * _ROOM_BEFORE_REPEATS_GO
    for number, line in _folded_lines(text):
        left -= len(line) + 1
        if left < 0:
            return None
        kept.append((number, line))
    report = "\n".join(without_repeats(kept))
    return report if len(report) < room else None


def _folded_lines(text: str) -> Iterator[Numbered]:
    stretch = _Stretch()
    for number, line in enumerate(each_line(text), 1):
        if stretch.takes(number, line):
            continue
        yield from stretch.shown()
        stretch = _Stretch()
        if not stretch.takes(number, line):
            yield number, line
    yield from stretch.shown()


class _Stretch:
    """Routine lines in a row. The last stays: it names the test that the next lines belong to."""

    def __init__(self) -> None:
        self._first = 0
        self._latest: list[Numbered] = []
        self._undecided: list[Numbered] = []  # Blank lines, and what may be a group's heading.
        self._margin = 0

    def takes(self, number: int, line: str) -> bool:
        if is_routine(line):
            return self._takes_routine(number, line)
        indent = len(line) - len(line.lstrip())
        if not self._latest or len(self._undecided) > _MOST_UNDECIDED:
            return False
        if line.strip():
            if indent <= self._margin:
                return False
            self._margin = indent
        self._undecided.append((number, line))
        return True

    def _takes_routine(self, number: int, line: str) -> bool:
        """Lines that step inwards to a ticked test are the names of its groups."""
        is_under_headings = _TICKED.match(line) and line[: self._margin + 1].isspace()
        if self._margin and not is_under_headings:
            return False
        self._first = self._first or number
        self._latest = [*self._latest[-_FEWEST_TO_FOLD:], *self._undecided, (number, line)]
        self._undecided = []
        self._margin = 0
        return True

    def shown(self) -> list[Numbered]:
        if len(self._latest) <= _FEWEST_TO_FOLD:
            return self._latest + self._undecided
        last = self._latest[-1]
        marker = f"[... lines {self._first}-{last[0] - 1} hidden: passes and progress]"
        return [(self._first, marker), last, *self._undecided]
