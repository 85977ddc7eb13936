"""The one path from answers to a plan, for every command that changes an install."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ccsetup.changes import cspell_words
from ccsetup.changes.plan import Plan
from ccsetup.changes.reconcile import Reconciler
from ccsetup.engine.config.install import custom_hooks
from ccsetup.engine.dispatch.command_hooks.definition import Definition
from ccsetup.engine.system.errors import UserError
from ccsetup.repo import answers, command_events, json_style
from ccsetup.repo.answers import Answers
from ccsetup.repo.settings import Settings, Wiring
from ccsetup.repo.target import CUSTOM, MODULE, SCRIPTS, SETTINGS, Target
from ccsetup.templates.render import Rendering, render
from ccsetup.templates.source import Source, Version


@dataclass(frozen=True)
class Installed:
    """An install, and what its files were before anyone edited them."""

    target: Target
    answers: Answers
    source: Source
    pristine: Rendering

    @staticmethod
    def at(
        target: Target, source: Source | None = None, moved_to: Source | None = None
    ) -> "Installed":
        """`moved_to` is asked for the installed version if its own source no longer has it."""
        recorded = target.answers()
        source = source or Source(recorded.url, base=target.root)
        pristine = render(source.installed(recorded.commit, moved_to), recorded.choices)
        return Installed(target, recorded, source, pristine)

    @property
    def version(self) -> Version:
        return self.pristine.version

    @property
    def runs_commands(self) -> bool:
        """Whether this version knows command hooks."""
        return self.version.catalog.format >= 2

    def wanted(
        self, version: Version | None = None, extra: Iterable[Definition] = (), **changes: Any
    ) -> Rendering:
        choices = {**self.answers.choices, **changes}
        return wanted(self.target, version or self.version, choices, extra=extra)


def wanted(
    target: Target,
    version: Version,
    choices: dict[str, Any],
    events: Iterable[str] = (),
    extra: Iterable[Definition] = (),
    hooks_from: Target | None = None,
) -> Rendering:
    """The render for these choices, wired for the target's own hooks or those of `hooks_from`.

    `events` and `extra` stand for the Python hooks and command hooks that are not on disk yet.
    """
    owner = hooks_from or target
    known = version.catalog.events
    needed = {*owner.custom_events(known), *events}
    derived = {
        "custom_events": [event for event in known if event in needed],
        "command_events": command_events.needs([*owner.command_hooks(), *extra]),
        "user_dir": target.root.as_posix() if target.is_user else "",
    }
    return render(version, choices | derived)


def first_rendering(target: Target, version: Version, hooks: list[str], shell: str) -> Rendering:
    style = {} if target.is_user else json_style.for_our_folders(target.root)
    return wanted(target, version, {"hooks": hooks, "shell": shell, "json_style": style})


def stage(
    target: Target, old: Installed | None, new: Rendering | None, conflict: str | None = None
) -> Plan:
    """The plan that turns `old` into `new`. None stands for no install."""
    plan = Plan(target.root)
    old_files = old.pristine.files if old else {}
    new_files = new.files if new else {}
    if new:
        _refuse_taken_names(target, new.version, new_files.keys() - old_files.keys())
    Reconciler(plan, target.path, old_files, new_files, conflict).reconcile()
    if old is None:
        cspell_words.add(plan)
    record(plan, target, old.answers if old else None, new, rewire=False)
    return plan


def _refuse_taken_names(target: Target, version: Version, added: set[str]) -> None:
    """A custom hook would stop running once a built-in one of its name is installed."""
    for name, path in custom_hooks(str(target.path(CUSTOM))).items():
        hook = version.catalog.hook(name)
        if hook.gives_way and f"{SCRIPTS}{hook.module}.py" in added:
            raise UserError(f"ccsetup's {name} hook would take the place of {path}. Rename that.")


def record(
    plan: Plan, target: Target, before: Answers | None, new: Rendering | None, rewire: bool
) -> None:
    """Add the wiring and the answers. Unless `rewire`, wiring that is as it was is left alone."""
    had, added = (before.settings_had, before.settings_added) if before else ({}, [])
    settings = Settings(target.path(SETTINGS), had, added)
    if rewire or settings.before is None or not _is_same_wiring(before, new):
        plan.put(target.path(SETTINGS), settings.wired(new.wiring if new else Wiring()))
    if new is None:
        cspell_words.remove(plan)
    _order_so_that_hooks_keep_working(plan, target)
    # The answers come last: until they are written, running the command again does the same.
    _put_answers(plan, target, before, new, settings)


def _put_answers(
    plan: Plan, target: Target, before: Answers | None, new: Rendering | None, settings: Settings
) -> None:
    if new is None:
        plan.put(target.answers_path, None)
        return
    version = new.version
    name = before.commit if before and version.is_called(before.commit) else version.name
    recorded = answers.completed(new.answers, version.url, name, settings.had, settings.added)
    if before is None or not _says_the_same(target, recorded):
        plan.put(target.answers_path, recorded)


def _is_same_wiring(before: Answers | None, new: Rendering | None) -> bool:
    if before is None or new is None:
        return False
    return bool(before.wiring_id == answers.parse(new.answers)["wiring_id"])


def _order_so_that_hooks_keep_working(plan: Plan, target: Target) -> None:
    """A script is there before it is named, and goes only once it no longer is."""
    removed = [path for path, change in plan.changes.items() if change.after is None]
    module = [path for path in plan.changes if path.is_relative_to(target.path(MODULE))]
    # The module starts scripts too, so it comes after them and goes before them.
    scripts = [path for path in removed if path not in module]
    plan.move_to_end(target.path(f"{SCRIPTS}installed.json"), target.path(SETTINGS))
    plan.move_to_end(*module, *scripts)


def _says_the_same(target: Target, recorded: bytes) -> bool:
    present = target.answers_path.read_text(encoding="utf-8-sig")
    return answers.parse(present) == answers.parse(recorded.decode())
