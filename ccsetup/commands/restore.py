"""`ccsetup restore`."""

from argparse import Namespace

from ccsetup.base import files
from ccsetup.changes import personal, staging
from ccsetup.changes.plan import Plan
from ccsetup.changes.staging import Installed
from ccsetup.commands.writing import carry_out, exclusive
from ccsetup.repo.target import ENGINE, Target
from ccsetup.ui.outcome import Outcome


@exclusive
def run(target: Target, arguments: Namespace) -> Outcome:
    installed = Installed.at(target)
    rendering = installed.wanted()
    plan = Plan(target.root)
    kept = []
    for name, file in rendering.files.items():
        path = target.path(name)
        found = files.read(path)
        if found is None or arguments.force or name == ENGINE:
            plan.put(path, file)
            continue
        plan.put(path, files.runnable(name, file._replace(data=found)))
        if files.plain(found) != files.plain(file.data):
            kept.append(f"Kept your edits to {plan.name(path)}; --force discards them.")
    staging.record(plan, target, installed.answers, rendering, rewire=True)
    warnings = personal.follow(plan)
    if not plan.changes:
        return Outcome(["Nothing is missing.", *kept, *warnings])
    return carry_out(plan, arguments, "Restored.", *kept)
