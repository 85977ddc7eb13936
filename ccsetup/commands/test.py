"""`ccsetup test`."""

import shutil
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from ccsetup.base.errors import UserError
from ccsetup.proof.offline import Verdict
from ccsetup.proof.suite import prove
from ccsetup.repo.target import Target
from ccsetup.ui import show
from ccsetup.ui.outcome import Block, Indented, Outcome, Styled, Table, count


def run(arguments: Namespace) -> Outcome:
    target, verdicts = Target.around(arguments), []
    claude = _binary(arguments.claude) if arguments.live or arguments.claude else None
    with show.progress("Testing", None) as advance:
        for verdict in prove(target, arguments.all, claude):
            verdicts.append(verdict)
            advance(1)
    failed = [each for each in verdicts if each.problem]
    data = {
        "ok": not failed,
        "results": [{**asdict(each), "ok": not each.problem} for each in verdicts],
    }
    if not verdicts:
        hint = "" if arguments.all else " --all also runs handlers that are not ccsetup's."
        return Outcome([f"There are no hooks to test.{hint}"], data)
    summary = Styled(f"All {count(len(verdicts), 'case')} passed.", "good")
    if failed:
        summary = Styled(f"{len(failed)} of {count(len(verdicts), 'case')} failed.", "bad")
    table = Table(("Hook", "Case", "Model sees", ">ms", ""), [_row(each) for each in verdicts])
    return Outcome([table, *problems(failed), summary], data, int(bool(failed)))


def _binary(given: str | None) -> Path:
    found = shutil.which(str(Path(given).expanduser().absolute()) if given else "claude")
    if not found:
        cause = f"{given} is not a program" if given else "`claude` is not on PATH"
        raise UserError(f"{cause}. Give Claude Code's binary with --claude PATH.")
    return Path(found).absolute()


def _row(verdict: Verdict) -> list[str | Styled]:
    result = Styled("FAIL", "bad") if verdict.problem else Styled("ok", "good")
    case = f"live: {verdict.case}" if verdict.live else verdict.case
    return [
        verdict.hook,
        case,
        "yes" if verdict.model_sees else "no",
        str(verdict.milliseconds),
        result,
    ]


def problems(failed: list[Verdict]) -> list[Block]:
    """Each fault once, under the first case that met it."""
    blocks: list[Block] = []
    for problem, verdict in reversed({each.problem: each for each in reversed(failed)}.items()):
        blocks += [Styled(f"{verdict.hook}, {verdict.case}:", "bad"), Indented(str(problem))]
    return blocks
