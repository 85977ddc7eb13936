"""What Copilot CLI can play of a hook's scenes, and in what form."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ccsetup.agents.claude import host
from ccsetup.agents.claude.model import Step, Use
from ccsetup.agents.copilot.tools import TOOLS
from ccsetup.base import files
from ccsetup.doctor import copilot
from ccsetup.doctor.findings import SettingsFile
from ccsetup.engine.api.output import map_text
from ccsetup.engine.config.wiring import Handler
from ccsetup.engine.dispatch.agents.support import COPILOT, UNSUPPORTED
from ccsetup.engine.system.jsondoc import Document
from ccsetup.repo.target import Target
from ccsetup.selftest.cases import Scene, ScriptedTurn
from ccsetup.selftest.offline import Verdict
from ccsetup.selftest.samples import FAKE_SECRET

# Copilot masks GitHub's tokens itself, so with one of those a broken hook would pass.
_REWORDINGS = {
    FAKE_SECRET: "glpat" + "-" + FAKE_SECRET.partition("_")[2],
    "[REDACTED:github-token": "[REDACTED:gitlab-token",
}


def why_unsupported(hook: str, scene: Scene, wired: list[Handler]) -> str | None:
    if hook in UNSUPPORTED[COPILOT]:
        return UNSUPPORTED[COPILOT][hook]
    if scene.event == "PostToolBatch" and not any(map(_follows_a_command, wired)):
        return "Copilot CLI has no PostToolBatch, and no PostToolUse is wired to stand in for it"
    for turn in (*scene.earlier, scene.turn):
        for step in turn.steps:
            if isinstance(step, Use) and step.tool not in TOOLS:
                return f"ccsetup knows no tool of Copilot CLI that stands for {step.tool}"
    return None


def _follows_a_command(handler: Handler) -> bool:
    is_after_tools = handler.is_ours and handler.event == "PostToolUse"
    return is_after_tools and host.matches(handler.event, handler.matcher, "Bash")


def refused_settings(target: Target) -> Iterator[Verdict]:
    """What would stop all hooks in the real project, and is not in the scratch copy."""
    path = target.claude_dir / "settings.json"
    document = Document(files.read(path), path)
    for found in copilot.check(SettingsFile(path, "project", document, document.get())):
        problem = f"line {found.line}: {found.message} {found.fix}"
        yield Verdict.not_run("settings", path.name, problem)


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
