"""Tries a rule on its examples, or on a past event. It only matches, and reads no file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ccsetup.engine.api import Event
from ccsetup.engine.api.output import map_text
from ccsetup.engine.config.rule_format import ALL_CONDITIONS, event_of
from ccsetup.engine.effects import shell_changes
from ccsetup.engine.rules.facts import Facts
from ccsetup.engine.rules.files import File
from ccsetup.engine.rules.matching import matches, starts_any

if TYPE_CHECKING:
    from ccsetup.engine.config.rule_format import Rule

_PROJECT = "/project"
# What an example in plain text stands for: the first of these that the rule has.
_KINDS = (
    "command",
    "prompt",
    "path",
    "changed",
    "ran",
    "added",
    "output",
    "input",
    "tool",
    "branch",
)
_PATH = re.compile(r"[\w./@+\[\]-]+")


def failures(rule: Rule) -> Iterator[str]:
    """A sentence for each example that the rule gets wrong."""
    for kind, should_act in (("match", True), ("pass", False)):
        for example in rule.get("examples", {}).get(kind, []):
            try:
                if acts_on(rule, example) != should_act:
                    yield f"it {'does not act' if should_act else 'acts'} on {example!r}"
            except TimeoutError:
                yield f"a pattern takes too long on {example!r}"


def acts_on(rule: Rule, example: str | dict[str, Any]) -> bool:
    """Raises TimeoutError for a pattern that runs away."""
    if isinstance(example, str):
        rule, example = _as_payload(rule, example)
    fields = map_text(example, lambda text: text.replace("{project}", _PROJECT))
    name = fields.get("hook_event_name") or fields.get("event") or event_of(rule)
    payload = {"cwd": _PROJECT, "tool_response": fields.get("output"), **fields}
    acting, too_slow = matches([rule], past_facts({**payload, "hook_event_name": name}, _PROJECT))
    if too_slow:
        raise TimeoutError
    return bool(acting)


def past_facts(payload: dict[str, Any], project_dir: str) -> Facts:
    """The payload may also give the `branch`, and the files `changed` and commands `ran`."""
    event = _past_event(payload, project_dir)
    facts = Facts(event)
    facts.changed = [File(project_dir, str(name)) for name in payload.get("changed", [])]
    calls = [_past_event(_command(str(each)), project_dir) for each in payload.get("ran", [])]
    facts.has_run = lambda pattern: any(
        starts_any(pattern, Facts(each).commands()) for each in calls
    )
    return facts


def _past_event(payload: dict[str, Any], project_dir: str) -> Event:
    event = Event({"hook_event_name": "PreToolUse", "cwd": project_dir, **payload})
    event.is_replay = True
    event.project_dir = project_dir
    return event


def _command(text: str) -> dict[str, Any]:
    return {"tool_name": "Bash", "tool_input": {"command": text}}


def _as_payload(rule: Rule, text: str) -> tuple[Rule, dict[str, Any]]:
    """Text speaks to one kind of condition, so the rule is tried without the others."""
    unless = rule.get("unless", {})
    kind = next((name for fields in (rule, unless) for name in _KINDS if name in fields), "")
    if kind == "path" and "added" in rule and not _PATH.fullmatch(text):
        kind = "added"
    narrowed = {name: rule[name] for name in rule if name == kind or name not in ALL_CONDITIONS}
    narrowed["unless"] = unless if set(unless) == {kind} else {}
    is_a_write = kind == "path" and shell_changes(_past_event(_command(text), _PROJECT))
    payloads: dict[str, dict[str, Any]] = {
        "command": _command(text),
        "path": _command(text) if is_a_write else {"tool_input": {"file_path": text}},
        "added": {"tool_name": "Write", "tool_input": {"content": text}},
        "input": {"tool_input": dict.fromkeys(rule.get("input") or unless.get("input", ()), text)},
        "tool": {"tool_name": text},
        "changed": {"changed": [text.removeprefix("/")]},
        "ran": {"ran": [text]},
    }
    return narrowed, payloads.get(kind, {kind: text})
