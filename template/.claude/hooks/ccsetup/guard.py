"""Stops commands that destroy work. It prevents accidents; it is no sandbox.

It judges the programs that the shell would start, so quoted text and comments are only data.
A rule that is set to "auto" goes by what the command would lose in the repository as it is now.
It never answers "allow": what it lets through goes on to the user's own permission rules.
"""

# Your formatter and linters leave this file alone, so that updates merge with your edits.
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: disable-error-code="import-not-found, import-untyped, no-any-return"
# fmt: off

from __future__ import annotations

from ccsetup.engine.api.results import unless_saved
from ccsetup.engine.shell.read_only import git_words, only_reads
from ccsetup.engine.system.fast import Regex
from runtime import Event, Result, ask, deny

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.losses.loss import Loss
    from ccsetup.engine.shell.program import Program

# Most commands only read, so each function imports what it needs.

_AUTO = "auto"
_REMOVAL = "delete-work"  # The rule for `rm` and its like.
# Why each rule stops a command. The rules on paths and disks name their target instead.
_REASONS = {
    "git-reset": "This reset discards any uncommitted changes for good.",
    "git-discard": "This overwrites any uncommitted changes to the files, for good.",
    "git-clean": "This deletes untracked files, of which git has no copy.",
    "git-stash-drop": "This would lose stashed work.",
    "git-branch-delete": "This deletes a branch along with any unmerged commits.",
    "git-force-push": "This would overwrite commits on the remote that others may have pushed.",
    "git-remote-delete": "This would delete a branch or tag on the remote, for everyone.",
    "git-worktree-remove": "This deletes a worktree along with any uncommitted changes.",
    "git-history": "This would rewrite history or destroy the record that lost commits are "
    "recovered from.",
    "database-wipe": "This can delete or overwrite data in a database, and git has no copy of "
    "it. Check which database it reaches, and dump it first.",
    "volume-remove": "This can delete volumes or a virtual machine's disk, with any database "
    "in them. Stopping the containers or the machine keeps them.",
    "cloud-destroy": "This can delete hosted resources or data, and nothing here could bring them "
    "back. Check the account and the target, with a plan or a dry run if the tool has one.",
    "publish": "This would publish a package or a release, which cannot be fully taken back.",
    "pull-request-merge": "This would merge a pull request into a branch that others use.",
}

_SAFER_WAYS = {
    "git-reset": "`git stash` keeps changes, and `git branch NAME` keeps commits.",
    "git-discard": "`git stash push -- PATH` sets changes aside instead.",
    "git-clean": "`git clean -n` lists the files, and `git stash -u` sets them aside.",
    "git-stash-drop": "`git stash show -p` shows it, and `git stash pop` or "
    "`git stash branch NAME` brings it back.",
    "git-branch-delete": "`git branch -d` deletes it only once it is merged.",
    "git-force-push": "`git push --force-with-lease` does so only if nobody has.",
    "git-remote-delete": "`git branch -r --merged` shows whether its commits would be lost.",
    "git-worktree-remove": "`git worktree remove` without --force does so only if it is clean.",
    "git-history": "Plain `git gc` keeps that record, and a fresh clone is safe to rewrite.",
    _REMOVAL: "Moving them out of the way would keep them.",
}


class _Verdict:
    def __init__(self, rule: str, action: str, reason: str, unless_saved: bool = False) -> None:
        self.rule = rule
        self.action = action
        self.reason = f"{reason} (ccsetup guard, rule {rule})"
        self.unless_saved = unless_saved

    def result(self) -> Result:
        decision = deny(self.reason) if self.action == "deny" else ask(self.reason)
        return unless_saved(decision) if self.unless_saved else decision


def pre_tool_use(event: Event) -> list[Result]:
    risky = [program for program in event.commands if not _is_everyday(program)]
    verdicts = [verdict for program in risky for verdict in _check_command_text(program, event)]
    verdicts += [verdict for program in event.commands for verdict in _check_own_rules(program, event)]
    is_denied = any(verdict.action == "deny" for verdict in verdicts)
    if (risky or event.tool_name == "ExitWorktree") and not is_denied:
        verdicts += _check_repository(event)
    chosen = _strongest([verdict for verdict in verdicts if verdict.action in ("deny", "ask")])
    if chosen:
        _log(chosen, event)
    return [verdict.result() for verdict in chosen]


