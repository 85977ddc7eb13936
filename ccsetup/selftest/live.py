"""Plays a hook's scenes in Claude Code or Copilot CLI, and checks what the model was sent."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ccsetup.agents.claude.driver import Agent, Claude
from ccsetup.agents.claude.model import Say, Use
from ccsetup.agents.copilot.driver import Copilot
from ccsetup.base import cache
from ccsetup.selftest import for_copilot
from ccsetup.selftest.cases import Case, Scene, ScriptedTurn
from ccsetup.selftest.offline import Verdict, quoted
from ccsetup.selftest.samples import Samples
from ccsetup.selftest.scratch import Scratch
from ccsetup.selftest.wire import milliseconds_since

_ORDINARY_TURN = ScriptedTurn(
    steps=[Use("Bash", {"command": "echo hello"}), Use("Bash", {"command": "exit 3"})]
)


@dataclass(frozen=True)
class Binaries:
    """The agents to play scenes in."""

    claude: Path | None = None
    copilot: Path | None = None


NO_AGENTS = Binaries()


def try_live(scratch: Scratch, hooks: list[Samples], binaries: Binaries) -> Iterator[Verdict]:
    variables = {"CCSETUP_STATE_DIR": str(scratch.state), "CCSETUP_CACHE_DIR": str(cache.root())}
    if binaries.claude:
        claude = Claude(binaries.claude, scratch.home, scratch.project, variables)
        for hook, scene in _scenes(hooks):
            yield _try(hook, scene, claude, scratch)
    if binaries.copilot:
        copilot = Copilot(binaries.copilot, scratch.home, scratch.project, variables)
        for hook, scene in _scenes(hooks):
            if reason := for_copilot.why_unsupported(hook, scene, scratch.handlers):
                yield Verdict(hook, scene.name, False, 0, None, copilot.name, reason)
            else:
                yield _try(hook, for_copilot.adapted(scene), copilot, scratch)


def _try(hook: str, scene: Scene, agent: Agent, scratch: Scratch) -> Verdict:
    with scratch.prepared(hook, scene.setup):
        started = time.perf_counter()
        sent = _play(scene, agent)
        milliseconds = milliseconds_since(started)
    problem = scratch.take_failure() or _mismatch(scene, sent)
    model_sees = bool(scene.seen) and scene.seen in sent
    return Verdict(hook, scene.name, model_sees, milliseconds, problem, agent.name)


def _scenes(hooks: list[Samples]) -> Iterator[tuple[str, Scene]]:
    for samples in hooks:
        for scene in samples.scenes or _scenes_from_cases(samples):
            yield samples.hook, scene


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
    # No tool is allowed, so the agent refuses the command even if the hook does not.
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


def _play(scene: Scene, agent: Agent) -> str:
    """What the model had been sent by the end."""
    flags: list[str] = []
    for turn in (*scene.earlier, scene.turn):
        tools = {step.tool for step in turn.steps if isinstance(step, Use)}
        allow = ",".join(sorted(tools)) if scene.allows_tools else ""
        played = agent.run(*turn.steps, prompt=turn.prompt, allow=allow, flags=flags)
        flags = ["--continue"]
    return played.seen


def _mismatch(scene: Scene, sent: str) -> str | None:
    if scene.seen not in sent:
        return f"the model was never sent {quoted(scene.seen)}"
    if scene.hidden and scene.hidden in sent:
        return "the model was sent what the hook should have removed"
    return None
