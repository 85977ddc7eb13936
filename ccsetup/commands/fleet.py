"""`ccsetup fleet`."""

from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ccsetup.base import git
from ccsetup.base.errors import UserError
from ccsetup.fleet import jobs, members
from ccsetup.fleet.rows import Row, StatusRow, UpdateRow, as_json, is_trouble
from ccsetup.fleet.workers import run_all
from ccsetup.ui.outcome import Block, Indented, Outcome, Styled, Table, Verbatim, count


def status(arguments: Namespace) -> Outcome:
    rows = run_all("Checking", jobs.Status(), _members(arguments), arguments.jobs)
    cells = [(row.repository, row.version or "", _state(row)) for row in rows]
    table = Table(("Repository", "Version", "State"), cells)
    needs_attention = any(row.state != "ok" for row in rows)
    return Outcome([table, *_summary(rows)], _data(rows), int(needs_attention))


def _state(row: StatusRow) -> Styled:
    text = ", ".join(_facts(row))
    if is_trouble(row) or row.breaches or row.broken:
        return Styled(text, "bad")
    return Styled(text, "good" if row.state == "ok" else "warning")


def _facts(row: StatusRow) -> list[str]:
    facts: list[str] = []
    if row.state != "needs attention":
        facts.append(row.state)
    if row.behind:
        facts.append(f"behind {row.behind}")
    if row.edited:
        facts.append(f"{len(row.edited)} edited")
    if row.broken:
        facts.append("broken")
    if row.breaches:
        facts.append(count(len(row.breaches), "breach", "breaches"))
    if row.findings:
        facts.append(count(len(row.findings), "finding"))
    return facts


def update(arguments: Namespace) -> Outcome:
    _check_branch(arguments.branch, arguments.push)
    job = jobs.Update(arguments.ref, arguments.branch, arguments.push, arguments.dry_run)
    rows = run_all("Updating", job, _members(arguments), arguments.jobs)
    table = Table(("Repository", "Result"), [(row.repository, _result(row)) for row in rows])
    blocks = [*_diffs(rows), table, *_summary(rows)]
    if arguments.dry_run:
        blocks.append("Dry run: nothing was changed.")
    return Outcome(blocks, _data(rows), int(any(map(is_trouble, rows))))


def _check_branch(branch: str | None, push: bool) -> None:
    if push and not branch:
        raise UserError("--push needs --branch NAME.")
    if branch is not None and not git.ask(Path(), "check-ref-format", "--branch", branch):
        raise UserError(f"{branch!r} cannot be the name of a branch.")


def _diffs(rows: list[UpdateRow]) -> list[Block]:
    """Each diff once, under the repositories that share it."""
    sharing: dict[str, list[str]] = {}
    for row in rows:
        if row.diff:
            sharing.setdefault(row.diff, []).append(row.repository)
    blocks: list[Block] = []
    for diff, names in sharing.items():
        blocks += [Styled(", ".join(names), "heading"), Verbatim(diff, is_diff=True)]
    return blocks


def _result(row: UpdateRow) -> Styled:
    if is_trouble(row):
        return Styled(row.state, "bad")
    if row.state not in ("updated", "would update"):
        return Styled(row.state, "faint")
    facts = [f"{row.state} to {row.new_version}"]
    if row.kept_edits:
        facts.append("edits kept")
    if row.pushed:
        facts.append("pushed")
    return Styled(", ".join(facts), "good")


def _members(arguments: Namespace) -> list[members.Member]:
    return members.find(Path(arguments.directory), arguments.folders, arguments.manifest)


def _data(rows: Sequence[Row]) -> dict[str, object]:
    return {"repositories": [as_json(row) for row in rows]}


def _summary(rows: Sequence[Row]) -> list[Block]:
    tally = Counter(row.state for row in rows)
    states = ", ".join(f"{number:,} {state}" for state, number in tally.items())
    blocks: list[Block] = ["", f"{count(len(rows), 'repository', 'repositories')}: {states}."]
    for row in filter(is_trouble, rows):
        blocks += [Styled(f"{row.repository}: {row.state}", "bad"), Indented(row.detail or "")]
    return blocks
