"""`ccsetup test`."""

import shutil
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from ccsetup.base.errors import UserError
from ccsetup.checks.routes import State
from ccsetup.org.standard import HOOKS
from ccsetup.org.trial import itself_or_sample
from ccsetup.proof.offline import Verdict
from ccsetup.proof.routes import try_routes
from ccsetup.proof.suite import left_out, prove
from ccsetup.repo import idle_files
from ccsetup.repo.target import Target
from ccsetup.ui import routes, show
from ccsetup.ui.outcome import Block, Indented, Outcome, Styled, Table, count


def run(arguments: Namespace) -> Outcome:
    target = Target.around(arguments)
    claude = _binary(arguments.claude) if arguments.live or arguments.claude else None
    with itself_or_sample(target) as tried:
        verdicts = _collect(tried, arguments.all, claude)
        notes = left_out(tried, arguments.all)
        states = try_routes(tried, claude) if claude else None
    if target.is_org_template:
        notes += [f"{file}." for file in idle_files.unused(target.root / HOOKS)]
    return _outcome(verdicts, notes, states, arguments.all)


def _outcome(
    verdicts: list[Verdict], notes: list[str], states: list[State] | None, with_others: bool
) -> Outcome:
    failed = [each for each in verdicts if each.problem]
    results = [{**asdict(each), "ok": not each.problem} for each in verdicts]
    data = {"ok": not failed, "results": results, "left_out": notes}
    said = _warnings(notes)
    if states is not None:
        said += routes.described(states)
        data["routes"] = routes.as_json(states)
    if not verdicts:
        hint = "" if with_others else " --all also runs handlers that are not ccsetup's."
        return Outcome([f"There are no hooks to test.{hint}", *said], data)
    table = Table(("Hook", "Case", "Model sees", ">ms", ""), [_row(each) for each in verdicts])
    blocks = [table, *problems(failed), *said, _summary(len(failed), len(verdicts))]
    return Outcome(blocks, data, int(bool(failed)))


def _collect(target: Target, with_others: bool, claude: Path | None) -> list[Verdict]:
    verdicts = []
    with show.progress("Testing", None) as advance:
        for verdict in prove(target, with_others, claude):
            verdicts.append(verdict)
            advance(1)
    return verdicts


def _warnings(notes: list[str]) -> list[Block]:
    return [Styled(note, "warning") for note in notes]


def _summary(failed: int, tried: int) -> Styled:
    if failed:
        return Styled(f"{failed} of {count(tried, 'case')} failed.", "bad")
    return Styled(f"All {count(tried, 'case')} passed.", "good")


def _binary(given: str | None) -> Path:
    if given:
        found = shutil.which(str(Path(given).expanduser().absolute()))
        cause = f"{given} is not a program"
    else:
        found = shutil.which("claude")
        cause = "`claude` is not on PATH"
    if not found:
        raise UserError(f"{cause}. Give Claude Code's binary with --claude PATH.")
    return Path(found).absolute()


def _row(verdict: Verdict) -> list[str | Styled]:
    result = Styled("FAIL", "bad") if verdict.problem else Styled("ok", "good")
    case = f"live: {verdict.case}" if verdict.live else verdict.case
    model_sees = "yes" if verdict.model_sees else "no"
    return [verdict.hook, case, model_sees, str(verdict.milliseconds), result]


def problems(failed: list[Verdict]) -> list[Block]:
    """Each fault once, under the first case that met it."""
    first_met: dict[str | None, Verdict] = {}
    for verdict in failed:
        first_met.setdefault(verdict.problem, verdict)
    blocks: list[Block] = []
    for problem, verdict in first_met.items():
        blocks += [Styled(f"{verdict.hook}, {verdict.case}:", "bad"), Indented(str(problem))]
    return blocks
