"""Keeps Claude's edits off `protect.paths`, and its commits and pushes off `protect.branches`.

It prevents accidents; it is no sandbox. It never answers "allow".
"""

# Your formatter and linters leave this file alone, so that updates merge with your edits.
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: disable-error-code="import-not-found, import-untyped, no-any-return"
# fmt: off

from __future__ import annotations

from runtime import Event, Result, deny

_GIT_CHANGES_A_BRANCH = {
    *("commit", "merge", "cherry-pick", "revert", "am", "pull", "push"),
    *("branch", "reset", "rebase", "fetch", "update-ref", "checkout", "switch"),
}
_GIT_TOOLS = ("git", "gh", "glab")
_ADVICE = "Start a branch with `git switch -c NAME`, which keeps your changes, and commit there."
_PULL_ADVICE = "Use `git pull --ff-only`, or start a branch with `git switch -c NAME`."
_PUSH_ADVICE = "Push another branch, as in `git push -u origin HEAD:NAME`, and open a pull request."


def pre_tool_use(event: Event) -> Result | None:
    if event.is_replay or not (event.options["paths"] or event.options["branches"]):
        return None
    reason = _for_paths(event) or _for_branches(event)
    if not reason:
        return None
    event.log(reason, stopped=1)
    return deny(reason)


def pre_skill_shell_command(event: Event) -> Result | None:
    return pre_tool_use(event)


def _for_paths(event: Event) -> str | None:
    if not event.options["paths"]:
        return None
    from ccsetup.engine.effects import written_files

    found = next(written_files(event, _lists(event, "paths")), None)
    if not found:
        return None
    advice = "Leave it as it is. If the task needs this change, tell the user what to change."
    if found.own_command:
        advice = f"Change the manifest instead, and let `{found.own_command}` write this file."
    return f"ccsetup protect, rule paths: {found.path} is protected by `{found.pattern}` in protect.paths. {advice}"


def _for_branches(event: Event) -> str | None:
    if not event.options["branches"]:
        return None
    gits = [each for each in event.commands if each.name in _GIT_TOOLS and not each.is_remote]
    if all(_GIT_CHANGES_A_BRANCH.isdisjoint(program.arguments) for program in gits):
        return None
    from ccsetup.engine.hooks.protect.branches import protected_branch

    change = protected_branch(event, _lists(event, "branches"), gits)
    if not change:
        return None
    fact = f"ccsetup protect, rule branches: {change.branch} is protected by `{change.pattern}` in protect.branches"
    if change.command == "push":
        return f"{fact}, and this would push to it. {_PUSH_ADVICE}"
    advice = _PULL_ADVICE if change.command == "pull" else _ADVICE
    return f"{fact}, and `git {change.command}` would add commits to it. {advice}"


def _lists(event: Event, option: str) -> list[list[str]]:
    """Each level's own list, where the dispatcher has told them apart."""
    lists: list[list[str]] = event.options.get(f"{option}-by-level", [event.options[option]])
    return lists
