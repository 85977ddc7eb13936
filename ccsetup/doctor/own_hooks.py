"""Examines the team's own hooks and rules: those that will never act, and described commands."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ccsetup.base import files
from ccsetup.doctor import behaviour, startup
from ccsetup.doctor.checkout import Checkout
from ccsetup.doctor.findings import Finding, Scope, SettingsFile
from ccsetup.doctor.invocation import Invocation
from ccsetup.engine.config.install import Install
from ccsetup.engine.config.wiring import Handler
from ccsetup.engine.system.jsondoc import Document
from ccsetup.repo import unused_files
from ccsetup.repo.target import BROKEN_INSTALL, CUSTOM, Target

_PREVENTED_BY_THE_DISPATCHER = ("stop-unguarded",)


def check(target: Target, settings_env: set[str]) -> Iterator[Finding]:
    scope: Scope = "user" if target.is_user else "project"
    yield from _idle_files(target, scope)
    yield from _bad_rules(target, scope)
    project = None if target.is_user else target.root
    checkout = Checkout(project)
    for hook in target.command_hooks():
        document = Document(files.read(Path(hook.path)), hook.path)
        file = SettingsFile(Path(hook.path), scope, document, document.get())
        call = Invocation(file, Handler(hook.event, hook.matcher, file.value, ()), project)
        found = [*startup.check(call, checkout), *behaviour.check(call, settings_env)]
        yield from (each for each in found if each.id not in _PREVENTED_BY_THE_DISPATCHER)


def _bad_rules(target: Target, scope: Scope) -> Iterator[Finding]:
    with suppress(*BROKEN_INSTALL):
        for problem in Install(str(target.claude_dir)).tuning.problems:
            if problem.key.endswith(".rules") and problem.path:
                message = f"{problem.text.partition(': ')[2]}."
                fix = "Correct it. Until then the rule does not act."
                yield Finding(
                    "bad-rule", "error", Path(problem.path), scope, problem.line, message, fix
                )


def _idle_files(target: Target, scope: Scope) -> Iterator[Finding]:
    folder = target.path(CUSTOM)
    for file in unused_files.bad_descriptions(folder):
        fix = f"Correct that, then run {target.command('restore')} to wire it."
        yield Finding("bad-description", "error", file.path, scope, 1, f"{file}.", fix)
    for file in unused_files.unused(folder):
        fix = "Describe it in a NAME.hook.json, or delete it. A helper's name starts with _."
        yield Finding("unused-file", "warning", file.path, scope, 1, f"{file}.", fix)
