"""Finds the names that squeeze took from an output, and that Claude went on to write.

A name counts if the output was the first to show it, and Claude wrote it in its next three
messages, before a prompt came or another output showed it. What Claude read and did not quote is
missed, so the count is a floor.
"""

import re
from dataclasses import dataclass, field

from ccsetup.replay.calls import Call
from ccsetup.report.seen import Seen

_FOLLOWING_MESSAGES = 3
_IDENTIFIER_OR_PATH = r"[A-Za-z_][\w./-]{5,}\w"
_LONG_NUMBER = r"\b\d{6,}\b"
_HASH = r"\b[0-9a-f]{7,40}\b"
_CANDIDATE = re.compile(f"{_IDENTIFIER_OR_PATH}|{_LONG_NUMBER}|{_HASH}")
_UNLIKE_PROSE = re.compile(r"[\d_./]|[a-z][A-Z]")


def names_in(text: str) -> set[str]:
    each_word_once = " ".join(set(text.split()))  # A log repeats most of its words.
    return set(filter(_UNLIKE_PROSE.search, set(_CANDIDATE.findall(each_word_once))))


@dataclass
class Cut:
    """A shortened output, while Claude's next messages are watched."""

    call: Call
    received: str
    passed_on: str
    unshown: set[str] = field(default_factory=set)  # Names that only this output has had so far.
    used: set[str] = field(default_factory=set)
    messages: set[str] = field(default_factory=set)

    @property
    def hidden(self) -> list[str]:
        not_masked = (name for name in self.used if name in self.received)
        return sorted(name for name in not_masked if name not in self.passed_on)


class Names:
    """Follows one context: the main conversation's, or a subagent's."""

    def __init__(self) -> None:
        self._known = Seen()
        self._watched: list[Cut] = []

    def note_output(self, text: str, cut: Cut | None) -> None:
        """`cut` is what squeeze made of this output, if it shortened it."""
        names = names_in(text)
        for earlier in self._watched:
            earlier.unshown -= names
        if cut:
            cut.unshown = {name for name in names if name not in self._known}
            self._watched.append(cut)
        self._known.update(cut.unshown if cut else names)

    def note_writing(self, message: str, text: str) -> list[Cut]:
        """Returns the cuts that this message is too late for."""
        names = self._learn(text)
        ended, watched = [], []
        for cut in self._watched:
            if message != cut.call.message:
                cut.messages.add(message)
            if len(cut.messages) > _FOLLOWING_MESSAGES:
                ended.append(cut)
                continue
            watched.append(cut)
            if message != cut.call.message:
                cut.used |= names & cut.unshown
        self._watched = watched
        return ended

    def note_prompt(self, text: str) -> list[Cut]:
        """Returns all the cuts: what Claude writes next answers the prompt."""
        self._learn(text)
        ended, self._watched = self._watched, []
        return ended

    def close(self) -> list[Cut]:
        self._known.close()
        return self._watched

    def _learn(self, text: str) -> set[str]:
        names = names_in(text)
        self._known.update(names)
        return names
