"""Folds the lines of a run that only say that a test passed, or that work is going on."""

from __future__ import annotations

from runtime.fast import Regex
from squeezing.lines import each_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_PASSED = (
    r"ok\s+\S+\s+(?:\(cached\)|[\d.]+s)(?: \[no tests to run\])?$",  # go
    r"\?\s+\S+\s+\[no test files\]|--- PASS: |=== (?:RUN|PAUSE|CONT|NAME) ",
    r"testing: warning: no tests to run|PASS\b",  # go, jest, nextest
    r"\(pass\) |[\u2713\u2714\u221a] ",  # bun, vitest, mocha, playwright
    r"ok \d+ |# Subtest: |duration_ms: |type: 'test'|(?<=  )(?:---|\.{3})$",  # TAP
    r"\S+::.+ PASSED\b|(?:\[gw\d+\] \[ *\d+%\] )?PASSED ",  # pytest
    r"(?:\S+ )?\.+ +\[ *\d+%\]$|\.{20,}$",
    r"test.+ \.\.\. ok$",  # cargo, unittest
    r".+ > .+ PASSED$|Passed \S.* \[.+s\]$",  # gradle, dotnet
    r"\d+/\d+ Test +#\d+: .+ Passed |Start +\d+: |\[ +(?:RUN|OK) +\] ",  # ctest, googletest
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
)
# A monorepo's task runner, or a Docker build, puts its own label before each line.
_LABEL = r"(?:[\w@/.-]+:[\w:-]+: |#\d+ \d+\.\d+ )?"
_NOT_FAILING = r"(?!.*(?: [Ff]ailed|Error:|error:|timed out))"
_ROUTINE = Regex(rf"{_LABEL}\s*(?:{'|'.join(_PASSED)}|(?:{'|'.join(_PROGRESS)}){_NOT_FAILING})")
# A ticked line may also tell where a result is.
_NAMES_A_RESULT = Regex(r"\s*[\u2713\u2714\u221a] (?:[A-Z][a-z]+ed |[Bb]uilt |.*https?://)")
_READ_CHARACTERS = 400
_FEWEST_TO_FOLD = 3
_SAMPLE_CHARACTERS = 100_000


def is_routine(line: str) -> bool:
    return bool(_ROUTINE.match(line, 0, _READ_CHARACTERS)) and not _NAMES_A_RESULT.match(line)


def is_mostly_routine(text: str) -> bool:
    sample = text[:_SAMPLE_CHARACTERS]
    return sum(map(len, filter(is_routine, each_line(sample)))) > len(sample) / 2


def folded(text: str, room: int) -> str | None:
    """Every line that is not routine, or None if they do not fit."""
    kept = []
    for line in _folded_lines(text):
        room -= len(line) + 1
        if room < 0:
            return None
        kept.append(line)
    return "\n".join(kept)


def _folded_lines(text: str) -> Iterator[str]:
    stretch = _Stretch()
    for number, line in enumerate(each_line(text), 1):
        if is_routine(line):
            stretch.add(number, line)
        elif line.strip() or not stretch.count:
            yield from stretch.shown()
            yield line
            stretch = _Stretch()
    yield from stretch.shown()


class _Stretch:
    """Routine lines in a row. The last stays: it names the test that the next lines belong to."""

    def __init__(self) -> None:
        self.count = 0
        self._first = 0
        self._last = 0
        self._latest: list[str] = []

    def add(self, number: int, line: str) -> None:
        self.count += 1
        self._first = self._first or number
        self._last = number
        self._latest = [*self._latest[-_FEWEST_TO_FOLD:], line]

    def shown(self) -> list[str]:
        if self.count <= _FEWEST_TO_FOLD:
            return self._latest
        marker = f"[... lines {self._first}-{self._last - 1} hidden: passes and progress]"
        return [marker, self._latest[-1]]
