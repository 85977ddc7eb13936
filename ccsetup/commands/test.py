"""`ccsetup test`."""

import os
import shutil
import sys
import tempfile
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from ccsetup.agents.claude import version
from ccsetup.agents.claude.driver import Claude
from ccsetup.agents.copilot.driver import Copilot
from ccsetup.doctor import routes_view
from ccsetup.doctor.routes import State
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.text import count
from ccsetup.org.standard import HOOKS
from ccsetup.org.trial import itself_or_sample
from ccsetup.repo import unused_files
from ccsetup.repo.target import Target
from ccsetup.selftest.live import Binaries
from ccsetup.selftest.offline import Verdict
from ccsetup.selftest.routes import try_routes
from ccsetup.selftest.suite import left_out, prove
from ccsetup.ui import show
from ccsetup.ui.outcome import Block, Indented, Outcome, Styled, Table, printable

_CASE_PREFIXES = {None: "", Claude.name: "live: ", Copilot.name: "copilot: "}


def run(arguments: Namespace) -> Outcome:
    target = Target.around(arguments)
    binaries = Binaries(_claude(arguments), _copilot(arguments.copilot))
    about_claude = _check_version(binaries.claude) if binaries.claude else {}
    with itself_or_sample(target) as tried:
        verdicts = _collect(tried, arguments.all, binaries)
        notes = left_out(tried, arguments.all)
        states = try_routes(tried, binaries.claude) if binaries.claude else None
    if target.is_org_template:
        notes += [f"{file}." for file in unused_files.unused(target.root / HOOKS)]
    outcome = _outcome(verdicts, notes, states, arguments.all)
    return replace(outcome, data=outcome.data | about_claude)


def _check_version(binary: Path) -> dict[str, object]:
    """An old one is named at once, since it may fail in any way later."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        found = Claude(binary, Path(folder), Path(folder)).version()
    is_too_old = found is not None and found < version.OLDEST
    if found and is_too_old:
        print(printable(f"{version.too_old(found)}. Update {binary}."), file=sys.stderr)
    return {"claude_version": str(found) if found else None, "claude_too_old": is_too_old}


def _outcome(
    verdicts: list[Verdict], notes: list[str], states: list[State] | None, with_others: bool
) -> Outcome:
    failed = [each for each in verdicts if each.problem]
    data = {"ok": not failed, **_as_json(verdicts), "left_out": notes}
    said = _warnings([*_unsupported_notes(verdicts), *notes])
    if states is not None:
        said += routes_view.described(states)
        data["routes"] = routes_view.as_json(states)
    if not verdicts:
        hint = "" if with_others else " --all also runs handlers that are not ccsetup's."
        return Outcome([f"There are no hooks to test.{hint}", *said], data)
    table = Table(("Hook", "Case", "Model sees", ">ms", ""), [_row(each) for each in verdicts])
    blocks = [table, *problems(failed), *said, _summary(verdicts)]
    return Outcome(blocks, data, int(bool(failed)))


def _as_json(verdicts: list[Verdict]) -> dict[str, object]:
    results, unsupported = [], []
    for each in verdicts:
        case = {"hook": each.hook, "case": each.case, "agent": each.agent}
        if each.why_unsupported:
            unsupported.append({**case, "reason": each.why_unsupported})
        else:
            results.append(
                {
                    **case,
                    "model_sees": each.model_sees,
                    "milliseconds": each.milliseconds,
                    "problem": each.problem,
                    "live": each.agent is not None,
                    "ok": not each.problem,
                }
            )
    return {"results": results, "unsupported": unsupported}


def _collect(target: Target, with_others: bool, binaries: Binaries) -> list[Verdict]:
    verdicts = []
    with show.progress("Testing", None) as advance:
        for verdict in prove(target, with_others, binaries):
            verdicts.append(verdict)
            advance(1)
    return verdicts


def _unsupported_notes(verdicts: list[Verdict]) -> list[str]:
    reasons = [(each.hook, each.why_unsupported) for each in verdicts if each.why_unsupported]
    return [
        f"Unsupported, in {hook}: {reason.rstrip('.')}." for hook, reason in dict.fromkeys(reasons)
    ]


def _warnings(notes: list[str]) -> list[Block]:
    return [Styled(note, "warning") for note in notes]


def _summary(verdicts: list[Verdict]) -> Styled:
    failed = sum(1 for each in verdicts if each.problem)
    unsupported = sum(1 for each in verdicts if each.why_unsupported)
    tried = count(len(verdicts) - unsupported, "case")
    rest = f" Not played, as unsupported: {unsupported}." if unsupported else ""
    if failed:
        return Styled(f"{failed} of {tried} failed.{rest}", "bad")
    return Styled(f"All {tried} passed.{rest}", "good")


def _claude(arguments: Namespace) -> Path | None:
    advice = "Give Claude Code's binary with --claude PATH."
    if arguments.claude:
        return _program(arguments.claude, advice)
    if not arguments.live:
        return None
    if found := shutil.which("claude"):
        return Path(found).absolute()
    raise UserError(f"`claude` is not on PATH. {advice}")


def _copilot(given: str | None) -> Path | None:
    if given is None:
        return None
    return _program(given, "Give Copilot CLI's binary with --copilot PATH.")


def _program(given: str, advice: str) -> Path:
    if found := shutil.which(str(Path(os.path.expanduser(given)).absolute())):
        return Path(found)
    raise UserError(f"{given} is not a program. {advice}")


def _row(verdict: Verdict) -> list[str | Styled]:
    if verdict.why_unsupported:
        return [verdict.hook, _label(verdict), "", "", Styled("unsupported", "warning")]
    result = Styled("FAIL", "bad") if verdict.problem else Styled("ok", "good")
    model_sees = "yes" if verdict.model_sees else "no"
    return [verdict.hook, _label(verdict), model_sees, str(verdict.milliseconds), result]


def _label(verdict: Verdict) -> str:
    return _CASE_PREFIXES[verdict.agent] + verdict.case


def problems(failed: list[Verdict]) -> list[Block]:
    """Each fault once, under the first case that met it."""
    first_met: dict[str | None, Verdict] = {}
    for verdict in failed:
        first_met.setdefault(verdict.problem, verdict)
    blocks: list[Block] = []
    for problem, verdict in first_met.items():
        blocks += [Styled(f"{verdict.hook}, {_label(verdict)}:", "bad"), Indented(str(problem))]
    return blocks
