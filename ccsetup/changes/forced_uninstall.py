"""Takes an install out when its template is gone, and nothing says what its files once held."""

from ccsetup.base import files, git
from ccsetup.changes import staging
from ccsetup.changes.plan import Plan
from ccsetup.repo.target import MODULE, ORG_HOOKS, SCRIPTS, Target
from ccsetup.templates import bundle


def plan_removal(target: Target) -> Plan:
    """Remove the files that have a template's names. Any other stays."""
    plan = Plan(target.root)
    for name in sorted(_released_names() | _scripts_of_hooks(target) | {ORG_HOOKS}):
        path = target.path(name)
        if path.is_dir():
            for inner in files.read_folder(path):
                plan.put(path / inner, None)
        else:
            plan.put(path, None)
    staging.record(plan, target, target.answers(), None, rewire=True)
    return plan


def _released_names() -> set[str]:
    """Those of every version up to this ccsetup's."""
    repository, _ = bundle.unpack()
    folders = (f"template/{SCRIPTS}", f"template/{MODULE}")
    listed = git.run(repository, "log", "--format=", "--name-only", "--no-renames", "--", *folders)
    return {name.removeprefix("template/").removesuffix(".jinja") for name in listed.split()}


def _scripts_of_hooks(target: Target) -> set[str]:
    """For a template that is newer than this ccsetup, or has hooks of its own."""
    modules = (hook.replace("-", "_") for hook in map(str, target.answers().hooks))
    return {f"{SCRIPTS}{module}.py" for module in modules if module.isidentifier()}
