"""What a hook is tried on: cases are sent to its wired command, and scenes are played live."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ccsetup.agents.claude import host, payloads
from ccsetup.agents.claude.driver import USUAL_PROMPT
from ccsetup.agents.claude.model import Step
from ccsetup.agents.claude.payloads import Payload
from ccsetup.engine.api.output import map_text
from ccsetup.engine.config.matcher import listed_names
from ccsetup.engine.dispatch.command_hooks.events import EVENTS


@dataclass(frozen=True)
class Setup:
    """What the scratch project holds during one case or scene, made in this order."""

    options: Mapping[str, object] = field(default_factory=dict)
    committed: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    git: Sequence[Sequence[str]] = ()


@dataclass(frozen=True)
class Call:
    """One event, as Claude Code would send it."""

    event: str
    payload: Payload
    transcript: Sequence[object] = ()

    @property
    def tool(self) -> str:
        return str(self.payload.get("tool_name", ""))


@dataclass(frozen=True)
class Case:
    name: str
    call: Call
    # Every result that must come, with its text. None takes any answer but a failure.
    expect: Mapping[str, str] | None
    is_exact: bool = True  # Otherwise a result only has to contain that text.
    hidden: str = ""  # What the answer must not contain.
    earlier: Sequence[Call] = ()  # Of the same session.
    setup: Setup = Setup()


@dataclass(frozen=True)
class ScriptedTurn:
    prompt: str = USUAL_PROMPT
    steps: Sequence[Step] = ()


@dataclass(frozen=True)
class Scene:
    name: str
    turn: ScriptedTurn
    seen: str = ""  # What the model must be sent.
    hidden: str = ""  # What it must not be sent.
    earlier: Sequence[ScriptedTurn] = ()
    allows_tools: bool = True
    event: str = ""  # The one that it depends on, where an agent may lack it.
    setup: Setup = Setup()


def in_project(value: Any, project: Path) -> Any:
    return map_text(value, lambda text: text.replace(payloads.PROJECT, str(project)))


def ordinary_call(event: str, fields: Payload, project: Path) -> Call:
    return Call(event, in_project(payloads.complete(event, fields), project))


def matching_fields(event: str, matcher: object) -> Payload:
    """What a payload needs for `matcher` to let it through, as far as that can be told."""
    named = listed_names(str(matcher)) or []
    if event in host.TOOL_EVENTS:
        tools = (*payloads.USUAL_TOOLS, *named)
        matched = (tool for tool in tools if host.matches(event, matcher, tool))
        return {"tool_name": next(matched, "Bash")}
    if named and event in EVENTS and EVENTS[event].matched_field:
        return {EVENTS[event].matched_field: named[0]}
    return {}


def general(event: str, given: Payload, project: Path, setup: Setup) -> list[Case]:
    """For an event with no samples: an ordinary payload for each branch."""

    def case(name: str, fields: Payload, expect: Mapping[str, str] | None = None) -> Case:
        return Case(name, ordinary_call(event, given | fields, project), expect, setup=setup)

    if not event.endswith("Stop"):
        return [case(event, {})]
    return [
        case(f"{event}, flag absent", {}),
        case(f"{event}, flag false", {"stop_hook_active": False}),
        case(f"{event}, flag true", {"stop_hook_active": True}, expect={}),
    ]
