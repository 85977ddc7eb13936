"""`ccsetup fleet`."""

from argparse import Namespace
from collections import Counter
from pathlib import Path
from typing import Literal

from ccsetup.base import git
from ccsetup.base.errors import UserError
from ccsetup.fleet import jobs, members
from ccsetup.fleet.workers import Job, Row, run_all
from ccsetup.ui.outcome import Block, Indented, Outcome, Styled, Table, Verbatim, count

# Every row has every key, whatever became of its repository.
_STATUS_ROW: Row = {"repository": "", "state": "", "version": None, "behind": None, "edited": [],
                    "broken": [], "breaches": [], "findings": [], "detail": None}  # fmt: skip
_UPDATE_ROW: Row = {"repository": "", "state": "", "from": None, "to": None, "files": [],
                    "kept_edits": [], "pushed": False, "diff": None, "detail": None}  # fmt: skip
_TROUBLE = ("conflict", "failed")


def _run(label: str, job: Job, blank: Row, arguments: Namespace) -> list[Row]:
    found = members.find(Path(arguments.directory), arguments.folders, arguments.manifest)
    return [blank | row for row in run_all(label, job, found, arguments.jobs)]


def status(arguments: Namespace) -> Outcome:
    rows = _run("Checking", jobs.status, _STATUS_ROW, arguments)
    table = Table(
        ("Repository", "Version", "State"),
        [(r["repository"], r["version"] or "", _state(r)) for r in rows],
    )
    return Outcome(
        [table, *_summary(rows)], {"repositories": rows}, int(any(r["state"] != "ok" for r in rows))
    )


def _state(row: Row) -> Styled:
    facts = [
        row["state"] != "needs attention" and row["state"],
        row["behind"] and f"behind {row['behind']}",
        row["edited"] and f"{len(row['edited'])} edited",
        row["broken"] and "broken",
        row["breaches"] and count(len(row["breaches"]), "breach", "breaches"),
        row["findings"] and count(len(row["findings"]), "finding"),
    ]
    style: Literal["good", "bad", "warning"] = "good" if row["state"] == "ok" else "warning"
    is_bad = row["state"] in _TROUBLE or row["breaches"] or row["broken"]
    return Styled(", ".join(filter(None, facts)), "bad" if is_bad else style)


def update(arguments: Namespace) -> Outcome:
    if arguments.push and not arguments.branch:
        raise UserError("--push needs --branch NAME.")
    branch = arguments.branch
    if branch is not None and not git.ask(Path(), "check-ref-format", "--branch", branch):
        raise UserError(f"{branch!r} cannot be the name of a branch.")
    job = jobs.Update(arguments.ref, branch, arguments.push, arguments.dry_run)
    rows = _run("Updating", job, _UPDATE_ROW, arguments)
    diffs: dict[str, list[str]] = {}
    for row in (each for each in rows if each["diff"]):
        diffs.setdefault(row["diff"], []).append(row["repository"])
    blocks: list[Block] = []
    for diff, names in diffs.items():
        blocks += [Styled(", ".join(names), "heading"), Verbatim(diff, is_diff=True)]
    blocks.append(
        Table(("Repository", "Result"), [(row["repository"], _result(row)) for row in rows])
    )
    blocks += _summary(rows) + ["Dry run: nothing was changed."] * arguments.dry_run
    return Outcome(
        blocks, {"repositories": rows}, int(any(row["state"] in _TROUBLE for row in rows))
    )


def _result(row: Row) -> Styled:
    if row["state"] not in ("updated", "would update"):
        return Styled(row["state"], "bad" if row["state"] in _TROUBLE else "faint")
    notes = ", edits kept" * bool(row["kept_edits"]) + ", pushed" * row["pushed"]
    return Styled(f"{row['state']} to {row['to']}{notes}", "good")


def _summary(rows: list[Row]) -> list[Block]:
    states = ", ".join(
        f"{n:,} {state}" for state, n in Counter(row["state"] for row in rows).items()
    )
    blocks: list[Block] = ["", f"{count(len(rows), 'repository', 'repositories')}: {states}."]
    for row in (each for each in rows if each["state"] in _TROUBLE):
        blocks += [Styled(f"{row['repository']}: {row['state']}", "bad"), Indented(row["detail"])]
    return blocks
