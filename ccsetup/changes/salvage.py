"""Takes an install out when its template is gone, and nothing says what its files once held."""

from contextlib import suppress

from ccsetup.base import files, git
from ccsetup.base.errors import UserError
from ccsetup.base.jsondoc import Document
from ccsetup.changes import staging
from ccsetup.changes.plan import Plan
from ccsetup.repo.target import MODULE, SCRIPTS, Target
from ccsetup.templates import bundle
from runtime.catalog import Catalog

_RUNTIME_AND_ORGANISATION = ("runtime", "org")


def plan_removal(target: Target) -> Plan:
    """Remove the files that have a template's names. Any other stays."""
    plan = Plan(target.root)
    for name in sorted(_bundled_names() | _listed_names(target)):
        path = target.path(name)
        if path.is_dir():
            for inner in files.read_folder(path):
                plan.put(path / inner, None)
        else:
            plan.put(path, None)
    staging.record(plan, target, target.answers(), None, rewire=True)
    return plan


def _bundled_names() -> set[str]:
    """No release drops a path, so these take in those of every earlier one."""
    repository, _ = bundle.unpack()
    tree = git.read_tree(repository, "HEAD", f"template/{SCRIPTS}", f"template/{MODULE}")
    return {name.removeprefix("template/").removesuffix(".jinja") for name in tree}


def _listed_names(target: Target) -> set[str]:
    """For a template that is newer than this ccsetup, or has hooks of its own."""
    names = set(_RUNTIME_AND_ORGANISATION)
    path = target.path(f"{SCRIPTS}catalog.json")
    with suppress(UserError, LookupError, TypeError, AttributeError):  # A broken one lists none.
        for hook in Catalog(Document(files.read(path), path).get()).hooks.values():
            names.update(name for name in hook.files if name and ".." not in name)
    return {SCRIPTS + name for name in names}
