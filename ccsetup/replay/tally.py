"""Adds up the hooks' answers. All text that it keeps is masked."""

import re
from collections import Counter
from dataclasses import replace
from typing import TypeVar

from ccsetup.engine.api import transcript
from ccsetup.replay.calls import Call
from ccsetup.replay.findings import (
    DEPENDS,
    Compaction,
    Findings,
    Hidden,
    Masked,
    Shortened,
    Stopped,
)
from ccsetup.replay.names import Cut
from ccsetup.replay.sandbox import Answer
from ccsetup.replay.settings import Masker
from ccsetup.report.command_names import command_name
from ccsetup.report.seen import Seen
from ccsetup.report.summary import share
from ccsetup.report.transcripts import Json, size_of

_MOST_EXAMPLES = 100
_MOST_NAMES = 10
_DEPENDS_REASON = "Whether it loses work depends on the repository's state."
_PLACEHOLDER_KIND = re.compile(r"\[REDACTED:([a-z0-9-]+)\]")
_Example = TypeVar("_Example")


class Tally:
    """A resumed session repeats messages. They are all played, and each finding counts once."""

    def __init__(self, masker: Masker, has_undo: bool) -> None:
        self._found = Findings(has_undo=has_undo)
        self._masker = masker
        self._seen = Seen()
        self._kinds: Counter[str] = Counter()
        self._compactions: dict[object, Compaction] = {}
        self._transcript = ""

    def begin(self, path: str) -> None:
        self._transcript = self._masker.line(path)

    def add_characters(self, record: Json) -> None:
        for at, block in enumerate(transcript.blocks_of(record)):
            if self._seen.is_new_block(record, at, block):
                self._found.characters += size_of(block)

    def add_failure(self, answer: Answer) -> None:
        """Only the error's type: its text may quote a secret."""
        self._found.failures[answer.hook, type(answer.error).__name__] += 1

    def add_verdict(self, call: Call, answer: Answer) -> None:
        if not self._seen.is_new("verdict", call.identity):
            return
        guard = self._found.guard
        guard.commands += 1
        reasons = {result.kind: result.value for result in answer.results}
        action = "deny" if "deny" in reasons else "ask"
        if action not in reasons:
            if answer.log_fields.get("looked"):
                self._add_look(call)
            return
        guard.stopped += 1
        if action == "ask":
            guard.asked += 1
        reason = self._masker.line(reasons[action])
        _keep(guard.examples, Stopped(self._transcript, self._command(call), action, reason))

    def _add_look(self, call: Call) -> None:
        guard = self._found.guard
        guard.depends_on_state += 1
        if not self._found.has_undo:
            guard.stopped += 1
        example = Stopped(self._transcript, self._command(call), DEPENDS, _DEPENDS_REASON)
        _keep(guard.examples, example)

    def add_masks(self, call: Call, answer: Answer) -> None:
        masked = answer.log_fields.get("masked", 0)
        if not masked or not self._seen.is_new("masks", call.identity):
            return
        redact = self._found.redact
        redact.masked += masked
        redact.outputs += 1
        kinds = _placeholders(answer.passed_on) - _placeholders(answer.received)
        self._kinds += kinds
        _keep(redact.examples, Masked(self._transcript, self._source(call), sorted(kinds)))

    def add_shell_output(self, call: Call, characters: int, saved: int) -> None:
        if not self._seen.is_new("output", call.identity):
            return
        squeeze = self._found.squeeze
        squeeze.outputs += 1
        squeeze.bash_characters += characters
        if not saved:
            return
        squeeze.saved += saved
        squeeze.shortened += 1
        squeeze.examples.append(Shortened(self._transcript, self._command(call), characters, saved))
        squeeze.examples.sort(key=lambda example: example.saved, reverse=True)
        del squeeze.examples[_MOST_EXAMPLES:]

    def add_cuts(self, cuts: list[Cut]) -> None:
        squeeze = self._found.squeeze
        for cut in cuts:
            if not cut.hidden or not self._seen.is_new("hidden", cut.call.identity):
                continue
            squeeze.hidden += 1
            # Some secrets are known only by what stands around them.
            masked = self._masker.whole(cut.received)
            names = [self._masker.line(name) for name in cut.hidden if name in masked]
            example = Hidden(self._transcript, self._command(cut.call), names[:_MOST_NAMES])
            _keep(squeeze.hidden_examples, example)

    def add_reminder(self, after: object) -> None:
        if self._seen.is_new("reminder", after):
            self._found.context_watch.reminders += 1

    def add_compaction(self, identity: object, record: Json, warned: bool) -> None:
        given = record.get("compactMetadata")
        details = given if isinstance(given, dict) else {}
        if details.get("trigger") == "manual":
            if self._seen.is_new("manual", identity):
                self._found.context_watch.manual_compactions += 1
            return
        tokens = details.get("preTokens")
        time = self._masker.line(str(record.get("timestamp", "")))
        new = Compaction(self._transcript, time, tokens if isinstance(tokens, int) else 0, warned)
        first = self._compactions.setdefault(identity, new)
        if warned:  # A resumed session may repeat a compaction without what led up to it.
            self._compactions[identity] = replace(first, warned=True)

    def findings(self) -> Findings:
        found = self._found
        squeeze, watch = found.squeeze, found.context_watch
        squeeze.share_of_bash = share(squeeze.saved, squeeze.bash_characters)
        squeeze.share_of_context = share(squeeze.saved, found.characters)
        found.redact.by_kind = dict(self._kinds.most_common())
        compactions = sorted(self._compactions.values(), key=lambda each: each.warned)
        watch.compactions = len(compactions)
        watch.warned = sum(each.warned for each in compactions)
        watch.examples = compactions[:_MOST_EXAMPLES]
        return found

    def _command(self, call: Call) -> str:
        return self._masker.line(call.subject)

    def _source(self, call: Call) -> str:
        """Never the whole input, which may spell out the value that the output gave away."""
        if call.is_shell:
            return self._masker.line(command_name(self._masker.whole(call.subject)))
        path = call.input.get("file_path", "")
        return self._masker.line(f"{call.tool} {path}")


def _keep(examples: list[_Example], example: _Example) -> None:
    if len(examples) < _MOST_EXAMPLES:
        examples.append(example)


def _placeholders(text: str) -> Counter[str]:
    return Counter(_PLACEHOLDER_KIND.findall(text))
