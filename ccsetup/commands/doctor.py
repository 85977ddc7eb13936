"""`ccsetup doctor`."""

import codecs
from argparse import Namespace
from pathlib import Path

from ccsetup.base import cache, files
from ccsetup.base.files import File
from ccsetup.changes.plan import Plan
from ccsetup.doctor import routes_view
from ccsetup.doctor.examine import examine, settings_paths
from ccsetup.doctor.findings import Finding
from ccsetup.doctor.routes import routes_of
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.jsondoc import Document
from ccsetup.engine.system.text import count
from ccsetup.repo.target import Target
from ccsetup.ui.outcome import Block, Indented, Outcome, Styled, Verbatim


def run(arguments: Namespace) -> Outcome:
    if arguments.dry_run and not arguments.fix:
        raise UserError("--dry-run goes with --fix; without it, doctor changes nothing.")
    target = Target.around(arguments)
    folder = Path(arguments.directory).resolve()
    plan = Plan(target.root)
    said: list[Block] = []
    findings = examine(target, settings_paths(target), started_in=folder)
    if arguments.fix:
        with cache.lock(target.root):
            _plan_repairs(plan, _repairable(findings, target))
            said.append(_preview(plan))
            if arguments.dry_run:
                said.append("Dry run: nothing was changed.")
            elif plan.changes:
                plan.apply()
                findings = examine(target, settings_paths(target), started_in=folder)
    for finding in findings:
        said += _described(finding, plan.name(finding.path))
    states = routes_of(target, folder)
    said += [*routes_view.described(states), _summary(findings, target)]
    data = {
        "findings": [as_json(each, plan.name(each.path)) for each in findings],
        "routes": routes_view.as_json(states),
    }
    return Outcome(said, data, int(bool(findings)))


def _preview(plan: Plan) -> Block:
    if not plan.changes:
        return "Nothing to repair."
    return Verbatim(plan.diff(), is_diff=True)


def _described(finding: Finding, file: str) -> list[Block]:
    heading = f"{file}:{finding.line}  {finding.severity}  {finding.id}"
    return [
        Styled(heading, "bad" if finding.severity == "error" else "warning"),
        Indented(finding.message),
        Indented(f"Fix: {finding.fix}"),
    ]


def _summary(findings: list[Finding], target: Target) -> Block:
    if not findings:
        return Styled("No findings.", "good")
    summary = f"\n{count(len(findings), 'finding')}."
    if repairable := _repairable(findings, target):
        summary += f" {target.command('doctor --fix')} repairs {len(repairable)}."
    return summary


def as_json(finding: Finding, file: str) -> dict[str, str]:
    message = f"Line {finding.line}: {finding.message}"
    return {
        "id": finding.id,
        "severity": finding.severity,
        "file": file,
        "message": message,
        "fix": finding.fix,
    }


def _repairable(findings: list[Finding], target: Target) -> list[Finding]:
    with_a_repair = [each for each in findings if each.edit or each.chmod or each.drops_bom]
    return [each for each in with_a_repair if _belongs_to(target, each)]


def _belongs_to(target: Target, finding: Finding) -> bool:
    """A repository's doctor leaves the user's files alone."""
    if target.is_user:
        return finding.scope == "user"
    changed = finding.chmod or finding.path
    return finding.scope != "user" and changed.is_relative_to(target.root)


def _plan_repairs(plan: Plan, findings: list[Finding]) -> None:
    documents: dict[Path, Document] = {}
    for path in [each.path for each in findings if each.drops_bom]:
        data = (files.read(path) or b"").removeprefix(codecs.BOM_UTF8)
        documents[path] = Document(data, path)
        plan.put(path, data)
    for finding in findings:
        if finding.chmod:
            plan.put(finding.chmod, File(files.read(finding.chmod) or b"", executable=True))
        if finding.edit:
            path, edit = finding.path, finding.edit
            document = documents.setdefault(path, Document(files.read(path), path))
            document.put(edit.place, edit.change(document.get(*edit.place)))
            plan.put(path, document.data)
