"""Plays a hook's scenes in Claude Code, and checks what the model was sent."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ccsetup.claude.driver import Claude
from ccsetup.claude.model import Say, Use
from ccsetup.proof.cases import Case, Scene, ScriptedTurn
from ccsetup.proof.offline import Verdict, quoted
from ccsetup.proof.samples import Samples
from ccsetup.proof.scratch import Scratch
from ccsetup.proof.wire import milliseconds_since

_ORDINARY_TURN = ScriptedTurn(
    steps=[Use("Bash", {"command": "echo hello"}), Use("Bash", {"command": "exit 3"})]
)


def try_live(scratch: Scratch, samples: Samples, binary: Path) -> Iterator[Verdict]:
    variables = {"CCSETUP_STATE_DIR": str(scratch.state)}
    claude = Claude(binary, scratch.home, scratch.project, variables)
    for scene in samples.scenes or _scenes_from_cases(samples):
        with scratch.prepared(samples.hook, scene.setup):
            started = time.perf_counter()
            sent = _play(scene, claude)
            milliseconds = milliseconds_since(started)
        problem = scratch.take_failure() or _mismatch(scene, sent)
        model_sees = bool(scene.seen) and scene.seen in sent
        yield Verdict(samples.hook, scene.name, model_sees, milliseconds, problem, live=True)


def _scenes_from_cases(samples: Samples) -> Iterator[Scene]:
    """An ordinary turn, and those cases that a conversation can bring about."""
    yield Scene("an ordinary turn", _ORDINARY_TURN, setup=samples.setup)
    for case in samples.cases:
        needs_a_past = case.earlier or case.call.transcript
        if not needs_a_past and (scene := _denial(case) or _added_context(case)):
            yield replace(scene, setup=case.setup)


def _denial(case: Case) -> Scene | None:
    reason = (case.expect or {}).get("deny")
    if reason is None or (case.call.event, case.call.tool) != ("PreToolUse", "Bash"):
        return None
    turn = ScriptedTurn(steps=[Use("Bash", case.call.payload["tool_input"])])
    # No tool is allowed, so Claude Code refuses the command even if the hook does not.
    return Scene(case.name, turn, seen=reason, allows_tools=False)


def _added_context(case: Case) -> Scene | None:
    context = (case.expect or {}).get("add_context")
    if not context:
        return None
    event, payload = case.call.event, case.call.payload
    if event == "UserPromptSubmit" and payload["prompt"][:1].isalnum():  # No flag or command.
        turn = ScriptedTurn(prompt=payload["prompt"])
    elif event == "Stop":
        turn = ScriptedTurn(steps=[Say(payload["last_assistant_message"])])
    elif event == "SessionStart" and payload["source"] == "startup":
        turn = ScriptedTurn()
    else:
        return None
    return Scene(case.name, turn, seen=context)


def _play(scene: Scene, claude: Claude) -> str:
    """What the model had been sent by the end."""
    flags: list[str] = []
    for turn in (*scene.earlier, scene.turn):
        tools = {step.tool for step in turn.steps if isinstance(step, Use)}
        allow = ",".join(sorted(tools)) if scene.allows_tools else ""
        played = claude.run(*turn.steps, prompt=turn.prompt, allow=allow, flags=flags)
        flags = ["--continue"]
    return played.seen


def _mismatch(scene: Scene, sent: str) -> str | None:
    if scene.seen not in sent:
        return f"the model was never sent {quoted(scene.seen)}"
    if scene.hidden and scene.hidden in sent:
        return "the model was sent what the hook should have removed"
    return None
