"""Turns a transcript's records back into the events that the hooks would have been sent."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from ccsetup.engine.api import transcript
from ccsetup.engine.config.catalog import Catalog
from ccsetup.replay import settings
from ccsetup.replay.calls import Call
from ccsetup.replay.findings import Findings, Policy
from ccsetup.replay.names import Cut, Names
from ccsetup.replay.rules import RuleTally
from ccsetup.replay.sandbox import Answer, Stage, temporary_stage
from ccsetup.replay.settings import Masker, Values
from ccsetup.replay.tally import Tally
from ccsetup.repo.target import Target
from ccsetup.report.transcripts import Json, Reader, input_of

_MOST_PENDING = 1000
_PREVIEW_START = "<persisted-output>"  # Claude Code kept the whole of such an output elsewhere.
# Claude Code writes these in the person's name, and sends no UserPromptSubmit for them.
_NOT_PROMPTS = ("<command-name>", "<local-command-", "<bash-", "[Request interrupted")


def replay(
    paths: list[Path],
    catalog: Catalog,
    values: Values,
    masker: Masker,
    advance: Callable[[int], None],
    has_undo: bool = False,
) -> Findings:
    tally = Tally(masker, has_undo)
    rules = RuleTally(
        values["policy"]["rules"] if values.get("policy", {}).get("enabled") else [], masker
    )
    reader = Reader(advance)
    for path in paths:
        tally.begin(str(path))
        rules.begin(str(path))
        with temporary_stage(catalog, values) as stage:
            player = _Player(stage, tally, rules)
            for number, record in enumerate(reader.records(path)):
                player.play(record, str(record.get("uuid") or f"{path}:{number}"))
            player.finish()
    findings = tally.findings()
    findings.policy = rules.found
    findings.unreadable_lines = reader.unreadable_lines
    return findings


def replay_rules(paths: list[Path], rules: list[Json], target: Target) -> Policy:
    """These rules alone, with every other hook off."""
    options = settings.options_for(target)
    tuning = settings.tuning_of(target, options)
    values = {hook: {**section, "enabled": False} for hook, section in tuning.values.items()}
    values["policy"] = {"enabled": True, "rules": rules}
    masker = Masker(tuning.values["redact"]["patterns"])
    return replay(paths, options.catalog, values, masker, lambda _: None).policy


class _Player:
    """Plays one transcript."""

    def __init__(self, stage: Stage, tally: Tally, rules: RuleTally) -> None:
        self._rules = rules
        self._stage = stage
        self._tally = tally
        self._names: defaultdict[str, Names] = defaultdict(Names)  # By agent.
        self._pending: dict[str, Call] = {}  # By id, until their result comes.
        self._cwd = ""
        # These are of the main conversation.
        self._batch: list[Json] = []
        self._batch_message = ""
        self._last_record = ""
        self._is_warned = False

    def play(self, record: Json, record_id: str) -> None:
        if not (transcript.message_of(record) or transcript.is_compaction(record)):
            return
        self._follow_folder(record)
        self._rules.follow(record, record_id)
        self._tally.add_characters(record)
        message = str(transcript.message_of(record).get("id") or record_id)
        agent = _agent_of(record)
        if not agent:
            self._watch_context(record, record_id, message)
        for block in transcript.blocks_of(record):
            self._play_block(block, record["type"], message, agent)

    def finish(self) -> None:
        self._rules.end_turn()
        self._end_batch()
        for names in self._names.values():
            self._tally.add_cuts(names.close())

    def _follow_folder(self, record: Json) -> None:
        cwd = record.get("cwd")
        if cwd and isinstance(cwd, str):
            self._cwd = cwd
            if not self._stage.root:
                self._stage.settle_in(cwd)

    def _play_block(self, block: Json, role: str, message: str, agent: str) -> None:
        kind = block.get("type")
        names = self._names[agent]
        if kind == "tool_use":
            call_id = str(block.get("id") or message)
            tool = str(block.get("name"))
            self._start(Call(call_id, tool, input_of(block), self._cwd, message, agent))
        elif kind == "tool_result":
            self._end(block)
        elif kind == "text" and role == "assistant":
            self._tally.add_cuts(names.note_writing(message, transcript.text_of(block)))
        elif kind == "text":
            self._tally.add_cuts(names.note_prompt(transcript.text_of(block)))

    def _start(self, call: Call) -> None:
        written = "\n".join(map(str, call.input.values()))
        self._tally.add_cuts(self._names[call.agent].note_writing(call.message, written))
        self._pending[call.id] = call
        if len(self._pending) > _MOST_PENDING:
            del self._pending[next(iter(self._pending))]
        self._rules.before(call)
        # Not redact, which here would read the file that is about to be written.
        for answer in self._send(call.before(), "guard"):
            self._tally.add_verdict(call, answer)

    def _end(self, result: Json) -> None:
        call = self._pending.pop(str(result.get("tool_use_id")), None)
        if call is None:
            return
        text = transcript.text_of(result)
        failed = bool(result.get("is_error"))
        self._rules.after(call, text, failed)
        cut = None
        if call.is_shell or not failed:  # No hook can change another tool's error.
            cut = self._filter_output(call, text, failed)
        self._names[call.agent].note_output(text, cut)
        if not call.agent:
            self._batch.append(call.in_batch(text))
            self._batch_message = call.message

    def _filter_output(self, call: Call, text: str, failed: bool) -> Cut | None:
        is_measured = call.is_shell and not text.startswith(_PREVIEW_START)
        hooks = ("redact", "squeeze") if is_measured else ("redact",)
        cut = None
        for answer in self._send(call.after(text, failed), *hooks):
            if answer.hook == "redact":
                self._tally.add_masks(call, answer)
            elif answer.passed_on != answer.received:
                cut = Cut(call, answer.received, answer.passed_on)
        if is_measured:
            saved = len(cut.received) - len(cut.passed_on) if cut else 0
            self._tally.add_shell_output(call, len(text), saved)
        return cut

    def _watch_context(self, record: Json, record_id: str, message: str) -> None:
        # The calls of one message and their results may alternate.
        if message != self._batch_message and not _has_result(record):
            self._end_batch()
        # A resumed session may open with one, and what led up to it is in another transcript.
        if transcript.is_compaction(record) and self._last_record:
            self._tally.add_compaction(record_id, record, self._is_warned)
            self._is_warned = False
        self._last_record = record_id
        if prompt := _prompt_in(record):
            self._rules.prompt(prompt, record_id)
            self._look({"hook_event_name": "UserPromptSubmit", "prompt": prompt})
        self._stage.recording.add(record)

    def _end_batch(self) -> None:
        if self._batch:
            self._look({"hook_event_name": "PostToolBatch", "tool_calls": self._batch})
        self._batch = []

    def _look(self, payload: Json) -> None:
        for answer in self._send(payload, "context-watch"):
            if any(result.kind == "add_context" for result in answer.results):
                self._is_warned = True
                self._tally.add_reminder(self._last_record)

    def _send(self, payload: Json, *hooks: str) -> Iterator[Answer]:
        for answer in self._stage.send(payload, hooks):
            if answer.error:
                self._tally.add_failure(answer)
            else:
                yield answer


def _agent_of(record: Json) -> str:
    if record.get("isSidechain"):
        return str(record.get("agentId") or "subagent")
    return ""


def _has_result(record: Json) -> bool:
    return any(block.get("type") == "tool_result" for block in transcript.blocks_of(record))


def _prompt_in(record: Json) -> str:
    is_written_by_host = record.get("isMeta") or record.get("isCompactSummary")
    if record["type"] != "user" or is_written_by_host or _has_result(record):
        return ""
    text = transcript.text_of(transcript.blocks_of(record))
    return "" if text.startswith(_NOT_PROMPTS) else text
