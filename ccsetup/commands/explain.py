"""`ccsetup explain`: what the hooks would do with a command, or why they last stopped one."""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from argparse import Namespace
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ccsetup.engine.config.install import Install
from ccsetup.engine.config.rule_format import SHELL_TOOLS
from ccsetup.engine.config.tuning import STANDARD
from ccsetup.engine.dispatch.dispatcher import LAST_STOP
from ccsetup.engine.secrets.masking import mask
from ccsetup.engine.shell.walk import programs
from ccsetup.engine.system import state
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.git import environment
from ccsetup.repo.rules import installs_at, rules_in, shown_origin
from ccsetup.repo.target import SCRIPTS, Target
from ccsetup.ui.outcome import Block, Indented, Outcome, Styled

_NAMED_RULE = re.compile(r"ccsetup [\w-]+, rule (.+?): (.*)", re.DOTALL)
_REMARKS = {"ask": " (Claude Code asks you first)"}
_SECONDS = 120


@dataclass(frozen=True)
class Reason:
    """The fields are the keys of --json."""

    hook: str
    rule: str | None
    message: str
    origin: str
    change: str  # How to.


def run(arguments: Namespace) -> Outcome:
    target = Target.around(arguments)
    level = Target.user() if not target.is_set_up and Target.user().is_set_up else target
    install = level.install()
    if install.catalog.format < 3:
        raise UserError(
            f"The installed version has no support for `explain`. Run {level.command('update')}."
        )
    if arguments.command is not None:
        cwd = str(Path(arguments.directory).resolve())
        answer = _try(arguments.command, cwd, level, target)
        passed = {
            "tool": "Bash",
            "subject": mask(arguments.command),
            "cwd": cwd,
            "decision": "pass",
            "reasons": [],
        }
        return _explained(answer["stop"] or passed, answer["notes"], target)
    if stop := state.project_store(str(target.root)).get(LAST_STOP):
        return _explained(stop, [], target, "The last stop")
    data: dict[str, Any] = {
        "command": None,
        "commands": [],
        "decision": "pass",
        "reasons": [],
        "notes": [],
    }
    return Outcome(["The hooks have stopped nothing here."], data)


def _try(command: str, cwd: str, level: Target, project: Target) -> dict[str, Any]:
    """Asks the installed scripts, edits and all. Whatever they keep goes to a scratch folder."""
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "cwd": cwd}
    payload = {"hook_event_name": "PreToolUse", "session_id": "explain", **call}
    words = [sys.executable, "-I", "-S", str(level.path(f"{SCRIPTS}dispatch.py")), "--explain"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        variables = {"CLAUDE_PROJECT_DIR": str(project.root), "CCSETUP_STATE_DIR": scratch}
        done = subprocess.run(
            [*words, *(["--user"] if level.is_user else [])],
            input=json.dumps(payload).encode(),
            capture_output=True,
            cwd=cwd,
            env=environment() | variables,
            timeout=_SECONDS,
        )
    if done.returncode or not done.stdout:
        raise UserError(f"The hooks could not start. Run {level.command('status')}.")
    return dict(json.loads(done.stdout))


def _explained(
    stop: dict[str, Any], notes: list[str], target: Target, title: str = "Command"
) -> Outcome:
    is_shell = stop["tool"] in SHELL_TOOLS
    in_powershell = stop["tool"] == "PowerShell"
    parsed = (
        programs(stop["subject"], stop["cwd"], through_runners=True, in_powershell=in_powershell)
        if is_shell
        else []
    )
    commands = [{"text": each.text, "cwd": each.cwd} for each in parsed if each.name]
    reasons = [_reason(hook, text, target) for hook, text in stop["reasons"]]
    decision = stop["decision"]
    blocks: list[Block] = [f"{title}: {stop['subject']}"]
    if commands:
        blocks += [
            "The shell would run:",
            *(Indented(_shown(each, stop["cwd"])) for each in commands),
        ]
    blocks.append(
        Styled(
            f"Decision: {decision}{_REMARKS.get(decision, '')}",
            "good" if decision == "pass" else "bad",
        )
    )
    for reason in reasons:
        name = f"{reason.hook}, rule {reason.rule}" if reason.rule else reason.hook
        details = (reason.message, f"Set by: {reason.origin}", f"To change it: {reason.change}")
        blocks += [Styled(name, "heading"), *map(Indented, details)]
    data = {
        "command": stop["subject"],
        "commands": commands,
        "decision": decision,
        "reasons": list(map(asdict, reasons)),
        "notes": notes,
    }
    return Outcome([*blocks, *notes], data, int(decision != "pass"))


def _shown(command: dict[str, Any], start: str) -> str:
    if command["cwd"] in (start, None):
        return str(command["text"])
    return f"{command['text']}  (in {os.path.relpath(command['cwd'], start)})"


def _reason(hook: str, text: str, target: Target) -> Reason:
    named = _NAMED_RULE.match(text)
    rule, message = (named[1], named[2]) if named else (None, text)
    for level, install in installs_at(target):
        if install.is_on(hook) and (setting := _setting(hook, rule, message, install)):
            origin, key, change = setting
            if install.standard.locks(key) or (
                origin == STANDARD and not change.startswith("config set guard")
            ):
                return Reason(
                    hook,
                    rule,
                    message,
                    shown_origin(STANDARD, level, install),
                    f"only {install.standard.name} can, in its standard",
                )
            local = " --local" if origin.endswith(".local.json") else ""
            return Reason(
                hook,
                rule,
                message,
                shown_origin(origin, level, install),
                level.command(change + local),
            )
    return Reason(hook, rule, message, "a hook that is not installed here", "see `ccsetup list`")


def _setting(
    hook: str, rule: str | None, message: str, install: Install
) -> tuple[str, str, str] | None:
    """Where the rule is set, its option's key, and the command that changes it."""
    for each in rules_in(install):
        if (each.hook, each.rule["id"]) == (hook, rule):
            return each.origin, f"{hook}.rules", f"rule remove {shlex.quote(each.rule['id'])}"
    key = f"{hook}.{rule}"
    for origin, patterns in install.tuning.additions.get(key, []):
        if any(f"`{pattern}`" in message for pattern in patterns):
            return origin, key, f"config set {key} LIST"
    option = install.catalog.hook(hook).options.get(rule or "")
    if option and option.choices:
        return (
            install.tuning.origins.get(key, "default"),
            key,
            f"config set {key} {'|'.join(option.choices)}",
        )
    if rule:
        return None  # The other level has it.
    return (
        install.custom.get(hook, "default"),
        f"{hook}.enabled",
        f"config set {hook}.enabled false",
    )
