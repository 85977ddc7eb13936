"""`ccsetup fleet`."""

import shlex
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ccsetup.base import git
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.text import count
from ccsetup.fleet import jobs, members
from ccsetup.fleet.forges import Wishes
from ccsetup.fleet.pull_requests import PullRequests
from ccsetup.fleet.rows import FAULTS, Row, StatusRow, UpdateRow, as_json, is_trouble
from ccsetup.fleet.workers import run_all
from ccsetup.repo import ignoring
from ccsetup.templates.source import Source, given_url
from ccsetup.ui.outcome import Block, Indented, Outcome, Styled, Table, Verbatim


def status(arguments: Namespace) -> Outcome:
    faults = _chosen_faults(arguments.fail_on, arguments.template)
    job = jobs.Status(_template(arguments), arguments.fetch)
    rows = run_all("Checking", job, _members(arguments), arguments.jobs)
    cells = [(row.repository, row.version or "", _state(row)) for row in rows]
    table = Table(("Repository", "Version", "State"), cells)
    fails = any(_fails(row, faults) for row in rows)
    blocks = [table, *_summary(rows)]
    for row in rows:
        if row.ignored:
            blocks += [Styled(row.repository, "warning"), Indented(ignoring.lack(row.ignored))]
    return Outcome(blocks, _data(rows), int(fails))


def _chosen_faults(typed: str | None, template: str | None) -> list[str] | None:
    if typed is None:
        return None
    names = typed.replace(",", " ").split()
    if not names or not FAULTS.keys() >= set(names):
        raise UserError(f"--fail-on takes any of {', '.join(FAULTS)}, not {typed!r}.")
    if "other-template" in names and not template:
        raise UserError("--fail-on other-template needs --template SOURCE.")
    return names


def _fails(row: StatusRow, faults: list[str] | None) -> bool:
    """A repository that could not be read might have any fault."""
    if faults is None:
        return row.state != "ok"
    return is_trouble(row) or any(FAULTS[name](row) for name in faults)


def _template(arguments: Namespace) -> str | None:
    if arguments.template == "":  # As from a variable that is not set.
        raise UserError("--template needs a git URL or a path.")
    return given_url(arguments.template) if arguments.template else None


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
    _check_branch(arguments)
    job = jobs.Update(
        template=_template(arguments),
        ref=arguments.ref,
        set_up=arguments.set_up,
        branch=arguments.branch,
        push=arguments.push or arguments.pr,
        propose=arguments.pr and not arguments.dry_run,
        dry_run=arguments.dry_run,
    )
    fleet = _members(arguments)
    if job.template:
        _ = Source(job.template).wanted(job.ref).catalog  # A wrong one is refused once.
    if job.propose:
        rows = _with_pull_requests(job, fleet, arguments)
    else:
        rows = run_all("Updating", job, fleet, arguments.jobs)
    table = Table(("Repository", "Result"), [(row.repository, _result(row)) for row in rows])
    blocks = [*_diffs(rows), table, *_summary(rows)]
    if any(row.state == "conflict" for row in rows):
        blocks.append(_about_conflicts(job))
    if arguments.dry_run:
        blocks.append("Dry run: nothing was changed.")
    return Outcome(blocks, _data(rows), int(any(map(is_trouble, rows))))


def _about_conflicts(job: jobs.Update) -> str:
    words = ["ccsetup", "update"]
    if job.template:
        words += ["--template", job.template]
    if job.ref:
        words += ["--ref", job.ref]
    return f"To see and settle a conflict, run `{shlex.join(words)}` in that repository."


def _with_pull_requests(
    job: jobs.Update, fleet: list[members.Member], arguments: Namespace
) -> list[UpdateRow]:
    pulls = PullRequests(fleet, _wishes(arguments), tell=lambda text: print(text, file=sys.stderr))
    rows = {member: job.failed(member, why) for member, why in pulls.obstacles.items()}
    ready = [member for member in fleet if member not in rows]
    rows.update(
        zip(ready, run_all("Updating", job, ready, arguments.jobs, pulls.settle), strict=True)
    )
    return [rows[member] for member in fleet]


def _wishes(arguments: Namespace) -> Wishes:
    def names(given: list[str]) -> list[str]:
        return [name.strip() for name in ",".join(given).split(",") if name.strip()]

    return Wishes(names(arguments.label), names(arguments.reviewer), arguments.draft)


def _check_branch(arguments: Namespace) -> None:
    branch = arguments.branch
    if any(_wishes(arguments)) and not arguments.pr:
        raise UserError("--label, --reviewer and --draft need --pr.")
    if arguments.pr and not branch:
        raise UserError("--pr needs --branch NAME.")
    if arguments.push and not branch:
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
    proposed = []
    if row.pull_request:
        proposed.append(f"pull request {row.pull_request_state}: {row.pull_request}")
    if row.state not in ("updated", "would update"):
        return Styled(", ".join([row.state, *proposed]), "faint")
    facts = [f"{row.state} to {row.new_version}"]
    if row.set_up:
        verb = "set up" if row.state == "updated" else "would set up"
        facts = [f"{verb} at {row.new_version}"]
    if row.kept_edits:
        facts.append("edits kept")
    if row.pushed:
        facts.append("pushed")
    return Styled(", ".join(facts + proposed), "good")


def _members(arguments: Namespace) -> list[members.Member]:
    return members.find(Path(arguments.directory), arguments.folders, arguments.manifest)


def _data(rows: Sequence[Row]) -> dict[str, object]:
    return {"repositories": [as_json(row) for row in rows]}


def _summary(rows: Sequence[Row]) -> list[Block]:
    tally = Counter(row.state for row in rows)
    states = ", ".join(f"{number:,} {state}" for state, number in tally.items())
    blocks: list[Block] = ["", f"{count(len(rows), 'repository', 'repositories')}: {states}."]
    sharing: dict[tuple[str, str], list[str]] = {}  # A cause that many have is said once.
    for row in filter(is_trouble, rows):
        sharing.setdefault((row.state, row.detail or ""), []).append(row.repository)
    for (state, detail), names in sharing.items():
        blocks += [Styled(f"{', '.join(names)}: {state}", "bad"), Indented(detail)]
    return blocks
