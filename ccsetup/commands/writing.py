"""What the commands that write have in common."""

import re
from argparse import Namespace
from collections.abc import Callable

from ccsetup.base import cache
from ccsetup.changes import personal
from ccsetup.changes.plan import Plan
from ccsetup.engine.system.text import count
from ccsetup.repo.target import Target
from ccsetup.ui.outcome import Block, Indented, Outcome, Styled, Verbatim

_MOST_LISTED = 4
_IN_OUR_FOLDER = re.compile(r"(?<=hooks/ccsetup/).*|(?<=skills/ccsetup/).*")  # At both levels.


def exclusive(command: Callable[[Target, Namespace], Outcome]) -> Callable[[Namespace], Outcome]:
    """Give the command its target, which no other ccsetup changes meanwhile."""

    def run(arguments: Namespace) -> Outcome:
        target = Target.around(arguments)
        with cache.lock(target.root):
            return command(target, arguments)

    return run


def carry_out(plan: Plan, arguments: Namespace, done: str, *after: Block) -> Outcome:
    """Apply the plan, or show it. `done` and `after` are said once it has been applied."""
    choice = getattr(arguments, "conflict", None)
    if plan.conflicts and choice != "markers":
        return Outcome([*clashes(plan), *_ways_on(arguments)], status=1)
    status = int(bool(plan.conflicts))
    warnings = [Styled(text, "warning") for text in personal.follow(plan)]
    if arguments.dry_run:
        return Outcome(_preview(plan), status=status)
    plan.apply()
    marked = [Styled(f"Resolve the conflict in {plan.name(p)}.", "bad") for p in plan.conflicts]
    blocks = [Styled(done, "good"), *listing(plan), *marked, *_edits_set_aside(plan)]
    return Outcome([*blocks, *warnings, *after], status=status)


def _edits_set_aside(plan: Plan) -> list[Block]:
    return [
        Styled(f"Your edit to {plan.name(path)} is now only in {plan.name(patch)}.", "warning")
        for path, patch in plan.patches.items()
    ]


def _preview(plan: Plan) -> list[Block]:
    blocks: list[Block] = []
    if plan.changes:
        blocks.append(Verbatim(plan.diff(), is_diff=True))
    return [*blocks, "Dry run: nothing was changed."]


def listing(plan: Plan) -> list[Block]:
    """A line for each file, or one for a folder of ours where many of them come or go."""
    groups: dict[tuple[str, str], list[str]] = {}
    for path, change in sorted(plan.changes.items()):
        name = plan.name(path)
        groups.setdefault((change.verb, _IN_OUR_FOLDER.sub("", name)), []).append(name)
    lines: list[Block] = []
    for (verb, folder), names in groups.items():
        if len(names) > _MOST_LISTED and verb != "changed":
            lines.append(Indented(f"{verb:8}{folder} ({count(len(names), 'file')})"))
        else:
            lines += [Indented(f"{verb:8}{name}") for name in names]
    return lines


def clashes(plan: Plan) -> list[Block]:
    blocks: list[Block] = []
    for path, clash in plan.conflicts.items():
        blocks += [Styled(f"Conflict in {plan.name(path)}", "bad"), Verbatim(clash)]
    return blocks


def _ways_on(arguments: Namespace) -> list[Block]:
    if not hasattr(arguments, "conflict"):
        return ["Nothing was changed. Move that file away, and run this again."]
    return [
        "Nothing was changed. Run this again with one of:",
        Indented("--conflict mine      keep your lines where they clash"),
        Indented("--conflict theirs    take the new version's"),
        Indented("--conflict markers   write both, to resolve by hand"),
    ]
