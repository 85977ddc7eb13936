"""A hook's scenes as Copilot CLI can play them."""

from dataclasses import replace
from typing import Any

from ccsetup.claude.model import Step, Use
from ccsetup.copilot.tools import TOOLS
from ccsetup.proof.cases import Scene, ScriptedTurn
from ccsetup.proof.samples import FAKE_SECRET
from runtime.output import map_text

# Copilot masks GitHub's tokens itself, so with one of those a broken hook would pass.
_REWORDINGS = {
    FAKE_SECRET: "glpat" + "-" + FAKE_SECRET.partition("_")[2],
    "[REDACTED:github-token": "[REDACTED:gitlab-token",
}


def why_unsupported(hook: str, scene: Scene) -> str | None:
    for turn in (*scene.earlier, scene.turn):
        for step in turn.steps:
            if isinstance(step, Use) and step.tool not in TOOLS:
                return f"ccsetup knows no tool of Copilot CLI that stands for {step.tool}"
    return None


def adapted(scene: Scene) -> Scene:
    if FAKE_SECRET not in repr(scene):
        return scene
    setup = scene.setup
    return replace(
        scene,
        turn=_turn(scene.turn),
        earlier=[_turn(each) for each in scene.earlier],
        seen=_reworded(scene.seen),
        hidden=_reworded(scene.hidden),
        setup=replace(
            setup,
            options=_all_reworded(setup.options),
            committed=_all_reworded(setup.committed),
            files=_all_reworded(setup.files),
        ),
    )


def _turn(turn: ScriptedTurn) -> ScriptedTurn:
    return ScriptedTurn(_reworded(turn.prompt), [_step(each) for each in turn.steps])


def _step(step: Step) -> Step:
    if isinstance(step, Use):
        return replace(step, input=_all_reworded(step.input))
    return step


def _all_reworded(value: Any) -> Any:
    return map_text(value, _reworded)


def _reworded(text: str) -> str:
    for old, new in _REWORDINGS.items():
        text = text.replace(old, new)
    return text
