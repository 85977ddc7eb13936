"""What is done to one repository of a fleet."""

import os
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from ccsetup.base import cache
from ccsetup.changes import updating
from ccsetup.changes.drift import find_drift
from ccsetup.changes.staging import Installed
from ccsetup.doctor.examine import examine
from ccsetup.engine.system.errors import UserError
from ccsetup.fleet import updates
from ccsetup.fleet.branch import Branch, catch_up, copy_of_default, remote_default, shared_folder
from ccsetup.fleet.members import Member
from ccsetup.fleet.rows import StatusRow, UpdateRow
from ccsetup.fleet.sources import Sources
from ccsetup.fleet.updates import Move
from ccsetup.repo import detection
from ccsetup.repo.target import SETTINGS, Target
from ccsetup.templates.packing import without_credentials
from ccsetup.templates.source import MissingTemplate, Source


@dataclass(frozen=True)
class Status:
    template: str | None  # The one that every repository should follow.
    fetch: bool

    def run(self, member: Member, sources: Sources) -> StatusRow:
        if member.url or not self.fetch:
            return self._judged(member, Target(member.path), sources)
        with tempfile.TemporaryDirectory() as scratch:
            with cache.lock(shared_folder(member.path)):
                copy = copy_of_default(member.path, Path(scratch).resolve())
            return self._judged(member, Target(copy), sources)

    def _judged(self, member: Member, target: Target, sources: Sources) -> StatusRow:
        findings = [finding.id for finding in examine(target, {"project": target.path(SETTINGS)})]
        if not target.is_set_up:
            return StatusRow(member.name, "not set up", findings=findings)
        recorded = target.answers()
        url = without_credentials(recorded.url)
        row = StatusRow(member.name, "ok", recorded.commit, findings=findings, template=url)
        source = sources.get(recorded.url, member.path)
        if not self.template or source.is_same_place(Source(self.template)):
            return _examined(row, sources.installed(target, member.path))
        try:
            row = _examined(row, sources.installed(target, member.path))
        except MissingTemplate as error:
            row = replace(row, detail=str(error))
        return replace(row, state="other template")

    def failed(self, member: Member, detail: str) -> StatusRow:
        return StatusRow(member.name, "failed", detail=detail)


def _examined(row: StatusRow, installed: Installed) -> StatusRow:
    drift = find_drift(installed)
    newer = updating.waiting(installed)
    missing = [f"{name} is missing" for name in drift.missing]
    missing += [f"{name} is ignored by git" for name in drift.sharing.gaps]
    return replace(
        row,
        state="needs attention" if drift or newer or row.findings else "ok",
        behind=newer.name if newer else None,
        edited=drift.edited,
        broken=missing + drift.broken + drift.descriptions + drift.wiring + drift.tuning,
        breaches=drift.breaches,
        ignored=drift.sharing.ignored,
    )


@dataclass(frozen=True)
class Update:
    template: str | None
    ref: str | None
    set_up: bool
    branch: str | None
    push: bool
    propose: bool  # Whether a pull request follows.
    dry_run: bool

    def run(self, member: Member, sources: Sources) -> UpdateRow:
        if member.url and not (self.push or self.dry_run):
            raise UserError("It is only listed by URL. Pass --branch NAME and --push.")
        if not self.branch:
            return self._in_checkout(member, sources)
        # The worktrees of one repository share their branches, so they take turns.
        with cache.lock(shared_folder(member.path)), tempfile.TemporaryDirectory() as scratch:
            base = catch_up(member.path, self.branch) if self.propose else None
            branch = Branch(member.path, self.branch, Path(scratch), base)
            row = self._on_branch(member, branch, sources, base)
            return self._published(branch, row, base)

    def failed(self, member: Member, detail: str) -> UpdateRow:
        return UpdateRow(member.name, "failed", detail=detail)

    def _in_checkout(self, member: Member, sources: Sources) -> UpdateRow:
        move = self._move(member, Target(member.path), sources)
        row = self._row(member, move)
        if move and row.state == "updated":
            move.plan.apply()
        return row

    def _on_branch(
        self, member: Member, branch: Branch, sources: Sources, base: str | None
    ) -> UpdateRow:
        start = branch.start(self.set_up)
        if self.set_up and not start.target.is_set_up:
            start.add_workspaces()
        try:
            move = self._move(member, start.target, sources, base)
        except UserError as error:  # The copy will be gone, so name the file in the repository.
            raise UserError(str(error).replace(f"{start.target.root}{os.sep}", "")) from None
        row = self._row(member, move)
        if move and row.state == "updated":
            branch.commit(start, move.plan, move.version.name, updates.description(move))
        return row

    def _published(self, branch: Branch, row: UpdateRow, base: str | None) -> UpdateRow:
        if self.dry_run or row.state not in ("updated", "current"):
            return row
        if self.push and branch.is_unpushed:
            row = _pushed(branch, row)
        return replace(row, proposal=branch.proposal(base)) if base else row

    def _move(
        self, member: Member, target: Target, sources: Sources, base: str | None = None
    ) -> Move | None:
        """None where there is nothing to update."""
        moved_to = sources.get(self.template, Path()) if self.template else None
        if target.is_set_up:
            installed = sources.installed(target, member.path, moved_to)
            source = moved_to or installed.source
            version = updating.destination(installed.version, source, self.ref)
            return updates.update(installed, version)
        if not self.set_up:
            return None
        version = moved_to.wanted(self.ref) if moved_to else sources.stock(self.ref)
        return updates.set_up(target, version, base or _default_branch(member))

    def _row(self, member: Member, move: Move | None) -> UpdateRow:
        if move is None:
            return UpdateRow(member.name, "not set up")
        plan = move.plan
        old_version = move.installed.answers.commit if move.installed else None
        row = UpdateRow(member.name, "current", old_version, move.version.name)
        if plan.conflicts:
            return replace(row, state="conflict", detail=", ".join(map(plan.name, plan.conflicts)))
        if not plan.changes:
            return row
        changed = [plan.name(path) for path in plan.changes]
        kept = [plan.name(path) for path in plan.kept]
        row = replace(row, files=changed, kept_edits=kept, set_up=move.installed is None)
        if self.dry_run:
            return replace(row, state="would update", diff=plan.diff())
        return replace(row, state="updated")


def _default_branch(member: Member) -> str | None:
    return remote_default(member.path) if member.url else detection.default_branch(member.path)


def _pushed(branch: Branch, row: UpdateRow) -> UpdateRow:
    try:
        branch.push()
    except UserError:
        branch.take_back()
        raise
    return replace(row, state="updated", pushed=True)
