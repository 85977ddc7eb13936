"""Counts how often each policy rule would have acted. It only matches, and runs no command."""

from pathlib import PurePath
from typing import Any

from ccsetup.engine.config.rule_format import EDITING_TOOLS
from ccsetup.engine.rules.examples import past_facts
from ccsetup.engine.rules.matching import matches
from ccsetup.replay.calls import Call
from ccsetup.replay.findings import Fired, Policy, RuleCount
from ccsetup.replay.settings import Masker
from ccsetup.report.seen import Seen

_MOST_EXAMPLES = 20


class RuleTally:
    """A resumed session repeats messages, and each event still counts once."""

    def __init__(self, rules: list[dict[str, Any]], masker: Masker) -> None:
        self._rules = list(rules)
        self._counts = {id(rule): RuleCount(rule["id"], rule["action"]) for rule in rules}
        self._masker = masker
        self._seen = Seen()
        self.found = Policy(rules=list(self._counts.values()))
        self.begin("")

    def begin(self, transcript: str) -> None:
        self._transcript = self._masker.line(transcript)
        self._root = self._cwd = self._branch = ""
        self._turn = ""  # The id of its prompt, while it lasts.
        self._changed: list[str] = []
        self._ran: list[str] = []

    def follow(self, record: dict[str, Any], record_id: str) -> None:
        self._branch = str(record.get("gitBranch") or self._branch)
        self._cwd = str(record.get("cwd") or self._cwd)
        if self._cwd and not self._root:
            self._root = self._cwd
            self._send({"hook_event_name": "SessionStart"}, record_id, "a session's start")

    def prompt(self, text: str, record_id: str) -> None:
        self.end_turn()
        self._turn = record_id
        self._send({"hook_event_name": "UserPromptSubmit", "prompt": text}, record_id, text)

    def before(self, call: Call) -> None:
        self._send(call.before(), call.id, call.subject)

    def after(self, call: Call, text: str, failed: bool) -> None:
        if call.is_shell:
            self._ran.append(call.subject)
        elif failed:
            return
        path = PurePath(str(call.input.get("file_path", "")))
        if call.tool in EDITING_TOOLS and self._root and path.is_relative_to(self._root):
            self._changed.append(path.relative_to(self._root).as_posix())
        self._send(call.after(text, failed), call.id, call.subject)

    def end_turn(self) -> None:
        """A transcript shows only the files that the editing tools changed."""
        if self._turn:
            done = {"changed": self._changed, "ran": self._ran}
            subject = f"a turn that changed {', '.join(dict.fromkeys(self._changed)) or 'nothing'}"
            self._send({"hook_event_name": "Stop", **done}, self._turn, subject)
        self._turn, self._changed, self._ran = "", [], []

    def _send(self, payload: dict[str, Any], identity: str, subject: str) -> None:
        if not self._rules or not self._seen.is_new(payload["hook_event_name"], identity):
            return
        facts = past_facts({**payload, "branch": self._branch}, self._root or "/")
        acting, too_slow = matches(self._rules, facts)
        for rule in too_slow:
            self._counts[id(rule)].too_slow = True
            self._rules.remove(rule)
        for count in (self._counts[id(match.rule)] for match in acting):
            count.fired += 1
            self.found.fired += 1
            if len(count.examples) < _MOST_EXAMPLES:
                count.examples.append(Fired(self._transcript, count.id, self._masker.line(subject)))
