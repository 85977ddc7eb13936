"""`ccsetup config`."""

import json
from argparse import Namespace
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ccsetup.changes import personal
from ccsetup.changes.plan import Plan
from ccsetup.commands.writing import carry_out, exclusive
from ccsetup.engine.config.catalog import GENERAL
from ccsetup.engine.config.install import Install
from ccsetup.engine.config.tuning import PERSONAL_FILE, SHARED_FILE
from ccsetup.engine.system.errors import UserError
from ccsetup.org.trial import itself_or_sample
from ccsetup.repo import tuning_file
from ccsetup.repo.target import Target
from ccsetup.repo.tuning_file import DOCTOR_IGNORE_KEY, Options
from ccsetup.ui.outcome import Block, Indented, Outcome, Styled, Verbatim

_DEFAULT_ORIGIN = "default"


@dataclass(frozen=True)
class Setting:
    """An option as it stands in this install. The fields are the keys of --json."""

    key: str
    value: Any
    default: Any
    description: str
    origin: str
    locked: bool


def _setting(install: Install, key: str) -> Setting:
    spec = Options.of(install).spec(key)
    hook, _, option = key.partition(".")
    value: Any
    if hook == "doctor":
        value = tuning_file.silenced_findings(Path(install.claude_dir))
        origin = SHARED_FILE if value else _DEFAULT_ORIGIN
    else:
        value = install.tuning.values[hook].get(option)
        origin = install.tuning.origins.get(key, _DEFAULT_ORIGIN)
    locked = install.standard.locks(key)
    if spec is None:
        return Setting(key, value, None, "An option of your own hook", origin, locked)
    return Setting(key, value, spec.default, spec.description, origin, locked)


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def list_options(arguments: Namespace) -> Outcome:
    with itself_or_sample(Target.around(arguments)) as target:
        return _listing(target.install())


def _listing(install: Install) -> Outcome:
    hooks = (*install.chosen, *install.custom, GENERAL)
    keys = [f"{hook}.{option}" for hook in hooks for option in install.tuning.values[hook]]
    settings = [_setting(install, key) for key in (*keys, DOCTOR_IGNORE_KEY)]
    problems = [problem.text for problem in install.tuning.problems] + install.tuning.breaches
    blocks: list[Block] = []
    for setting in settings:
        blocks += [_headline(setting), Indented(Styled(setting.description, "faint"))]
    blocks += [Styled(f"{problem}.", "bad") for problem in problems]
    data = {"options": [asdict(setting) for setting in settings], "problems": problems}
    return Outcome(blocks, data, status=int(bool(problems)))


def _headline(setting: Setting) -> Block:
    line = f"{setting.key} = {_shown(setting.value)}"
    if setting.locked:
        line += " (locked)"
    if setting.origin == _DEFAULT_ORIGIN:
        return f"{line}  (default)"
    return Styled(f"{line}  (from {setting.origin}; default {_shown(setting.default)})", "heading")


def get(arguments: Namespace) -> Outcome:
    with itself_or_sample(Target.around(arguments)) as target:
        install = target.install()
        setting = _setting(install, arguments.key)
    for problem in install.tuning.problems:
        # A script would take the fallback for the value that the file holds.
        if problem.spoils(arguments.key):
            raise UserError(f"{problem.text}. Correct the file.")
    text = setting.value if isinstance(setting.value, str) else _shown(setting.value)
    return Outcome([Verbatim(text)], asdict(setting))


@exclusive
def put(target: Target, arguments: Namespace) -> Outcome:
    install = target.install()
    key = arguments.key
    path = _file(target, arguments)
    value = Options.of(install).parse(key, arguments.value)
    plan = Plan(target.root)
    if arguments.local:
        personal.keep_out_of_git(plan, str(path))
    plan.put(path, tuning_file.with_values(path, {key: value}))
    hook, _, _ = key.partition(".")
    notes = []
    if hook in install.catalog.hooks and hook not in install.chosen:
        notes.append(f"{hook} is not installed. Run {target.command(f'add {hook}')}.")
    if not arguments.local and install.tuning.origins.get(key) == PERSONAL_FILE:
        notes.append(f"Your {PERSONAL_FILE} also sets it, and that value applies to you.")
    return carry_out(plan, arguments, f"{key} = {_shown(value)}", *notes)


@exclusive
def unset(target: Target, arguments: Namespace) -> Outcome:
    install = target.install()
    key = arguments.key
    path = _file(target, arguments)
    plan = Plan(target.root)
    plan.put(path, tuning_file.without(path, key))
    if not plan.changes:  # A misspelt key that is in the file can still be removed.
        Options.of(install).spec(key)
        return Outcome([f"{plan.name(path)} does not set {key}."])
    return carry_out(plan, arguments, f"{key} is unset.")


def _file(target: Target, arguments: Namespace) -> Path:
    return target.claude_dir / (PERSONAL_FILE if arguments.local else SHARED_FILE)
