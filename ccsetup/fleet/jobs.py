"""What is done to one repository of a fleet."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from ccsetup.base.errors import UserError
from ccsetup.changes import updating
from ccsetup.changes.drift import find_drift
from ccsetup.changes.plan import Plan
from ccsetup.checks.examine import examine
from ccsetup.fleet.branch import Branch
from ccsetup.fleet.members import Member
from ccsetup.fleet.workers import Row, load
from ccsetup.repo.target import SETTINGS, Target


def status(member: Member, run_folder: Path) -> Row:
    target = Target(member.path)
    findings = [finding.id for finding in examine(target, {"project": target.path(SETTINGS)})]
    if not target.is_set_up:
        return {"state": "not set up", "findings": findings}
    installed = load(target, run_folder)
    drift, newer = find_drift(installed), updating.waiting(installed)
    missing = [f"{name} is missing" for name in drift.missing]
    return {
        "state": "needs attention" if drift or newer or findings else "ok",
        "version": installed.answers.commit,
        "behind": newer and newer.name,
        "edited": drift.edited,
        "broken": missing + drift.broken + drift.wiring + drift.tuning,
        "breaches": drift.breaches,
        "findings": findings,
    }


@dataclass(frozen=True)
class Update:
    ref: str | None
    branch: str | None
    push: bool
    dry_run: bool

    def __call__(self, member: Member, run_folder: Path) -> Row:
        if member.url and not (self.push or self.dry_run):
            raise UserError("It has no checkout here. Pass --branch NAME and --push.")
        if self.branch:
            with tempfile.TemporaryDirectory() as scratch:
                return self._on_branch(Branch(member.path, self.branch, Path(scratch)), run_folder)
        row, plan = self._plan(Target(member.path), run_folder)
        if plan:
            plan.apply()
        return row

    def _on_branch(self, branch: Branch, run_folder: Path) -> Row:
        row, plan = self._plan(branch.target, run_folder)
        if plan:
            branch.commit(plan, row["to"])
        is_ready = row["state"] in ("updated", "current") and not self.dry_run
        if self.push and is_ready and branch.is_unpushed:
            try:
                branch.push()
            except UserError:
                branch.take_back()
                raise
            row |= {"state": "updated", "pushed": True}
        return row

    def _plan(self, target: Target, run_folder: Path) -> tuple[Row, Plan | None]:
        """The plan comes only if it is to be carried out."""
        if not target.is_set_up:
            return {"state": "not set up"}, None
        installed = load(target, run_folder)
        version = updating.destination(installed.version, installed.source, self.ref)
        plan = updating.plan_update(installed, version)
        row: Row = {"state": "current", "from": installed.answers.commit, "to": version.name}
        if plan.conflicts:
            clashing = ", ".join(map(plan.name, plan.conflicts))
            return {**row, "state": "conflict", "detail": clashing}, None
        if not plan.changes:
            return row, None
        row.update(files=[*map(plan.name, plan.changes)], kept_edits=[*map(plan.name, plan.kept)])
        if self.dry_run:
            return {**row, "state": "would update", "diff": plan.diff()}, None
        return {**row, "state": "updated"}, plan
