"""`ccsetup new`: the wizard, and the same with flags."""

import os
import shutil
from argparse import Namespace
from pathlib import Path
from typing import Any

from ccsetup.base import cache
from ccsetup.base.errors import UserError
from ccsetup.changes import staging
from ccsetup.commands.writing import carry_out, listing
from ccsetup.repo import ignoring, tuning_file
from ccsetup.repo.detection import Detected, detect
from ccsetup.repo.settings import Settings
from ccsetup.repo.target import CUSTOM, SECOND_ANSWERS, SETTINGS, TUNING, Target
from ccsetup.templates.source import Source, Version, first_version, given_url
from ccsetup.ui import wizard
from ccsetup.ui.outcome import Block, Indented, Outcome, Styled
from runtime.catalog import Catalog
from runtime.install import custom_hooks

_CHECK = "stop-check.command"


def run(arguments: Namespace) -> Outcome:
    target = _target(arguments)
    with cache.lock(target.root):
        return (_already_set_up if target.is_set_up else _set_up)(target, arguments)


def _set_up(target: Target, arguments: Namespace) -> Outcome:
    asks = wizard.has_terminal() and not arguments.yes
    told = arguments.yes or arguments.dry_run or arguments.set or arguments.hooks is not None
    if not (asks or told):
        raise UserError("There is no terminal to ask on. Pass --yes for the defaults, or --hooks.")
    Settings(target.path(SETTINGS), {})  # A broken file is refused before any question.
    version = first_version(arguments.template, arguments.ref)
    catalog, standard = version.catalog, version.standard
    own = [*custom_hooks(str(target.path(CUSTOM))), *standard.hooks]
    values = _values(arguments.set, tuning_file.Options(catalog, standard, own))
    detected = Detected([], None, []) if target.is_user else detect(target.root)

    if asks:
        wizard.say(*_findings(target, version, detected))
    hooks = _named_hooks(arguments.hooks, catalog)
    if hooks is None:
        hooks = _default_hooks(version, detected)
        if asks:
            hooks = wizard.choose_hooks(catalog, hooks, _required(version))
    hooks = [*hooks, *_required(version)]
    is_open = "stop-check" in hooks and _CHECK not in values and not standard.locks(_CHECK)
    check = detected.check if is_open else None
    if check and asks and wizard.confirm(f"Run `{check}` before Claude ends a turn?", False):
        values[_CHECK] = check

    choices = {"hooks": hooks, "shell": arguments.shell or _shell(asks)}
    rendering = staging.wanted(target, version, choices)
    plan = staging.stage(target, None, rendering)
    if values:
        plan.put(target.path(TUNING), tuning_file.with_values(target.path(TUNING), values))
        plan.move_to_end(target.answers_path)
    if asks and not arguments.dry_run and not plan.conflicts:
        wizard.say("", "To be written:", *listing(plan))
        if not wizard.confirm("Write these?", True):
            return Outcome(["Nothing was changed."])
    done = f"Installed {', '.join(rendering.choices['hooks']) or 'no hooks'} ({version.name})."
    outcome = carry_out(plan, arguments, done)
    if arguments.dry_run or outcome.status:
        return outcome
    said = [Styled(done, "good")] if asks else outcome.blocks
    notes = _notes(target, version, [] if asks else detected.unreadable)
    return Outcome([*said, *notes, *_next_steps(target, None if asks else check)])


def _target(arguments: Namespace) -> Target:
    if arguments.user and arguments.path:
        raise UserError("Give a PATH or --user, not both.")
    path = arguments.path and Path(arguments.directory, arguments.path).resolve()
    target = Target(path) if path else Target.around(arguments)
    if target.root.exists() and not target.root.is_dir():
        raise UserError(f"{target.root} is not a folder.")
    if not target.is_user and target.claude_dir.resolve() == Target.user().root.resolve():
        raise UserError(
            f"{target.claude_dir} holds your user-level settings. Pass --user for those."
        )
    return target