def _is_everyday(program: Program) -> bool:
    commits = program.name == "git" and git_words(program)[0] in ("add", "commit")
    starts_another = program.name == "find" and ("-exec" in program.text or "-ok" in program.text)
    return (only_reads(program) and not starts_another) or (commits and not program.writes)


def pre_skill_shell_command(event: Event) -> list[Result]:
    return pre_tool_use(event)


def _log(verdicts: list[_Verdict], event: Event) -> None:
    rule = verdicts[0].rule
    if all(verdict.unless_saved for verdict in verdicts):
        rule += ", unless undo saves the work"
    event.log(f"{rule}: {event.command or event.tool_name}", stopped=1)


def _strongest(verdicts: list[_Verdict]) -> list[_Verdict]:
    """Those that a save would lift, and the one that would still stand."""
    standing = [verdict for verdict in verdicts if not verdict.unless_saved]
    denials = [verdict for verdict in standing if verdict.action == "deny"]
    if denials:
        return denials[:1]
    return [verdict for verdict in verdicts if verdict.unless_saved] + standing[:1]


def _check_command_text(program: Program, event: Event) -> Iterator[_Verdict]:
    from ccsetup.engine.hooks.guard.tools import table_for

    for rule, reason in _dangers(program, event):
        yield _Verdict(rule, event.options[rule], reason)
    if table := table_for(program):
        from ccsetup.engine.hooks.guard.tools import families

        for rule in families.broken_rules(program, table):
            yield _Verdict(rule, event.options[rule], _REASONS[rule])


def _check_own_rules(program: Program, event: Event) -> Iterator[_Verdict]:
    for own in event.options["rules"]:
        if Regex(own["pattern"]).match(program.text):
            reason = own.get("reason") or "This repository does not allow that command."
            yield _Verdict(own["id"], own.get("action", "deny"), reason)


def _check_repository(event: Event) -> Iterator[_Verdict]:
    from ccsetup.engine.losses.predict import predict_losses, rules_of

    rules = rules_of(event)
    if _REMOVAL in rules:
        reason = "This repository does not let files be deleted unasked."
        yield _Verdict(_REMOVAL, event.options[_REMOVAL], reason)
    if rules and event.tool_name == "ExitWorktree":
        reason = "This would delete a worktree along with any work that is only there."
        yield _Verdict(rules[0], event.options[rules[0]], reason)
    automatic = {rule for rule in rules if event.options[rule] == _AUTO}
    if not automatic:
        return
    if event.is_replay and automatic != {_REMOVAL}:
        event.log(event.command, looked=1)
    yield from _judge_losses([loss for loss in predict_losses(event) if loss.rule in automatic])


def _judge_losses(losses: list[Loss]) -> Iterator[_Verdict]:
    losing = [loss for loss in losses if loss.loses_work]
    if not losing:
        return
    from ccsetup.engine.losses.limits import is_routine
    from ccsetup.engine.losses.messages import reason_for

    for loss in losing:
        reason = reason_for(loss, _SAFER_WAYS[loss.rule])
        if loss.rule != _REMOVAL:
            yield _Verdict(loss.rule, "deny", reason, unless_saved=loss.in_project)
        elif not is_routine(loss):
            yield _Verdict(loss.rule, "ask", reason, unless_saved=True)


def _dangers(program: Program, event: Event) -> Iterator[tuple[str, str]]:
    from ccsetup.engine.losses.predict import may_destroy

    if program.name == "git" and may_destroy(program):
        from ccsetup.engine.hooks.guard import git

        for rule in git.broken_rules(program, event):
            yield rule, f"{_REASONS[rule]} {_SAFER_WAYS[rule]}"
    if program.name in ("rm", "find", "rsync"):
        from ccsetup.engine.hooks.guard import delete

        yield from delete.dangers(program, event)
    if any(map(_may_name_a_disk, (*program.arguments, *program.writes))):
        from ccsetup.engine.hooks.guard import disk

        yield from disk.dangers(program)


def _may_name_a_disk(word: str) -> bool:
    return "/dev/" in word or "disk" in word or "\\.\\" in word
