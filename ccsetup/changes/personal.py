"""Adds the personal wiring to a plan, so that it follows the shared one."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ccsetup.base import git
from ccsetup.changes.plan import Plan
from ccsetup.engine.config import personal_wiring
from ccsetup.engine.config.catalog import Catalog
from ccsetup.engine.config.standard import Standard
from ccsetup.engine.config.tuning import PERSONAL_FILE, SHARED_FILE, Tuning
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.jsondoc import Document
from ccsetup.repo.target import SCRIPTS

_WARNING = "Your personal settings were left alone, because {}. Hooks may not run in subfolders."


def follow(plan: Plan) -> list[str]:
    """A warning, if the personal settings have to be left alone."""
    is_wanted = False
    try:
        is_wanted = _is_wanted(plan)
        changes = personal_wiring.changes(plan.root, is_wanted, plan.content)
    except (personal_wiring.LeftAlone, UserError, LookupError) as cause:
        return [_WARNING.format(cause)] if is_wanted else []
    for path, content in changes.items():
        plan.put(path, content)
    return []


def keep_out_of_git(plan: Plan, name: str) -> None:
    """Through git's own uncommitted list, so that no committed file changes."""
    listed = git.ask(plan.root, "rev-parse", "--git-path", "info/exclude")
    if listed and not git.ask(plan.root, "check-ignore", "--", name):
        exclude = (plan.root / listed).resolve()
        line = f"{Path(name).name}\n".encode()
        plan.put(exclude, personal_wiring.with_lines(plan.content(exclude), line))


def _is_wanted(plan: Plan) -> bool:
    """By the install and its tuning as the plan leaves them."""

    def read(name: str) -> dict[str, Any]:
        return dict(Document(plan.content(plan.root / name), name).get())

    if plan.content(plan.root / SCRIPTS / "run") is None:
        return False
    catalog = Catalog(read(f"{SCRIPTS}catalog.json"))
    tuning = Tuning(catalog, Standard(read(f"{SCRIPTS}installed.json")["standard"]))
    for name in (SHARED_FILE, PERSONAL_FILE):
        with suppress(UserError):  # `status` and the hooks report a broken file.
            tuning.apply(read(f".claude/{name}"), name)
    return bool(tuning.general.get("personal-wiring"))
