"""What `ccsetup rule add` asks on a terminal."""

import re
from typing import Any

from ccsetup.engine.config.rule_format import ACTIONS, PATH_LISTS, USUAL_EVENT
from ccsetup.repo.ready_rules import Ready
from ccsetup.ui import wizard

OWN = "own"
# For each moment: its title, the fields that it implies, and the condition to ask for.
_MOMENTS: dict[str, tuple[str, dict[str, str], str]] = {
    "command": ("Before a command", {}, "command"),
    "file": ("Before a file is edited", {"tool": "edit"}, "path"),
    "line": ("Before a line is added", {"tool": "edit"}, "added"),
    "edited": ("After a file is edited", {"event": "PostToolUse", "tool": "edit"}, "path"),
    "ran": ("After a command", {"event": "PostToolUse"}, "command"),
    "prompt": ("When a prompt is sent", {"event": "UserPromptSubmit"}, "prompt"),
    "stop": ("When a turn ends with files changed", {"event": "Stop"}, "changed"),
    "waits": ("When Claude waits for you", {"event": "Notification"}, ""),
    "start": ("When a session starts", {"event": "SessionStart"}, ""),
}
_QUESTIONS = {
    "command": "How does the command start? A regular expression, as in npm (install|ci):",
    "path": "Which files? Patterns as in .gitignore, as in /docs/ *.lock:",
    "changed": "Which files? Patterns as in .gitignore, as in /src/:",
    "added": "What is in the line? A regular expression:",
    "prompt": "What is in the prompt? A regular expression:",
}
_ACTIONS = {
    "deny": "Stop it",
    "ask": "Ask me first",
    "context": "Tell Claude something",
    "run": "Run a command",
}


def choose_start(ready: dict[str, Ready]) -> str:
    choices = {OWN: "A rule of my own", **{name: each.summary for name, each in ready.items()}}
    return wizard.choose("Which rule?", choices)


def ask_for_rule() -> dict[str, Any]:
    moment = wizard.choose(
        "When should it act?", {name: each[0] for name, each in _MOMENTS.items()}
    )
    _, implied, condition = _MOMENTS[moment]
    rule: dict[str, Any] = dict(implied)
    if condition:
        answer = wizard.text(
            _QUESTIONS[condition], _is_given if condition in PATH_LISTS else _is_regex
        )
        rule[condition] = answer.split() if condition in PATH_LISTS else answer
    actions = ACTIONS[rule.get("event", USUAL_EVENT)]
    rule["action"] = wizard.choose(
        "What should happen?", {each: _ACTIONS[each] for each in actions}
    )
    if rule["action"] == "run":
        rule["run"] = wizard.text("Which command?", _is_given)
    if message := wizard.text("What is Claude told?"):
        rule["message"] = message
    if condition and (example := wizard.text("An example that it should act on (optional):")):
        rule["examples"] = {"match": [example]}
    return {"id": wizard.text("A name for the rule, as in use-pnpm:", _is_given), **rule}


def _is_given(text: str) -> bool | str:
    return bool(text.strip()) or "This needs an answer."


def _is_regex(text: str) -> bool | str:
    try:
        re.compile(text)
    except re.error as error:
        return f"This is not a valid regular expression: {error}."
    return _is_given(text)
