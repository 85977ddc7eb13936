"""`ccsetup config`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from ccsetup.base import files, git
from ccsetup.base.errors import UserError
from ccsetup.changes.plan import Plan
from ccsetup.commands.writing import carry_out, exclusive
from ccsetup.repo import tuning_file
from ccsetup.repo.target import Target
from ccsetup.ui.outcome import Block, Indented, Outcome, Styled, Verbatim
from runtime.install import Install
from runtime.tuning import PERSONAL_FILE, SHARED_FILE


def _options(install: Install) -> tuning_file.Options:
    return tuning_file.Options(install.catalog, install.standard, list(install.custom))


def _describe(install: Install, key: str) -> dict[str, Any]:
    spec, (hook, _, option) = _options(install).spec(key), key.partition(".")
    if hook == "doctor":
        value: Any = tuning_file.silenced_findings(Path(install.claude_dir))
        origin = SHARED_FILE if value else "default"
    else:
        value = install.tuning.values[hook].get(option)
        origin = install.tuning.origins.get(key, "default")
    return {
        "key": key,
        "value": value,
        "default": spec and spec.default,
        "description": spec.description if spec else "An option of your own hook",
        "origin": origin,
        "locked": install.standard.locks(key),
    }


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def list_options(arguments: Namespace) -> Outcome:
    install = Target.around(arguments).install()
    hooks = (*install.chosen, *install.custom)
    keys = [f"{hook}.{option}" for hook in hooks for option in install.tuning.values[hook]]
    options = [_describe(install, key) for key in (*keys, "doctor.ignore")]
    blocks: list[Block] = []
    for option in options:
        line = f"{option['key']} = {_shown(option['value'])}" + " (locked)" * option["locked"]
        origin = f"from {option['origin']}; default {_shown(option['default'])}"
        is_default = option["origin"] == "default"
        blocks.append(
            f"{line}  (default)" if is_default else Styled(f"{line}  ({origin})", "heading")
        )
        blocks.append(Indented(Styled(option["description"], "faint")))
    problems = [problem.text for problem in install.tuning.problems] + install.tuning.breaches
    blocks += [Styled(f"{problem}.", "bad") for problem in problems]
    return Outcome(blocks, {"options": options, "problems": problems}, int(bool(problems)))


def get(arguments: Namespace) -> Outcome:
    install = Target.around(arguments).install()
    option = _describe(install, arguments.key)
    for problem in install.tuning.problems:
        # A script would take the fallback for the value that the file holds.
        if problem.spoils(arguments.key):
            raise UserError(f"{problem.text}. Correct the file.")
    value = option["value"]
    return Outcome([Verbatim(value if isinstance(value, str) else _shown(value))], option)


@exclusive
def put(target: Target, arguments: Namespace) -> Outcome:
    install, key, path = target.install(), arguments.key, _file(target, arguments)
    value = _options(install).parse(key, arguments.value)
    plan = Plan(target.root)
    if arguments.local:
        _keep_out_of_git(plan, path)
    plan.put(path, tuning_file.with_values(path, {key: value}))
    hook, notes = key.partition(".")[0], []
    if hook in install.catalog.hooks and hook not in install.chosen:
        notes.append(f"{hook} is not installed. Run {target.command(f'add {hook}')}.")
    if not arguments.local and install.tuning.origins.get(key) == PERSONAL_FILE:
        notes.append(f"Your {PERSONAL_FILE} also sets it, and wins for you.")
    return carry_out(plan, arguments, f"{key} = {_shown(value)}", *notes)


@exclusive
def unset(target: Target, arguments: Namespace) -> Outcome:
    install, key, path = target.install(), arguments.key, _file(target, arguments)
    plan = Plan(target.root)
    plan.put(path, tuning_file.without(path, key))
    if not plan.changes:  # A misspelt key that is in the file can still be removed.
        _options(install).spec(key)
        return Outcome([f"{plan.name(path)} does not set {key}."])
    return carry_out(plan, arguments, f"{key} is unset.")


def _file(target: Target, arguments: Namespace) -> Path:
    return target.claude_dir / (PERSONAL_FILE if arguments.local else SHARED_FILE)


def _keep_out_of_git(plan: Plan, path: Path) -> None:
    """Through git's own uncommitted list, so that no committed file changes."""
    listed = git.ask(plan.root, "rev-parse", "--git-path", "info/exclude")
    if listed and not git.ask(plan.root, "check-ignore", "--", str(path)):
        exclude = (plan.root / listed).resolve()
        lines = (files.read(exclude) or b"").splitlines()
        if PERSONAL_FILE.encode() not in lines:
            plan.put(exclude, b"\n".join([*lines, PERSONAL_FILE.encode(), b""]))