def _already_set_up(target: Target, arguments: Namespace) -> Outcome:
    """The same command twice is no error; one that asks for something else is."""
    recorded, install = target.answers(), target.install()
    options = tuning_file.Options(install.catalog, install.standard, list(install.custom))
    hooks = _named_hooks(arguments.hooks, install.catalog)
    tuning = {
        f"{h}.{name}": v for h, own in install.tuning.values.items() for name, v in own.items()
    }
    required = set(install.standard.required)
    differences = [
        hooks is not None and set(hooks) - required != set(recorded.hooks) - required,
        any(tuning.get(key) != value for key, value in _values(arguments.set, options).items()),
        arguments.template and given_url(arguments.template) != recorded.url,
        arguments.ref not in (None, recorded.commit),
        arguments.shell not in (None, recorded.choices["shell"]),
    ]
    message = (
        f"{target.root} is already set up. Use {target.command('add')}, `remove` or `config set` "
        f"to change it, and {target.command('update')} for a newer version or another template."
    )
    if any(differences):
        raise UserError(message)
    return Outcome([message])


def _values(assignments: list[str], options: tuning_file.Options) -> dict[str, Any]:
    values = {}
    for assignment in assignments:
        key, equals, typed = assignment.partition("=")
        if not equals:
            raise UserError(f"--set takes KEY=VALUE, as in squeeze.limit=4000, not {assignment}.")
        values[key.strip()] = options.parse(key.strip(), typed)
    return values


def _named_hooks(names: str | None, catalog: Catalog) -> list[str] | None:
    if names is None:
        return None
    return list(catalog.hooks) if names == "all" else names.replace(",", " ").split()


def _required(version: Version) -> list[str]:
    return [hook for hook in version.catalog.hooks if hook in version.standard.required]


def _default_hooks(version: Version, detected: Detected) -> list[str]:
    if version.standard.name:
        return list(version.standard.default)
    usual = [name for name, hook in version.catalog.hooks.items() if hook.is_default]
    return usual + ["format-check"] * bool(detected.formatters)


def _shell(asks: bool) -> str:
    # Git for Windows puts git on PATH, and keeps its shell two folders up.
    git_bash = Path(shutil.which("git") or ".").parent.parent / "bin/sh.exe"
    if os.name != "nt" or shutil.which("sh") or git_bash.exists():
        return "sh"
    shells = {"powershell": "PowerShell", "sh": "sh, which needs Git Bash on Windows"}
    return wizard.choose("Which shell starts the hooks?", shells) if asks else "powershell"


def _findings(target: Target, version: Version, detected: Detected) -> list[Block]:
    found = {
        "Formatters": ", ".join(detected.formatters),
        "Tests": detected.check,
        "Settings": target.path(SETTINGS).exists() and "settings.json is there, and will be merged",
        f"Required by {version.standard.name}": ", ".join(_required(version)),
    }
    return [
        Styled(f"Setting up {target.root}", "heading"),
        *(Indented(f"{label}: {value}") for label, value in found.items() if value),
        *(Indented(Styled(f"Skipped: {problem}", "warning")) for problem in detected.unreadable),
    ]


def _notes(target: Target, version: Version, unreadable: list[str]) -> list[Block]:
    source, notes = Source(version.url), [f"Skipped: {problem}" for problem in unreadable]
    if source.is_only_cached:
        notes.append(
            "The template is a local copy with no git history; `update --template` sets a URL."
        )
    elif source.is_local:
        notes.append(f"The template is known only by a local path: {version.url}")
    if target.answers_path.name == SECOND_ANSWERS:
        notes.append(
            f"Another template is in use here, so plain Copier needs `-a {SECOND_ANSWERS}`."
        )
    if target.is_user:
        notes.append("Cloud sessions ignore user-level hooks; for those, set up the repository.")
    notes += ignoring.sharing_warnings(target) + ignoring.update_warnings(target)
    return [Styled(note, "warning") for note in notes]


def _next_steps(target: Target, check: str | None) -> list[Block]:
    steps = [f"Run {target.command('test')} to see each hook work."]
    if not target.is_user:
        steps.append(f"Commit .claude and {target.answers_path.name}.")
    steps.append("Start a new Claude Code session.")
    if check:
        steps.append(f"To test before each turn ends:\n   ccsetup config set {_CHECK} '{check}'")
    return ["", "Next:", *(Indented(f"{number}. {step}") for number, step in enumerate(steps, 1))]
