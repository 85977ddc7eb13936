"""The plan that brings a folder up to an export, and touches no file that is someone else's."""

import os
from pathlib import Path

from ccsetup.base import files
from ccsetup.base.files import File, json_file
from ccsetup.changes.plan import Plan
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.jsondoc import Document

RECORD = ".ccsetup-export.json"
# What a host offers to put in a new repository.
_FIRST_FILES = (".git", "README", "LICENSE", "LICENCE")


def plan_export(root: Path, wanted: dict[str, File]) -> Plan:
    made_before = _made_before(root)
    plan = Plan(root)
    # First, so that a folder is known for an export even if the writing is cut short.
    plan.put(_inside(root, RECORD), json_file({"files": sorted(wanted)}))
    for name, file in wanted.items():
        path = _inside(root, name)
        if name not in made_before and files.read(path) not in (None, file.data):
            raise UserError(f"{path} is in the way, and no export made it. Move it away.")
        plan.put(path, file)
    for name in sorted(made_before - wanted.keys()):
        plan.put(_inside(root, name), None)
    return plan


def _made_before(root: Path) -> set[str]:
    path = root / RECORD
    if not path.exists():
        _check_free(root)
        return set()
    names = Document(files.read(path), path).get("files")
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise UserError(f"{path} does not list the files of an export. Bring it back with git.")
    return set(names)


def _check_free(root: Path) -> None:
    names = os.listdir(root) if root.exists() else []
    is_new_checkout = ".git" in names and all(name.startswith(_FIRST_FILES) for name in names)
    if names and not is_new_checkout:
        raise UserError(f"{root} is not empty, and is not an export. Choose an empty folder.")


def _inside(root: Path, name: str) -> Path:
    path = root / name
    if root not in path.parents or path.resolve() != path or ".git" in path.relative_to(root).parts:
        raise UserError(f"{path} is a link, or is no part of the export. Nothing was changed.")
    return path
