"""`ccsetup new`: the wizard, and the same with flags."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ccsetup.adopt.duplicates import replaceable
from ccsetup.adopt.survey import survey
from ccsetup.base import cache
from ccsetup.changes import personal, staging
from ccsetup.changes.plan import Plan
from ccsetup.commands import questions, sharing
from ccsetup.commands.writing import carry_out, listing
from ccsetup.engine.config.install import Install
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.text import count
from ccsetup.repo import ignoring, tuning_file
from ccsetup.repo.answers import Answers
from ccsetup.repo.settings import Settings
from ccsetup.repo.target import SECOND_ANSWERS, SETTINGS, TUNING, Target
from ccsetup.templates.source import Source, Version, first_version, given_url
from ccsetup.ui import wizard
from ccsetup.ui.outcome import Block, Indented, Outcome, Styled


def run(arguments: Namespace) -> Outcome:
    target = _target(arguments)
    with cache.lock(target.root):
        if target.is_set_up:
            return _already_set_up(target, arguments)
        return _set_up(target, arguments)


def _target(arguments: Namespace) -> Target:
    if arguments.user and arguments.path:
        raise UserError("Give a PATH or --user, not both.")
    if arguments.path:
        target = Target(Path(arguments.directory, arguments.path).resolve())
    else:
        target = Target.around(arguments)
    if target.root.exists() and not target.root.is_dir():
        raise UserError(f"{target.root} is not a folder.")
    if not target.is_user and target.claude_dir.resolve() == Target.user().root.resolve():
        raise UserError(
            f"{target.claude_dir} holds your user-level settings. Pass --user for those."
        )
    return target


def _set_up(target: Target, arguments: Namespace) -> Outcome:
    asks = _asks(arguments)
    Settings(target.path(SETTINGS), {})  # A broken file is refused before any question.
    version = first_version(arguments.template, arguments.ref)
    chosen = questions.choose(target, version, arguments, asks)
    rendering = staging.first_rendering(target, version, chosen.hooks, chosen.shell)
    plan = staging.stage(target, None, rendering)
    _add_tuning(plan, target, chosen.tuning)

    personal.follow(plan)
    needed = ignoring.needed(target, rendering.files)
    if asks:
        _offer_to_share(plan, target, needed)
    would_write = not arguments.dry_run and not plan.conflicts
    if asks and would_write and not _is_approved(plan):
        return Outcome(["Nothing was changed."])
    names = ", ".join(rendering.choices["hooks"]) or "no hooks"
    done = f"Installed {names} ({version.name})."
    outcome = carry_out(plan, arguments, done)
    if not would_write:
        return outcome
    said = [Styled(done, "good")] if asks else outcome.blocks  # The wizard has listed the files.
    notes = _notes(target, version, chosen.untold)
    warnings = ignoring.warnings(target, ignoring.sharing(target, needed))
    notes += [Styled(text, "warning") for text in warnings]
    notes += _own_handlers(target, version)
    ending = _next_steps(target, chosen.unoffered)
    if not target.is_user:
        ending += [*sharing.how_to_commit(plan, target), *sharing.pull_request_text(rendering)]
    return Outcome([*said, *notes, *ending])


def _asks(arguments: Namespace) -> bool:
    """Whether the wizard runs. With no terminal, the flags must say what is wanted."""
    if arguments.yes:
        return False
    if wizard.has_terminal():
        return True
    if arguments.dry_run or arguments.set or arguments.hooks is not None:
        return False
    raise UserError("There is no terminal to ask on. Pass --yes for the defaults, or --hooks.")


def _add_tuning(plan: Plan, target: Target, values: dict[str, Any]) -> None:
    if values:
        path = target.path(TUNING)
        plan.put(path, tuning_file.with_values(path, values))
        plan.move_to_end(target.answers_path)


def _offer_to_share(plan: Plan, target: Target, needed: list[str]) -> None:
    if lines := ignoring.cure(target, needed):
        cause = "Git ignores files that teammates need. These lines in .gitignore let them in:"
        wizard.say("", cause, *map(Indented, lines))
        if wizard.confirm("Add them?", True):
            plan.put(target.root / ignoring.GITIGNORE, ignoring.with_lines(target, lines))
            plan.move_to_end(target.answers_path)


def _is_approved(plan: Plan) -> bool:
    wizard.say("", "To be written:", *listing(plan))
    return wizard.confirm("Write these?", True)


def _already_set_up(target: Target, arguments: Namespace) -> Outcome:
    """The same command twice is no error; one that asks for something else is."""
    recorded = target.answers()
    install = target.install()
    differences = [
        _asks_for_other_hooks(arguments.hooks, recorded, install),
        _asks_for_other_tuning(arguments.set, install),
        arguments.template and given_url(arguments.template) != recorded.url,
        arguments.ref not in (None, recorded.commit),
        arguments.shell not in (None, recorded.shell),
    ]
    message = (
        f"{target.root} is already set up. Use {target.command('add')}, `remove` or `config set` "
        f"to change it, and {target.command('update')} for a newer version or another template."
    )
    if any(differences):
        raise UserError(message)
    return Outcome([message])


def _asks_for_other_hooks(names: str | None, recorded: Answers, install: Install) -> bool:
    if names is None:
        return False
    named = set(questions.named_hooks(names, install.catalog))
    required = set(install.standard.required)
    return named - required != set(recorded.hooks) - required


def _asks_for_other_tuning(assignments: list[str], install: Install) -> bool:
    values = questions.assigned_values(assignments, tuning_file.Options.of(install))
    for key, value in values.items():
        hook, _, option = key.partition(".")
        if install.tuning.values.get(hook, {}).get(option) != value:
            return True
    return False


def _notes(target: Target, version: Version, unreadable: list[str]) -> list[Block]:
    notes = [f"Skipped: {problem}" for problem in unreadable]
    source = Source(version.url)
    if source.is_only_cached:
        notes.append(
            "The template is a local copy with no git history; `update --template` sets a URL."
        )
    elif source.is_local:
        notes.append(
            f"The template is known only by a local path, which teammates lack: {version.url}"
        )
    if target.answers_path.name == SECOND_ANSWERS:
        notes.append(
            f"Another template is in use here, so plain Copier needs `-a {SECOND_ANSWERS}`."
        )
    if target.is_user:
        notes.append("Cloud sessions ignore user-level hooks; for those, set up the repository.")
    return [Styled(note, "warning") for note in notes]


def _own_handlers(target: Target, version: Version) -> list[Block]:
    adoptable = survey(target, version.catalog.hooks).adoptable
    if not adoptable:
        return []
    handlers = count(len(adoptable), "handler")
    adopt = target.command("adopt")
    lines: list[Block] = [f"settings.json has {handlers} of your own that {adopt} can take over."]
    for hook, names in replaceable(adoptable).items():
        if hook in version.catalog.hooks:
            lines.append(Indented(f"Our {hook} hook may replace {', '.join(names)}."))
    return lines


def _next_steps(target: Target, unoffered: dict[str, Any]) -> list[Block]:
    steps = [f"Run {target.command('test')} to see each hook work."]
    steps.append("Start a new Claude Code session, and trust the folder if it asks.")
    steps += questions.as_steps(unoffered)
    numbered = [Indented(f"{number}. {step}") for number, step in enumerate(steps, 1)]
    return ["", "Next:", *numbered]
