"""Tells what kind of line a line of a log is, by signs that compilers and test runners share."""

from __future__ import annotations

from runtime.fast import Regex

# Lines that name a failed test or state an error.
FAILURE = Regex(
    r"\b(?:FAIL(?:ED|URE)?\b|Failure:|FATAL|[Ff]atal(?: error)?:|panic(?:ked|:)|Traceback|not ok"
    r"|Segmentation fault|Failed assert|undefined reference|ERROR\b"
    r"|error(?:\[\w{1,20}\]| [A-Z]{1,5}\d{1,6})?:)|(?:Error|Exception):|[Aa]ssert\w{0,20} failed"
    r"|[\u2717\u2718\u2716\u2715\u274c] \S"
    r"|^\s{0,40}(?:[\xd7\u25cf] |\d{1,5}\) \S|E {2,40}\S|___+ \S|(?:Error|Failed)\b)"
)
_TROUBLE = Regex(
    r"(?<![\w/.=-])(?:errors?|err!|fail(?:s|ed|ing|ures?)?|exception|fatal|crashed"
    r"|abort(?:ed|ing)?|cannot|can't|(?:could|does|did) ?n[o']t|unable to|not (?:found|defined)"
    r"|no such|denied|refused|timed out|killed|invalid|unexpected|undefined|unknown|unresolved"
    r"|missing|mismatch|conflict|expected|actual|assert|problems?|issues?|offenses?|violations?"
    r"|caused by)(?![\w/-]|\.\w)|\w(?:error|exception)\b|\*\*\* "
)
_NO_TROUBLE = Regex(r"\b(?:0|no) (?:errors?|fail\w+|problems|issues)|(?:errors?|fail\w+)[:=] ?0\b")
_PLACE = Regex(r"\w\.\w{1,8}(?::\d|\(\d{1,6}[,)]|\", line \d)|^\s*\d+:\d+\s|\blines? \d")
_SUCCESS = Regex(
    r"^[\W\d]{0,40}(?:ok|pass(?:ed)?|skip(?:ped)?)\b|[\u2713\u2714\u221a]|\.\. skip"
    r"|\b(?:ok|passed|skipped)\b[\W\d]{0,20}(?:m?s\W?|seconds\W{0,2})?$"
    r"|\bexit(?:ed)?(?: with)?(?: code| status)?:? 0\b"
)
_PROGRESS = Regex(
    r"^[\W\d]{0,40}(?:run|info|debug|download(?:ing|ed)|compiling|installing|fetching|collecting"
    r"|unpacking|setting up|using|building|checking|copying|creating)\b"
    r"|^[a-z0-9+/=]{60,}$|^[.s]{20}|\d%[\])]?$"
)
_WARNING = Regex(r"\bwarn(?:ing)?\b|deprecat")


def kind_of(line: str) -> str:
    """failure, trouble, place, trouble-at-place, warning, routine, or nothing."""
    lower = line.lower()
    if FAILURE.search(line) and not lower.lstrip().startswith(("\u2713", "\u2714", "ok ")):
        return "failure"
    if _SUCCESS.search(lower):
        return "routine"
    if _WARNING.search(lower):
        return "warning"
    trouble, place = _TROUBLE.search(_NO_TROUBLE.sub("", lower)), _PLACE.search(line)
    if trouble and place:
        return "trouble-at-place"
    if _PROGRESS.search(lower):
        return "routine"
    return "trouble" if trouble else "place" if place else ""
