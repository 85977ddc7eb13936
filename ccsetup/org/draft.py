"""An organisation's template as its next release would be, read from the working tree."""

from pathlib import Path

from ccsetup.base import files
from ccsetup.base.files import File
from ccsetup.changes.plan import Plan
from ccsetup.engine.config.catalog import Catalog
from ccsetup.engine.system.jsondoc import Document
from ccsetup.org.standard import COMPILED, COMPILED_HOOKS, compile_standard
from ccsetup.templates.source import CATALOG


def catalog(root: Path) -> Catalog:
    return Catalog(Document(files.read(root / CATALOG), root / CATALOG).get())


def compiling(root: Path) -> Plan:
    """The plan that brings the generated files up to date."""
    plan = Plan(root)
    compiled = compile_standard(root, catalog(root))
    compiled_before = files.read_folder(root / COMPILED_HOOKS, COMPILED_HOOKS)
    for name in compiled_before | compiled:
        plan.put(root / name, compiled.get(name))
    return plan


def template_after(plan: Plan) -> dict[str, File]:
    found = {name: File(files.read(plan.root / name) or b"") for name in ("copier.yml", COMPILED)}
    for folder in ("jinja", "template"):
        found |= files.read_folder(plan.root / folder, f"{folder}/")
    planned = {plan.name(path): change.after for path, change in plan.changes.items()}
    return {name: file for name, file in (found | planned).items() if file}
