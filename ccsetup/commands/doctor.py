"""`ccsetup doctor`."""

from argparse import Namespace
from pathlib import Path

from ccsetup.base import cache, files
from ccsetup.base.errors import UserError
from ccsetup.base.files import File
from ccsetup.base.jsondoc import Document
from ccsetup.changes.plan import Plan
from ccsetup.checks.examine import examine, settings_paths
from ccsetup.checks.findings import Finding
from ccsetup.repo.target import Target
from ccsetup.ui.outcome import Block, Indented, Outcome, Styled, Verbatim, count


def run(arguments: Namespace) -> Outcome:
    if arguments.dry_run and not arguments.fix:
        raise UserError("--dry-run goes with --fix; without it, doctor changes nothing.")
    target = Target.around(arguments)
    plan, said = Plan(target.root), list[Block]()
    findings = examine(target, settings_paths(target))
    if arguments.fix:
        with cache.lock(target.root):
            _plan_repairs(plan, [each for each in findings if _can_repair(each, target)])
            said = [Verbatim(plan.diff(), is_diff=True)] if plan.changes else ["Nothing to repair."]
            if arguments.dry_run:
                said.append("Dry run: nothing was changed.")
            elif plan.changes:
                plan.apply()
                findings = examine(target, settings_paths(target))
    for each in findings:
        heading = f"{plan.name(each.path)}:{each.line}  {each.severity}  {each.id}"
        said += [Styled(heading, "bad" if each.severity == "error" else "warning")]
        said += [Indented(each.message), Indented(f"Fix: {each.fix}")]
    summary: Block = Styled("No findings.", "good")
    if findings:
        repairable = sum(_can_repair(each, target) for each in findings)
        offer = f" {target.command('doctor --fix')} repairs {repairable}." if repairable else ""
        summary = f"\n{count(len(findings), 'finding')}.{offer}"
    data = {"findings": [as_json(each, plan.name(each.path)) for each in findings]}
    return Outcome([*said, summary], data, int(bool(findings)))


def as_json(finding: Finding, file: str) -> dict[str, str]:
    message = f"Line {finding.line}: {finding.message}"
    return {
        "id": finding.id,
        "severity": finding.severity,
        "file": file,
        "message": message,
        "fix": finding.fix,
    }


def _can_repair(finding: Finding, target: Target) -> bool:
    """Only what belongs to the target: a repository's doctor leaves the user's files alone."""
    in_reach = target.is_user or (finding.chmod or finding.path).is_relative_to(target.root)
    return (
        bool(finding.edit or finding.chmod)
        and in_reach
        and (finding.scope == "user") == target.is_user
    )


def _plan_repairs(plan: Plan, findings: list[Finding]) -> None:
    documents: dict[Path, Document] = {}
    for finding in findings:
        if finding.chmod:
            plan.put(finding.chmod, File(files.read(finding.chmod) or b"", executable=True))
        if finding.edit:
            path, (place, change) = finding.path, finding.edit
            document = documents.setdefault(path, Document(files.read(path), path))
            document.put(place, change(document.get(*place)))
            plan.put(path, document.data)
