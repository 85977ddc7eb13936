"""Runs the wired commands on sample payloads, from the project's root and from a subfolder."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from uuid import uuid4

from ccsetup.agents.claude import host, payloads
from ccsetup.engine.config.wiring import Handler
from ccsetup.selftest import cases, wire
from ccsetup.selftest.cases import Call, Case, Setup
from ccsetup.selftest.samples import Samples
from ccsetup.selftest.scratch import Scratch

_QUOTED_CHARACTERS = 120
_LONGEST_NAME = 27
_NAME_TAIL = 25
_RUNTIME_NOTICE = "ccsetup hooks"  # How the launcher and the dispatcher begin a complaint.


@dataclass(frozen=True)
class Verdict:
    hook: str
    case: str
    model_sees: bool
    milliseconds: int
    problem: str | None
    agent: str | None = None  # The one that played a live case.
    why_unsupported: str | None = None  # Such a case is not played: it neither passes nor fails.
    crashed: bool = False  # As against giving another answer than the sample's.

    @classmethod
    def not_run(cls, hook: str, case: str, problem: str) -> "Verdict":
        return cls(hook, case, model_sees=False, milliseconds=0, problem=problem)


def try_ours(scratch: Scratch, samples: Samples) -> Iterator[Verdict]:
    hook = samples.hook
    if not samples.cases:
        yield Verdict.not_run(hook, "any event", "it has no function named after an event")
    for case in samples.cases:
        if handler := _our_handler(case.call, scratch):
            with scratch.prepared(hook, case.setup):
                verdict = _try(hook, case, handler, scratch)
            yield verdict
        else:
            yield _not_started(hook, case, scratch)


def _not_started(hook: str, case: Case, scratch: Scratch) -> Verdict:
    event = case.call.event
    if not any(handler.is_ours and handler.event == event for handler in scratch.handlers):
        return Verdict.not_run(hook, case.name, f"{event} is not wired; run `ccsetup restore`")
    problem = f"{event} is not wired for {case.call.tool}; run `ccsetup restore`"
    is_meant = case.expect == {} and scratch.is_unmatched(hook, case.call)
    return Verdict(hook, case.name, False, 0, None if is_meant else problem)


def try_others(scratch: Scratch) -> Iterator[Verdict]:
    (scratch.project / payloads.SAMPLE_FILE).write_text(payloads.SAMPLE_TEXT)
    for handler in scratch.handlers:
        if handler.is_ours:
            continue
        fields = cases.matching_fields(handler.event, handler.matcher)
        for case in cases.general(handler.event, fields, scratch.project, Setup()):
            yield _try(_short_name(handler), case, handler, scratch)


def _our_handler(call: Call, scratch: Scratch) -> Handler | None:
    for handler in scratch.handlers:
        if not handler.is_ours or handler.event != call.event:
            continue
        if not call.tool or host.matches(handler.event, handler.matcher, call.tool):
            return handler
    return None


def _short_name(handler: Handler) -> str:
    arguments = map(str, handler.fields.get("args") or ())
    name = " ".join([*handler.fields["command"].split(), *arguments])
    return name if len(name) <= _LONGEST_NAME else f"...{name[-_NAME_TAIL:]}"


def _try(hook: str, case: Case, handler: Handler, scratch: Scratch) -> Verdict:
    first = _try_from(scratch.project, hook, case, handler, scratch)
    second = _try_from(scratch.subfolder, hook, case, handler, scratch)
    problem = first.problem or (second.problem and f"in a subfolder, {second.problem}")
    # The second run's time: the first may have had to compile the scripts.
    return replace(second, problem=problem, crashed=first.crashed or second.crashed)


def _try_from(cwd: Path, hook: str, case: Case, handler: Handler, scratch: Scratch) -> Verdict:
    session = str(uuid4())
    for call in case.earlier:
        if earlier_handler := _our_handler(call, scratch):
            _send(call, earlier_handler, session, scratch, cwd)
    answer = _send(case.call, handler, session, scratch, cwd)
    judge = _mismatch if handler.is_ours else _loop_risk
    crash = scratch.take_failure() or answer.fault
    problem = crash or judge(case, answer)
    return Verdict(
        hook, case.name, answer.model_sees, answer.milliseconds, problem, crashed=bool(crash)
    )


def _send(call: Call, handler: Handler, session: str, scratch: Scratch, cwd: Path) -> wire.Answer:
    transcript = scratch.home / f"{session}.jsonl"
    transcript.write_text("".join(f"{json.dumps(record)}\n" for record in call.transcript))
    place = {"session_id": session, "transcript_path": str(transcript), "cwd": str(cwd)}
    return wire.call(handler, {**call.payload, **place}, scratch, cwd)


def _loop_risk(case: Case, answer: wire.Answer) -> str | None:
    if case.expect == {} and answer.model_sees:
        return "it speaks although stop_hook_active is true, so it can loop"
    return None


def _mismatch(case: Case, answer: wire.Answer) -> str | None:
    if answer.status:
        return f"it exits with {answer.status}, which blocks Claude"
    told = answer.results.get("tell_person", "")
    if told.startswith(_RUNTIME_NOTICE):
        return told
    if case.expect is None:
        return None
    if not _agree(case.expect, answer.results, case.is_exact):
        return f"expected {_described(case.expect)}, and got {_described(answer.results)}"
    if case.hidden and any(case.hidden in text for text in answer.results.values()):
        return "its answer holds what it should have removed"
    return None


def _agree(expected: Mapping[str, str], results: Mapping[str, str], is_exact: bool) -> bool:
    if is_exact or expected.keys() != results.keys():
        return expected == results
    return all(text in results[kind] for kind, text in expected.items())


def _described(results: Mapping[str, str]) -> str:
    return " and ".join(f"{kind} {quoted(text)}" for kind, text in results.items()) or "silence"


def quoted(text: str) -> str:
    return repr(text[:_QUOTED_CHARACTERS])
