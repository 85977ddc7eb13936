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

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.effects.files import Protected
    from ccsetup.engine.shell.program import Program

_EDITORS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
_WRITERS = {
    *("rm", "unlink", "shred", "truncate", "tee", "sponge", "touch", "dd", "find"),
    *("sed", "gsed", "perl", "cp", "mv", "install", "ln", "rsync"),
    *("awk", "gawk", "yq", "sort", "curl", "wget"),
}
_GIT_WRITES = {"rm", "mv"}
_GIT_CHANGES_A_BRANCH = {"commit", "merge", "cherry-pick", "revert", "am", "pull", "push"}
_POWERSHELL = ("pwsh", "powershell")
_CMDLET_NOUNS = ("-content", "-item", "out-file")
_ADVICE = "Start a branch with `git switch -c NAME`, which keeps your changes, and commit there."
_PULL_ADVICE = "Use `git pull --ff-only`, or start a branch with `git switch -c NAME`."
_PUSH_ADVICE = "Push another branch, as in `git push -u origin HEAD:NAME`, and open a pull request."


def pre_tool_use(event: Event) -> Result | None:
    if event.is_replay or not (event.options["paths"] or event.options["branches"]):
        return None
    reason = _for_edit(event) if event.tool_name in _EDITORS else _for_command(event)
    if not reason:
        return None
    event.log(reason, stopped=1)
    return deny(reason)


def pre_skill_shell_command(event: Event) -> Result | None:
    return pre_tool_use(event)


def _for_edit(event: Event) -> str | None:
    path = event.file_path or str(event.tool_input.get("notebook_path") or "")
    if not path or not event.options["paths"]:
        return None
    from ccsetup.engine.effects.files import ProtectedFiles

    found = ProtectedFiles(event, _lists(event, "paths")).written(event.cwd, path)
    return _file_reason(found) if found else None


def _file_reason(found: Protected) -> str:
    advice = "Leave it as it is. If the task needs this change, tell the user what to change."
    if found.own_command:
        advice = f"Change the manifest instead, and let `{found.own_command}` write this file."
    return f"{found.path} is protected by `{found.pattern}` in protect.paths. {advice}"


def _for_command(event: Event) -> str | None:

    started = [program for program in event.commands if not program.is_remote]
    return _for_paths(event, started) or _for_branches(event, started)


def _for_paths(event: Event, started: list[Program]) -> str | None:
    if not event.options["paths"]:
        return None
    if event.tool_name == "PowerShell" or any(map(_is_powershell, started)):
        from ccsetup.engine.effects.powershell import with_equivalents

        started = with_equivalents(started)
    if not any(map(_may_write, started)):
        return None
    from ccsetup.engine.effects.writes import changes_of

    changes = changes_of(started)
    if not changes:
        return None
    from ccsetup.engine.effects.reach import protected_file

    found = protected_file(event, _lists(event, "paths"), changes)
    return _file_reason(found) if found else None


def _for_branches(event: Event, started: list[Program]) -> str | None:
    if not event.options["branches"]:
        return None
    gits = [program for program in started if program.name == "git"]
    if all(_GIT_CHANGES_A_BRANCH.isdisjoint(program.arguments) for program in gits):
        return None
    from ccsetup.engine.hooks.protect.branches import protected_branch

    change = protected_branch(event, _lists(event, "branches"), gits)
    if not change:
        return None
    fact = f"The branch {change.branch} is protected by `{change.pattern}` in protect.branches"
    if change.command == "push":
        return f"{fact}, and this would push to it. {_PUSH_ADVICE}"
    advice = _PULL_ADVICE if change.command == "pull" else _ADVICE
    return f"{fact}, and `git {change.command}` would commit on it. {advice}"


def _is_powershell(program: Program) -> bool:
    """Or one of its commands, which a host may run under the name of Bash."""
    return program.name.lower() in _POWERSHELL or program.name.endswith(_CMDLET_NOUNS)


def _may_write(program: Program) -> bool:
    if any(path != "/dev/null" for path in program.writes):
        return True
    if program.name == "git":
        return not _GIT_WRITES.isdisjoint(program.arguments)
    return program.name in _WRITERS


def _lists(event: Event, option: str) -> list[list[str]]:
    """Each level's own list, where the dispatcher has told them apart."""
    lists: list[list[str]] = event.options.get(f"{option}-by-level", [event.options[option]])
    return lists
