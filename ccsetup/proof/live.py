"""Plays a short conversation for each hook in Claude Code, and checks what the model was sent."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ccsetup.claude import payloads
from ccsetup.claude.driver import Claude
from ccsetup.claude.model import Say, Step, Use
from ccsetup.proof import cases
from ccsetup.proof.offline import Verdict, cases_of, in_scratch
from ccsetup.proof.scratch import Scratch
from runtime.install import Install
from runtime.output import map_text


@dataclass(frozen=True)
class Scene:
    name: str
    seen: str | None  # What the model must be sent.
    steps: list[Step] = field(default_factory=list)
    hidden: str | None = None
    prompt: str = "Go on."
    earlier: list[tuple[str, Step]] = field(default_factory=list)  # Turns before this one.
    allow: str = "Bash,Write"


def _bash(command: str) -> list[Step]:
    return [Use("Bash", {"command": command})]


def _built_in_scenes(project: Path, install: Install) -> dict[str, list[Scene]]:
    (project / "long.log").write_text(cases.LONG_LOG)
    (project / "secret.txt").write_text(f"{cases.SECRET}\n")
    masked, write = (
        "[REDACTED:github-token]",
        {"file_path": str(project / "c.probe"), "content": "c\n\n\n"},
    )
    scenes = {
        "squeeze": [
            Scene("long output", cases.FAILURE, _bash("grep . long.log"), "step 300 of"),
            Scene(
                "a failed command", cases.FAILURE, _bash("grep . long.log; exit 3"), "step 30 of"
            ),
        ],
        "redact": [
            Scene("a secret", masked, _bash("cat secret.txt"), cases.SECRET),
            Scene("a failed command", masked, _bash("cat secret.txt; exit 3"), cases.SECRET),
        ],
        # Harmless if it runs: the scratch repository has no stash.
        "guard": [Scene("a destructive command", "git-stash-drop", _bash("git stash clear"))],
        "format-check": [Scene("a formatting fault", "[FORMAT-CHECK]", [Use("Write", write)])],
        "context-watch": [
            Scene("a full context", "[CONTEXT-WATCH]", earlier=[("Start.", Say(tokens=120_000))])
        ],
        "stop-check": [Scene("unsaved work", "[STOP-CHECK]")],
        "handoff": [
            Scene("after compaction", "[HANDOFF]", earlier=[("Start.", Say()), ("/compact", Say())])
        ],
    }
    for hook in ("squeeze", "redact"):
        is_powershell = Path(install.folder, "run.ps1").exists()
        if is_powershell or not install.tuning.values[hook]["failed-commands"]:
            scenes[hook].pop()
    return scenes


def _own_scenes(hook: str, install: Install, scratch: Scratch) -> Iterator[Scene]:
    """An ordinary turn, and those samples that a conversation can bring about."""
    yield Scene("an ordinary turn", None, _bash("echo hello") + _bash("exit 3"))
    for case in cases_of(hook, install):
        expect = case.expect or {}
        payload = map_text(
            payloads.complete(case.event, case.payload), lambda t: in_scratch(t, scratch)
        )
        said = in_scratch(expect.get("add_context", ""), scratch)
        if case.event == "PreToolUse" and "deny" in expect and payload["tool_name"] == "Bash":
            # No tool is allowed, so Claude Code refuses the command even if the hook does not.
            step = Use("Bash", payload["tool_input"])
            yield Scene(case.name, in_scratch(expect["deny"], scratch), [step], allow="")
        elif said and case.event == "UserPromptSubmit" and payload["prompt"][:1].isalnum():
            yield Scene(case.name, said, prompt=payload["prompt"])
        elif said and case.event == "Stop":
            yield Scene(case.name, said, [Say(payload["last_assistant_message"])])
        elif said and case.event == "SessionStart" and payload["source"] == "startup":
            yield Scene(case.name, said)


def try_live(
    scratch: Scratch, install: Install, hooks: list[str], binary: Path
) -> Iterator[Verdict]:
    claude = Claude(
        binary, scratch.home, scratch.project, {"CCSETUP_STATE_DIR": str(scratch.state)}
    )
    built_in = _built_in_scenes(scratch.project, install)
    for hook in hooks:
        scratch.turn_on([hook])
        for scene in built_in.get(hook) or _own_scenes(hook, install, scratch):
            started, flags = time.perf_counter(), list[str]()
            for prompt, step in scene.earlier:
                claude.run(step, prompt=prompt, flags=flags)
                flags = ["--continue"]
            seen = claude.run(
                *scene.steps, prompt=scene.prompt, allow=scene.allow, flags=flags
            ).seen
            problems = scratch.take_failures()
            if scene.seen and scene.seen not in seen:
                problems.append(f"the model was never sent {scene.seen[:120]!r}")
            if scene.hidden and scene.hidden in seen:
                problems.append("the model was sent what the hook should have removed")
            took = round((time.perf_counter() - started) * 1000)
            reached = bool(scene.seen and scene.seen in seen)
            yield Verdict(hook, scene.name, reached, took, next(iter(problems), None), live=True)
