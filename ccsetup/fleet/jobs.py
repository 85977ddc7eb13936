"""What is done to one repository of a fleet."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ccsetup.base.errors import UserError
from ccsetup.changes import updating
from ccsetup.changes.drift import find_drift
from ccsetup.changes.plan import Plan
from ccsetup.checks.examine import examine
from ccsetup.fleet.branch import Branch
from ccsetup.fleet.members import Member
from ccsetup.fleet.rows import StatusRow, UpdateRow
from ccsetup.fleet.sources import Sources
from ccsetup.repo.target import SETTINGS, Target


class Status:
    def run(self, member: Member, sources: Sources) -> StatusRow:
        target = Target(member.path)
        findings = [finding.id for finding in examine(target, {"project": target.path(SETTINGS)})]
        if not target.is_set_up:
            return StatusRow(member.name, "not set up", findings=findings)
        installed = sources.installed(target, member.path)
        drift = find_drift(installed)
        newer = updating.waiting(installed)
        missing = [f"{name} is missing" for name in drift.missing]
        return StatusRow(
            member.name,
            "needs attention" if drift or newer or findings else "ok",
            version=installed.answers.commit,
            behind=newer.name if newer else None,
            edited=drift.edited,
            broken=missing + drift.broken + drift.descriptions + drift.wiring + drift.tuning,
            breaches=drift.breaches,
            findings=findings,
        )

    def failed(self, member: Member, detail: str) -> StatusRow:
        return StatusRow(member.name, "failed", detail=detail)


class _Move(NamedTuple):
    """One repository's way to a version."""

    old_version: str
    new_version: str
    plan: Plan


@dataclass(frozen=True)
class Update:
    ref: str | None
    branch: str | None
    push: bool
    dry_run: bool

    def run(self, member: Member, sources: Sources) -> UpdateRow:
        if member.url and not (self.push or self.dry_run):
            raise UserError("It has no checkout here. Pass --branch NAME and --push.")
        if not self.branch:
            return self._in_checkout(member, sources)
        with tempfile.TemporaryDirectory() as scratch:
            branch = Branch(member.path, self.branch, Path(scratch))
            return self._on_branch(member, branch, sources)

    def failed(self, member: Member, detail: str) -> UpdateRow:
        return UpdateRow(member.name, "failed", detail=detail)

    def _in_checkout(self, member: Member, sources: Sources) -> UpdateRow:
        move = self._move(member, Target(member.path), sources)
        row = self._row(member, move)
        if move and row.state == "updated":
            move.plan.apply()
        return row

    def _on_branch(self, member: Member, branch: Branch, sources: Sources) -> UpdateRow:
        move = self._move(member, branch.target, sources)
        row = self._row(member, move)
        if move and row.state == "updated":
            branch.commit(move.plan, move.new_version)
        is_ready = row.state in ("updated", "current") and not self.dry_run
        if self.push and is_ready and branch.is_unpushed:
            return _pushed(branch, row)
        return row

    def _move(self, member: Member, target: Target, sources: Sources) -> _Move | None:
        """None where there is nothing to update."""
        if not target.is_set_up:
            return None
        installed = sources.installed(target, member.path)
        version = updating.destination(installed.version, installed.source, self.ref)
        plan = updating.plan_update(installed, version)
        return _Move(installed.answers.commit, version.name, plan)

    def _row(self, member: Member, move: _Move | None) -> UpdateRow:
        if move is None:
            return UpdateRow(member.name, "not set up")
        plan = move.plan
        row = UpdateRow(member.name, "current", move.old_version, move.new_version)
        if plan.conflicts:
            return replace(row, state="conflict", detail=", ".join(map(plan.name, plan.conflicts)))
        if not plan.changes:
            return row
        changed = [plan.name(path) for path in plan.changes]
        kept = [plan.name(path) for path in plan.kept]
        row = replace(row, files=changed, kept_edits=kept)
        if self.dry_run:
            return replace(row, state="would update", diff=plan.diff())
        return replace(row, state="updated")


def _pushed(branch: Branch, row: UpdateRow) -> UpdateRow:
    try:
        branch.push()
    except UserError:
        branch.take_back()
        raise
    return replace(row, state="updated", pushed=True)
