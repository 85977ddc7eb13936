"""ccsetup's files in an organisation's template, and the record of which version they are."""

from pathlib import Path

import tomlkit

from ccsetup.base import git, tomldoc
from ccsetup.base.files import File
from ccsetup.changes.plan import Plan
from ccsetup.org.standard import COMPILED_HOOKS
from ccsetup.templates import changelog
from ccsetup.templates.packing import CHANGELOG, TEMPLATE_PATHS
from ccsetup.templates.source import Version

RECORD = "upstream.toml"
_HEADING = "# The ccsetup that this template is built on. `ccsetup org upgrade` sets it.\n"


def recorded(root: Path) -> tuple[str, str]:
    """The source's URL, and the commit."""
    values = tomldoc.read(root / RECORD).unwrap()
    for key in ("source", "commit"):
        if not isinstance(values.get(key), str) or not values[key]:
            raise tomldoc.fault(root / RECORD, (key,), f"{key} must be text in quotes")
    return values["source"], values["commit"]


def record(plan: Plan, version: Version) -> None:
    path = plan.root / RECORD
    document = tomldoc.read(path) if path.exists() else tomlkit.parse(_HEADING)
    document.update(source=version.url, commit=version.commit)
    plan.put(path, tomlkit.dumps(document).encode())


def files_of(version: Version) -> dict[str, File]:
    tree = git.read_tree(version.repository, version.commit, *TEMPLATE_PATHS, CHANGELOG)
    if CHANGELOG in tree:
        tree[changelog.UPSTREAM] = tree.pop(CHANGELOG)
    return {name: file for name, file in tree.items() if not name.startswith(COMPILED_HOOKS)}
