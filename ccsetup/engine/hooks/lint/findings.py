"""What a linter found, and which of it is new."""

from __future__ import annotations

import re
import zlib
from difflib import SequenceMatcher

_NUMBER = re.compile(r"\b\d+\b")
_MOST_COMPARED_LINES = 5000  # Past this, difflib can take many seconds.


class Finding:
    def __init__(
        self, line: int, rule: str, message: str, can_wait: bool = False, is_fatal: bool = False
    ) -> None:
        self.line = line  # From 1, or 0 where the linter names none.
        self.rule = rule
        self.message = message
        self.can_wait = can_wait  # The next edit usually cures it.
        self.is_fatal = is_fatal  # The linter looked no further, as after a syntax error.
        # What stays the same when lines move. Messages hold line numbers, lengths and counts.
        self.kind = _checksum(f"{rule} {_NUMBER.sub('0', message)}")


class Report:
    """A linter's findings in one text."""

    def __init__(self, findings: list[Finding], text: str, is_partial: bool = False) -> None:
        self.findings = findings
        self.lines = text.removeprefix("\ufeff").replace("\r\n", "\n").split("\n")
        self.is_partial = is_partial or any(finding.is_fatal for finding in findings)

    def mark(self, finding: Finding) -> str:
        """Tells a finding from others of its kind, by the text of its line without spaces."""
        source = "".join(self._source_of(finding))
        return _checksum("".join(source.split()))

    def on_lines_of(self, text: str) -> Report:
        """With only the findings whose line `text` has too."""
        known = set(Report([], text).lines)
        kept = [each for each in self.findings if known.issuperset(self._source_of(each))]
        return Report(kept, "\n".join(self.lines))

    def _source_of(self, finding: Finding) -> list[str]:
        """Its line, if it names one."""
        return self.lines[finding.line - 1 : finding.line]

    def marks_by_kind(self, findings: list[Finding]) -> dict[str, list[str]]:
        marks: dict[str, list[str]] = {}
        for finding in findings:
            marks.setdefault(finding.kind, []).append(self.mark(finding))
        return marks


def brought_in(before: Report, after: Report) -> list[Finding]:
    changed = _changed_lines(before.lines, after.lines)
    # Of several alike, those on untouched lines are taken for the old ones.
    untouched_first = sorted(after.findings, key=lambda finding: finding.line in changed)
    new = beyond(before.marks_by_kind(before.findings), untouched_first, after)
    if before.is_partial:  # What an untouched line shows now may have been there all along.
        return [each for each in new if each.line in changed or each.is_fatal]
    return new


def beyond(old: dict[str, list[str]], findings: list[Finding], report: Report) -> list[Finding]:
    """Each old mark excuses one finding of its kind: on a line with the same text, if one is."""
    unused = {kind: list(marks) for kind, marks in old.items()}
    on_other_text = []
    for finding in findings:
        marks = unused.get(finding.kind, [])
        if report.mark(finding) in marks:
            marks.remove(report.mark(finding))
        else:
            on_other_text.append(finding)
    new = []
    for finding in on_other_text:
        if unused.get(finding.kind):
            unused[finding.kind].pop()
        else:
            new.append(finding)
    return sorted(new, key=lambda finding: finding.line)


def _changed_lines(old: list[str], new: list[str]) -> set[int]:
    """Their numbers in `new`."""
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    old_part = old[start : len(old) - end]
    new_part = new[start : len(new) - end]
    if len(old_part) + len(new_part) > _MOST_COMPARED_LINES:
        known = set(old_part)
        return {number for number, line in enumerate(new_part, start + 1) if line not in known}
    changed = set(range(len(new_part)))
    for _, first, size in SequenceMatcher(None, old_part, new_part).get_matching_blocks():
        changed -= set(range(first, first + size))
    return {start + index + 1 for index in changed}


def _shared_start(old: list[str], new: list[str]) -> int:
    for count, (old_line, new_line) in enumerate(zip(old, new)):
        if old_line != new_line:
            return count
    return min(len(old), len(new))


def _checksum(text: str) -> str:
    """Short, so that what is stored holds nothing of the user's code."""
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"
