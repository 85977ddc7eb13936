"""One repository's way to a version: the plan, and the same in words for whoever reviews it."""

import json
from typing import NamedTuple

from ccsetup.changes import staging, updating
from ccsetup.changes.defaults import changed_defaults
from ccsetup.changes.plan import Plan
from ccsetup.changes.settings_summary import changed_settings, rules_left
from ccsetup.changes.staging import Installed
from ccsetup.engine.system.errors import UserError
from ccsetup.repo import detection, ignoring, proposals, tuning_file
from ccsetup.repo.target import ANSWERS, OUR_FOLDERS, SECOND_ANSWERS, TUNING, Target
from ccsetup.templates import changelog
from ccsetup.templates.packing import without_credentials
from ccsetup.templates.source import Version
from ccsetup.ui.outcome import one_line

_EXPECTED = (*OUR_FOLDERS, ANSWERS, SECOND_ANSWERS)


class Move(NamedTuple):
    plan: Plan
    version: Version
    installed: Installed | None  # None for a new install.
    news: list[str]  # What a new install brings. An update's is worked out when it is told.


def update(installed: Installed, version: Version) -> Move:
    return Move(updating.plan_update(installed, version), version, installed, [])


def set_up(target: Target, version: Version, default_branch: str | None) -> Move:
    """With the wizard's default answers, so the tests that are found are only suggested."""
    if target.claude_dir.resolve() == Target.user().root.resolve():
        raise UserError(f"{target.claude_dir} holds your user-level settings.")
    detected = detection.detect(target.root)
    hooks = proposals.first_hooks(version.catalog, version.standard, detected)
    # The machine of whoever rolls out says nothing of the team's shell.
    rendering = staging.first_rendering(target, version, hooks, "sh")
    plan = staging.stage(target, None, rendering)
    options = proposals.open_options(target, hooks, version.catalog, version.standard)
    tuning = proposals.first_tuning(target, options, detected, default_branch)
    check = tuning.pop(proposals.CHECK_OPTION, None)
    if tuning:
        plan.put(target.path(TUNING), tuning_file.with_values(target.path(TUNING), tuning))
    if lines := ignoring.cure(target, ignoring.needed(target, rendering.files)):
        plan.put(target.root / ignoring.GITIGNORE, ignoring.with_lines(target, lines))
    plan.move_to_end(target.answers_path)
    news = _hook_lines("Adds", {*hooks, *version.standard.hooks}, version)
    news += [f"Sets `{key}` to {_shown(value)}." for key, value in tuning.items()]
    news += changed_settings(plan, target)
    if lines:
        listed = ", ".join(f"`{line}`" for line in lines)
        news.append(
            f"Adds {listed} to `.gitignore`, so that git shares the hooks, and no personal file."
        )
    if check:
        key = proposals.CHECK_OPTION
        news.append(f"Leaves `{key}` unset. To use it: `ccsetup config set {key} '{check}'`")
    return Move(plan, version, None, news)


def description(move: Move) -> str:
    """Markdown that reads as plain text too."""
    version, installed = move.version, move.installed
    new = _named(version, version.name)
    if installed is None:
        opening, news = f"Sets up Claude Code hooks from {new}.", move.news
    else:
        old = _named(installed.version, installed.answers.commit)
        opening = f"Updates the Claude Code hooks from {old} to {new}."
        news = [
            *_changed_hooks(installed, version),
            *_changed_defaults(installed, version),
            *changed_settings(move.plan, installed.target),
            *rules_left(move.plan, installed, version),
        ]
    kept = [f"Keeps your edits to `{move.plan.name(path)}`." for path in move.plan.kept]
    items = [f"- {one_line(line)}" for line in (*news, *_other_files(move.plan), *kept)]
    notes = changelog.news(installed.version, version) if installed else {}
    for heading, entries in notes.items():
        items += ["", f"**New in {one_line(heading)}**", "", *(f"- {one_line(e)}" for e in entries)]
    return "\n".join([one_line(opening), "", *items]).strip().replace("\n\n\n", "\n\n")


def _named(version: Version, name: str) -> str:
    return f"{version.standard.name or 'ccsetup'} {name} (`{without_credentials(version.url)}`)"


def _changed_hooks(installed: Installed, new: Version) -> list[str]:
    old = installed.version
    before = {*installed.answers.hooks, *old.standard.required, *old.standard.hooks}
    after = {*installed.answers.hooks, *new.standard.required, *new.standard.hooks}
    added = _hook_lines("Adds", after - before, new)
    return added + _hook_lines("Removes", before - after, old)


def _hook_lines(verb: str, hooks: set[str], version: Version) -> list[str]:
    offered = version.catalog.hooks
    lines = []
    for name in sorted(hooks):
        kind = "required hook" if name in version.standard.required else "hook"
        summary = f" {offered[name].summary}." if name in offered else ""
        lines.append(f"{verb} the {kind} `{name}`.{summary}")
    return lines


def _changed_defaults(installed: Installed, new: Version) -> list[str]:
    lines = []
    for change in changed_defaults(installed, new):
        remark = " Your own value holds." if change.is_overridden else ""
        if items := change.changed_items():
            lines += [f"In `{change.key}`, {item}.{remark}" for item in items]
        else:
            values = f"from {_shown(change.before)} to {_shown(change.after)}"
            lines.append(f"Changes the default of `{change.key}` {values}.{remark}")
    return lines


def _other_files(plan: Plan) -> list[str]:
    """The scripts are too many to name, and the rest is what a reviewer wonders at."""
    lines = []
    for path, change in plan.changes.items():
        name = plan.name(path)
        if change.verb == "changed" and not name.startswith(_EXPECTED):
            lines.append(f"Edits `{name}`.")
    return lines


def _shown(value: object) -> str:
    return "unset" if value is None else f"`{json.dumps(value, ensure_ascii=False)}`"
