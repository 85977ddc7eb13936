"""Runs the wired commands on sample payloads, from the project's root and from a subfolder."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from ccsetup.claude import host, payloads
from ccsetup.proof import cases, wire
from ccsetup.proof.cases import Case
from ccsetup.proof.scratch import Scratch
from ccsetup.repo.settings import Handler
from runtime.install import Install, events_of
from runtime.output import map_text


@dataclass(frozen=True)
class Verdict:
    hook: str
    case: str
    model_sees: bool
    milliseconds: int
    problem: str | None
    live: bool = False


def cases_of(hook: str, install: Install) -> list[Case]:
    if hook in install.custom:
        found = list(cases.samples(Path(install.custom[hook])))
        events = events_of(install.custom[hook], install.catalog.events)
    else:  # A template newer than this ccsetup may have a hook that has no cases here.
        found, events = cases.BUILT_IN.get(hook, []), list(install.catalog.hooks[hook].events)
        events = [] if found else events
    untried = [event for event in events if event not in {case.event for case in found}]
    return found + [case for event in untried for case in cases.general(event)]


def try_ours(scratch: Scratch, install: Install, hooks: list[str]) -> Iterator[Verdict]:
    for hook in hooks:
        scratch.turn_on([hook])
        listed = cases_of(hook, install)
        if not listed:
            yield Verdict(hook, "any event", False, 0, "it has no function named after an event")
        for case in listed:
            tool = payloads.complete(case.event, case.payload).get("tool_name", "")
            wired = (
                each
                for each in scratch.handlers
                if each.is_ours and each.event == case.event
                and (not tool or host.matches(each.event, each.matcher, tool))
            )  # fmt: skip
            if handler := next(wired, None):
                yield _try(hook, case, handler, scratch)
            else:
                yield Verdict(
                    hook, case.name, False, 0, f"{case.event} is not wired; run `ccsetup restore`"
                )


def try_others(scratch: Scratch) -> Iterator[Verdict]:
    (scratch.project / "sample.txt").write_text("hello\n")
    for handler in (each for each in scratch.handlers if not each.is_ours):
        named = host.listed_names(str(handler.matcher)) or []
        tools = (
            t
            for t in (*payloads.USUAL_TOOLS, *named)
            if host.matches(handler.event, handler.matcher, t)
        )
        name = " ".join(
            [*handler.fields["command"].split(), *map(str, handler.fields.get("args") or ())]
        )
        for case in cases.general(handler.event, next(tools, "Bash")):
            yield _try(name if len(name) < 28 else f"...{name[-25:]}", case, handler, scratch)


def _try(hook: str, case: Case, handler: Handler, scratch: Scratch) -> Verdict:
    for name, text in case.files.items():
        (scratch.project / name).write_bytes(text.encode())
    problems = []
    for cwd, place in ((scratch.project, ""), (scratch.project / "subfolder", "in a subfolder, ")):
        session = str(uuid4())
        for step in filter(None, (case.after, case)):
            answer = wire.call(handler, _payload(step, session, scratch, cwd), scratch, cwd)
        logged = scratch.take_failures()
        if problem := next(iter(logged), answer.fault) or _mismatch(case, answer, handler, scratch):
            problems.append(place + problem)
    # The second run's time: the first may have had to compile the scripts.
    return Verdict(
        hook, case.name, answer.model_sees, answer.milliseconds, next(iter(problems), None)
    )


def _payload(case: Case, session: str, scratch: Scratch, cwd: Path) -> dict[str, Any]:
    transcript = scratch.home / f"{session}.jsonl"
    transcript.write_text("".join(f"{json.dumps(record)}\n" for record in case.transcript))
    payload = map_text(
        payloads.complete(case.event, case.payload), lambda text: in_scratch(text, scratch)
    )
    return {**payload, "session_id": session, "transcript_path": str(transcript), "cwd": str(cwd)}


def in_scratch(text: str, scratch: Scratch) -> str:
    return text.replace("{project}", str(scratch.project))


def _mismatch(case: Case, answer: wire.Answer, handler: Handler, scratch: Scratch) -> str | None:
    if not handler.is_ours:
        restarts = case.expect == {} and answer.model_sees
        return "it speaks although stop_hook_active is true, so it can loop" if restarts else None
    if answer.status:
        return f"it exits with {answer.status}, which blocks Claude"
    told = answer.results.get("tell_person", "")
    if told.startswith("ccsetup hooks"):
        return told
    if case.expect is None:
        return None
    expected = {kind: in_scratch(text, scratch) for kind, text in case.expect.items()}
    as_expected = set(expected) == set(answer.results) and all(
        text == answer.results[kind] or (text in answer.results[kind] and not case.is_exact)
        for kind, text in expected.items()
    )
    if not as_expected:
        return f"expected {_described(expected)}, and got {_described(answer.results)}"
    is_shown = case.hidden and any(case.hidden in text for text in answer.results.values())
    return "its answer holds what it should have removed" if is_shown else None


def _described(results: dict[str, str]) -> str:
    return " and ".join(f"{kind} {text[:120]!r}" for kind, text in results.items()) or "silence"
