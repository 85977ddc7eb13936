"""Everything that `ccsetup test` runs for one target."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from ccsetup.doctor.examine import examine, settings_paths
from ccsetup.engine.config.install import Install, hook_name
from ccsetup.engine.rules import examples
from ccsetup.repo import unused_files
from ccsetup.repo.rules import rules_in
from ccsetup.repo.target import BROKEN_INSTALL, CUSTOM, ORG_HOOKS, SCRIPTS, Target
from ccsetup.selftest.for_copilot import refused_settings
from ccsetup.selftest.live import NO_AGENTS, Binaries, try_live
from ccsetup.selftest.offline import Verdict, try_others, try_ours
from ccsetup.selftest.samples import Samples, samples_of, samples_path
from ccsetup.selftest.scratch import Scratch


def prove(
    target: Target,
    with_others: bool = False,
    binaries: Binaries = NO_AGENTS,
    only: list[str] | None = None,
) -> Iterator[Verdict]:
    if faults := list(_settings_that_stop_all_hooks(target)):
        yield from faults
        return
    if binaries.copilot:
        yield from refused_settings(target)
    install = None
    if target.is_set_up or target.path(SCRIPTS).exists():
        try:
            install = Install(str(target.claude_dir))
        except BROKEN_INSTALL as error:
            yield Verdict.not_run("ccsetup", "loading", f"{error}; run `ccsetup restore --force`")
            return
        yield from _loading_faults(target, install)
        yield from _rules_examples(install)
    hooks = _hooks_to_try(target, install, with_others) if install else []
    hooks = [hook for hook in hooks if only is None or hook in only]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch = Scratch(Path(folder).resolve(), target, install, with_others)
        samples = [samples_of(hook, install, scratch.project) for hook in hooks if install]
        yield from _try_all(scratch, samples, binaries)


def left_out(target: Target, with_others: bool) -> list[str]:
    """What `prove` passes over, and why."""
    notes = [f"{file}." for file in unused_files.unused(target.path(CUSTOM))]
    if with_others:
        return notes
    try:
        install = Install(str(target.claude_dir))
    except BROKEN_INSTALL:
        return notes
    if names := [hook for hook in _working(target, install) if _needs_consent(hook, install)]:
        notes.append(
            f"These have no samples, and were not run: {', '.join(names)}."
            " --all runs them too, with whatever effects they have."
        )
    return notes


def _settings_that_stop_all_hooks(target: Target) -> Iterator[Verdict]:
    paths = settings_paths(target)
    own = {scope: path for scope, path in paths.items() if target.is_user == (scope == "user")}
    for finding in examine(target, own):
        if finding.voids_file or finding.id == "hooks-disabled":
            problem = f"line {finding.line}: {finding.message}"
            yield Verdict.not_run("settings", finding.path.name, problem)


def _loading_faults(target: Target, install: Install) -> Iterator[Verdict]:
    for problem in install.tuning.problems:
        yield Verdict.not_run("tuning", "loading", problem.text)
    for file in _bad_descriptions(target):
        yield Verdict.not_run(hook_name(file.path.name), "loading", str(file))


def _rules_examples(install: Install) -> Iterator[Verdict]:
    for rule in (each.rule for each in rules_in(install) if each.rule.get("examples")):
        problem = "; ".join(examples.failures(rule))
        yield Verdict(
            "policy",
            f"the examples of {rule['id']}",
            False,
            0,
            f"In {rule['id']}, {problem}" if problem else None,
        )


def _bad_descriptions(target: Target) -> Iterator[unused_files.IdleFile]:
    for folder in (CUSTOM, ORG_HOOKS):
        yield from unused_files.bad_descriptions(target.path(folder))


def _working(target: Target, install: Install) -> list[str]:
    """The hooks that are on, and can run."""
    bad = {hook_name(file.path.name) for file in _bad_descriptions(target)}
    return [hook for hook in install.hooks if install.is_on(hook) and hook not in bad]


def _needs_consent(hook: str, install: Install) -> bool:
    """A command with no samples was not written to be tried, and may do anything."""
    return install.is_command(hook) and not samples_path(hook, install).exists()


def _hooks_to_try(target: Target, install: Install, with_others: bool) -> list[str]:
    working = _working(target, install)
    return [hook for hook in working if with_others or not _needs_consent(hook, install)]


def _try_all(scratch: Scratch, hooks: list[Samples], binaries: Binaries) -> Iterator[Verdict]:
    for samples in hooks:
        yield from try_ours(scratch, samples)
    yield from try_others(scratch)
    yield from try_live(scratch, hooks, binaries)
