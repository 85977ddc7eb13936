"""Everything that `ccsetup test` runs for one target."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from ccsetup.checks import shape
from ccsetup.checks.examine import examine, settings_paths
from ccsetup.proof.live import try_live
from ccsetup.proof.offline import Verdict, try_others, try_ours
from ccsetup.proof.scratch import Scratch
from ccsetup.repo.target import SCRIPTS, Target
from runtime.install import Install


def prove(
    target: Target, with_others: bool = False, claude: Path | None = None
) -> Iterator[Verdict]:
    paths = {s: p for s, p in settings_paths(target).items() if target.is_user == (s == "user")}
    findings = examine(target, paths)
    fatal = [f for f in findings if shape.VOIDS_FILE in f.message or f.id == "hooks-disabled"]
    for finding in fatal:
        yield Verdict(
            "settings", finding.path.name, False, 0, f"line {finding.line}: {finding.message}"
        )
    if fatal:
        return
    install = None
    if target.is_set_up or target.path(SCRIPTS).exists():
        try:
            install = Install(str(target.claude_dir))
        except (OSError, ValueError, LookupError, TypeError) as error:
            yield Verdict("ccsetup", "loading", False, 0, f"{error}; run `ccsetup restore --force`")
            return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch = Scratch(Path(folder).resolve(), target, install, with_others)
        hooks = [h for h in install.hooks if install.is_on(h)] if install else []
        if install:
            yield from (
                Verdict("tuning", "loading", False, 0, p.text) for p in install.tuning.problems
            )
            yield from try_ours(scratch, install, hooks)
        yield from try_others(scratch)
        if install and claude:
            yield from try_live(scratch, install, hooks, claude)
