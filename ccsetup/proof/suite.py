"""Everything that `ccsetup test` runs for one target."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from ccsetup.checks.examine import examine, settings_paths
from ccsetup.proof.live import try_live
from ccsetup.proof.offline import Verdict, try_others, try_ours
from ccsetup.proof.samples import Samples, samples_of
from ccsetup.proof.scratch import Scratch
from ccsetup.repo.target import SCRIPTS, Target
from runtime.install import Install


def prove(
    target: Target, with_others: bool = False, claude: Path | None = None
) -> Iterator[Verdict]:
    if faults := list(_settings_that_stop_all_hooks(target)):
        yield from faults
        return
    install = None
    if target.is_set_up or target.path(SCRIPTS).exists():
        try:
            install = Install(str(target.claude_dir))
        except (OSError, ValueError, LookupError, TypeError) as error:
            yield Verdict.not_run("ccsetup", "loading", f"{error}; run `ccsetup restore --force`")
            return
        for problem in install.tuning.problems:
            yield Verdict.not_run("tuning", "loading", problem.text)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch = Scratch(Path(folder).resolve(), target, install, with_others)
        yield from _try_all(scratch, _samples(install, scratch), claude)


def _settings_that_stop_all_hooks(target: Target) -> Iterator[Verdict]:
    paths = settings_paths(target)
    own = {scope: path for scope, path in paths.items() if target.is_user == (scope == "user")}
    for finding in examine(target, own):
        if finding.voids_file or finding.id == "hooks-disabled":
            problem = f"line {finding.line}: {finding.message}"
            yield Verdict.not_run("settings", finding.path.name, problem)


def _samples(install: Install | None, scratch: Scratch) -> list[Samples]:
    if install is None:
        return []
    hooks = filter(install.is_on, install.hooks)
    return [samples_of(hook, install, scratch.project) for hook in hooks]


def _try_all(scratch: Scratch, hooks: list[Samples], claude: Path | None) -> Iterator[Verdict]:
    for samples in hooks:
        yield from try_ours(scratch, samples)
    yield from try_others(scratch)
    if claude:
        for samples in hooks:
            yield from try_live(scratch, samples, claude)
