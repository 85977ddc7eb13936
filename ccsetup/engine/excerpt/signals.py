"""Tells what kind of line a line of a log is, by signs that compilers and test runners share.

This runs for every line, so a cheap test stands before each pattern that is slow to search for.
"""

from __future__ import annotations

from ccsetup.engine.system.fast import Regex

_CROSSES = "\u2717\u2718\u2716\u2715\u274c"
_TICKS = "\u2713\u2714\u221a"

# States an error, anywhere in a line.
FAILURE = Regex(
    r"\b(?:(?:FAIL|FAILED|FAILURE)\b|Failure:|FATAL|[Ff]atal(?: error)?:|panic(?:ked|:)"
    r"|Segmentation fault|Failed assert|undefined reference|ERROR\b"
    r"|error(?:\[\w{1,20}\]| [A-Z]{1,5}\d{1,6})?:)|(?:Error|Exception):|[Aa]ssert\w{0,20} failed"
    rf"|Sanitizer:|Traceback|[{_CROSSES}] +\S"
)
_FAILURE_HINT = Regex(
    rf"error|fail|fatal|panic|exception:|segmentation|undefined r|sanitizer:|traceback|[{_CROSSES}]"
)
_FAILURE_START = Regex(
    r"\s{0,40}(?:\xd7 |E {2,40}\S|Error\b|Failed\b|\d+:\d+ +error )"
    r"|[^\s:]{1,200}:\d+:\d+: (?:[A-Z]{1,4}\d{3,4}|[CEFW]: )"  # A linter's finding, with its code.
)
# Opens a report of several paragraphs: a failed test's section, a traceback, a sanitizer's finding.
TITLE = Regex(
    r"\s{0,40}(?:\u25cf |\d{1,5}\) \S|___+ \S|not ok\b|---- \S+ stdout|--- FAIL|(?:FAIL|ERROR): "
    r"|(?:Failure|Error):$|Traceback \(|panic: |WARNING: DATA RACE"
    r"|(?:==\d+== ?)?(?:ERROR|WARNING): \w+Sanitizer)"
)

_PUNCTUATION = ',:;!?()[]{}<>"`*|#'
_AS_SPACES = str.maketrans(_PUNCTUATION, " " * len(_PUNCTUATION))
_TROUBLE_WORDS = {
    *("error", "errors", "err", "fail", "fails", "failed", "failing", "failure", "failures"),
    *("exception", "fatal", "crashed", "abort", "aborted", "aborting", "killed", "timed"),
    *("cannot", "can't", "couldn't", "doesn't", "didn't", "unable", "denied", "refused"),
    *("invalid", "unexpected", "undefined", "unknown", "unresolved", "missing", "mismatch"),
    *("conflict", "expected", "actual", "assert", "caused", "problem", "problems"),
    *("issue", "issues", "offense", "offenses", "violation", "violations"),
}
_TROUBLE_PHRASE = Regex(
    r" not (?:found|defined)|could not|does not|did not|no such|\*\*\* "
    r"|error\b(?<=\werror)|exception\b(?<=\wexception)"
)
_NO_TROUBLE = Regex(r"\b(?:0|no) (?:errors?|fail\w+|problems|issues)|(?:errors?|fail\w+)[:=] ?0\b")

_FILE_AND_LINE = Regex(r"\.(?<=\w\.)\w{1,8}(?::\d|\(\d{1,6}[,)])")
_LINE_NUMBER = Regex(r"line(?<!\wline)s? \d")
_LINE_AND_COLUMN = Regex(r"\s*\d+:\d+\s")

_SUCCESS_HINT = Regex(rf"ok|pass|skip|exit|[{_TICKS}]")
_SUCCESS = Regex(
    rf"^[\W\d]{{0,40}}(?:ok|pass(?:ed)?|skip(?:ped)?)\b|[{_TICKS}]|\.\. skip"
    r"|\b(?:ok|passed|skipped)\b[\W\d]{0,20}(?:m?s\W?|seconds\W{0,2})?$"
    r"|\bexit(?:ed)?(?: with)?(?: code| status)?:? 0\b"
)
_PROGRESS_START = Regex(
    r"[\W\d]{0,40}(?:run|info|debug|download(?:ing|ed)|compiling|installing|fetching|collecting"
    r"|unpacking|setting up|using|building|checking|copying|creating)\b"
    r"|[a-z0-9+/=]{60,}$|[.s]{20}"
)
_PROGRESS_ENDS = ("%", "%]", "%)")
_WARNING = Regex(r"warn(?<!\wwarn)(?:ing)?\b|depreca")

# What a runner puts before every line: a time, an image build's step, or a level before an indent.
_STAMP = Regex(
    r"(?:[^\t]{1,100}\t[^\t]{1,100}\t)?\d{4}-\d\d-\d\dT[\d:.]{8,20}Z |\[\d\d:\d\d:\d\d\] "
    r"|#\d+ \d+\.\d+ |\[info\] (?= )"
)
_PARTICULARS = Regex(r"""'[^']*'|"[^"]*"|`[^`]*`|\u2018[^\u2019]*\u2019|(?<!\S)\S*[\d/_]\S*""")
_GIST_CHARACTERS = 200


def unstamped(line: str) -> str:
    """The line as its program wrote it, so that its start and its indent can be read."""
    stamp = _STAMP.match(line)
    return line[stamp.end() :] if stamp else line


def kind_of(line: str) -> str:
    """failure, trouble, place, trouble-at-place, warning, routine, or nothing."""
    lower = line.lower()
    if is_failure(line):
        return "failure"
    if _SUCCESS_HINT.search(lower) and _SUCCESS.search(lower):
        return "routine"
    if _WARNING.search(lower):
        return "warning"
    return _milder_kind(lower)


def is_failure(line: str) -> bool:
    if TITLE.match(line) or _FAILURE_START.match(line):
        return True
    lower = line.lower()
    if not _FAILURE_HINT.search(lower) or lower.lstrip().startswith((*_TICKS, "ok ")):
        return False
    return bool(FAILURE.search(line))


def gist(line: str) -> str:
    """A message without its names, numbers and paths, by which failures of one kind are alike."""
    return " ".join(_PARTICULARS.sub("", line[:_GIST_CHARACTERS]).split())


def _milder_kind(lower: str) -> str:
    trouble = _has_trouble(lower) and _has_trouble(_NO_TROUBLE.sub("", lower))
    place = names_a_place(lower)
    if trouble and place:
        return "trouble-at-place"
    if _PROGRESS_START.match(lower) or lower.endswith(_PROGRESS_ENDS):
        return "routine"
    if trouble:
        return "trouble"
    return "place" if place else ""


def _has_trouble(lower: str) -> bool:
    words = f"{lower} ".replace(". ", " ").translate(_AS_SPACES).split()
    return not _TROUBLE_WORDS.isdisjoint(words) or bool(_TROUBLE_PHRASE.search(lower))


def names_a_place(line: str) -> bool:
    return bool(
        _FILE_AND_LINE.search(line) or _LINE_NUMBER.search(line) or _LINE_AND_COLUMN.match(line)
    )
