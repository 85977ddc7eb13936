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
from ccsetup.engine.system.fast import checksum
from runtime import Event, Result, ask, deny, tell_person

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.losses.loss import Loss
    from ccsetup.engine.shell.program import Program

# Most commands only read, so each function imports what it needs.

_AUTO = "auto"
_REMOVAL = "delete-work"  # The rule for `rm` and its like.
_NEVER_ASKED = ("delete-home", "delete-project", "disk-overwrite")
_DENIED = "guard-denied"  # In the session's store: whether the person has spoken since each denial.
# Why each rule stops a command. The rules on paths and disks name their target instead.
# Claude Code shows about 200 characters, so a reason and its safer way are one sentence each.
_REASONS = {
    "git-reset": "This reset discards any uncommitted changes for good.",
    "git-discard": "This overwrites any uncommitted changes to the files, for good.",
    "git-clean": "This deletes untracked files, of which git has no copy.",
    "git-stash-drop": "This would lose stashed work.",
    "git-branch-delete": "This deletes a branch along with any unmerged commits.",
    "git-force-push": "This can overwrite commits that others have pushed.",
    "git-remote-delete": "This would delete a branch or tag on the remote, for everyone.",
    "git-worktree-remove": "This deletes a worktree along with any uncommitted changes.",
    "git-history": "This rewrites history, or destroys the record of lost commits.",
    "database-wipe": "This can delete or overwrite data in a database.",
    "volume-remove": "This can delete volumes or a virtual machine's disk, with any database in them.",
    "cloud-destroy": "This can delete hosted resources or data for good.",
    "publish": "This would publish a package or a release, which cannot be fully taken back.",
    "pull-request-merge": "This would merge a pull request into a branch that others use.",
}
_SAFER_WAYS = {
    "git-reset": "`git stash` keeps changes, and `git branch NAME` keeps commits.",
    "git-discard": "`git stash push -- PATH` sets changes aside instead.",
    "git-clean": "`git clean -n` lists the files, and `git stash -u` sets them aside.",
    "git-stash-drop": "`git stash show -p` shows it, and `git stash pop` brings it back.",
    "git-branch-delete": "`git branch -d` deletes it only once it is merged.",
    "git-force-push": "Use `git push --force-with-lease --force-if-includes`, which refuses then.",
    "git-remote-delete": "`git branch -r --merged` shows whether its commits would be lost.",
    "git-worktree-remove": "`git worktree remove` without --force does so only if it is clean.",
    "git-history": "Plain `git gc` keeps that record, and a fresh clone is safe to rewrite.",
    "database-wipe": "Check which database it reaches, and dump it first.",
    "volume-remove": "Stopping the containers or the machine keeps them.",
    "cloud-destroy": "Check the account and the target, with a dry run if the tool has one.",
    _REMOVAL: "Moving them out of the way would keep them.",
}


class _Verdict:
    def __init__(self, rule: str, action: str, reason: str, unless_saved: bool = False, is_own: bool = False) -> None:
        self.rule = rule
        self.action = action
        self.reason = reason or f"{_REASONS[rule]} {_SAFER_WAYS.get(rule, '')}".strip()
        self.unless_saved = unless_saved
        self.is_own = is_own  # From `guard.rules`.

    def result(self) -> Result:
        text = f"ccsetup guard, rule {self.rule}: {self.reason}"
        decision = deny(text) if self.action == "deny" else ask(text)
        return unless_saved(decision) if self.unless_saved else decision


def pre_tool_use(event: Event) -> list[Result]:
    risky = _risky_programs(event) if event.command else []
    verdicts = [verdict for program in risky for verdict in _check_command_text(program, event)]
    own, notices = _check_own_rules(event)
    verdicts += own
    if risky or not event.commands:
        verdicts += _check_hook_files(event)
    is_final = any(each.action == "deny" and not _can_be_answered(each, event) for each in verdicts)
    if (risky or event.tool_name == "ExitWorktree") and not is_final:
        verdicts += _check_repository(event)
    _ask_if_answered(verdicts, event)
    chosen = _strongest([verdict for verdict in verdicts if verdict.action in ("deny", "ask")])
    if chosen:
        _log(chosen, event)
    return [verdict.result() for verdict in chosen] + notices


def _risky_programs(event: Event) -> list[Program]:
    from ccsetup.engine.shell.read_only import is_everyday

    return [program for program in event.commands if not is_everyday(program)]


def pre_skill_shell_command(event: Event) -> list[Result]:
    return pre_tool_use(event)


def user_prompt_submit(event: Event) -> None:
    denied = event.session_store.get(_DENIED, {})
    if not all(denied.values()):
        event.session_store.set(_DENIED, dict.fromkeys(denied, True))
        event.session_store.set("answered guard", True)  # A plugin that locks a rule looks for this.


def post_tool_use(event: Event) -> None:
    """The person has answered a question of Claude's."""
    user_prompt_submit(event)


def _can_be_answered(verdict: _Verdict, event: Event) -> bool:
    is_at_default = not verdict.is_own and verdict.rule not in event.fixed_options
    return is_at_default and verdict.rule not in _NEVER_ASKED


def _ask_if_answered(verdicts: list[_Verdict], event: Event) -> None:
    """Once the person has spoken after a denial, the same command is theirs to decide."""
    denials = [each for each in verdicts if each.action == "deny" and _can_be_answered(each, event)]
    if not denials or event.is_replay:
        return
    call = checksum(" ".join((event.command or str(event.tool_input)).split()))
    denied = event.session_store.get(_DENIED, {})
    if denied.get(call):
        for verdict in denials:
            verdict.action = "ask"
    else:
        event.session_store.set(_DENIED, {**denied, call: False})


def _log(verdicts: list[_Verdict], event: Event) -> None:
    rule = verdicts[0].rule
    if all(verdict.unless_saved for verdict in verdicts):
        rule += ", unless undo saves the work"
    event.log(f"{rule}: {event.command or event.file_path or event.tool_name}", stopped=1)


def _strongest(verdicts: list[_Verdict]) -> list[_Verdict]:
    """Those that a save would lift, and the one that would still stand."""
    standing = [verdict for verdict in verdicts if not verdict.unless_saved]
    denials = [verdict for verdict in standing if verdict.action == "deny"]
    if denials:
        return denials[:1]
    return [verdict for verdict in verdicts if verdict.unless_saved] + standing[:1]


def _check_command_text(program: Program, event: Event) -> Iterator[_Verdict]:
    for rule, reason in _dangers(program, event):
        yield _Verdict(rule, event.options[rule], reason)
    if program.name == "rm":
        from ccsetup.engine.hooks.guard.delete import file_at_home

        if path := file_at_home(program, event):
            rule = "delete-outside"
            action = event.options[rule] if rule in event.fixed_options else "ask"
            yield _Verdict(rule, action, f"This deletes {path}, outside the project, for good.")


def _check_own_rules(event: Event) -> tuple[list[_Verdict], list[Result]]:
    """`guard.rules` is a short form of `policy.rules`. A pattern that runs away is reported."""
    if not (event.options["rules"] and event.commands):
        return [], []
    from ccsetup.engine.api.failures import is_news
    from ccsetup.engine.config.rule_format import from_short_form
    from ccsetup.engine.rules.facts import Facts
    from ccsetup.engine.rules.matching import matches, too_slow_notice

    acting, too_slow = matches(list(map(from_short_form, event.options["rules"])), Facts(event))
    verdicts = [_Verdict(each.rule["id"], each.rule["action"], each.rule["message"], is_own=True) for each in acting]
    return verdicts, [tell_person(text) for text in map(too_slow_notice, too_slow) if is_news(event, text)]


def _check_hook_files(event: Event) -> Iterator[_Verdict]:
    from ccsetup.engine.hooks.guard import may_change_hooks

    if event.options["hook-change"] != "off" and may_change_hooks(event):
        from ccsetup.engine.hooks.guard.hook_files import change_to_hooks

        if change := change_to_hooks(event):
            action = event.options["hook-change"]
            # In this mode Claude Code drops a question about its own files, and runs the call.
            if event.payload.get("permission_mode") == "bypassPermissions":
                action = "deny"
            reason = f"This changes {change}, which could turn off the checks on Claude's calls. Only the user can allow that."
            yield _Verdict("hook-change", action, reason)


def _check_repository(event: Event) -> Iterator[_Verdict]:
    from ccsetup.engine.losses.predict import predict_losses, rules_of

    rules = rules_of(event)
    if _REMOVAL in rules:
        reason = "In this repository, deleting files needs the user's approval."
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
    """Each rule that the program's words break, with a reason where that names a target."""
    from ccsetup.engine.hooks.guard.tools import table_for
    from ccsetup.engine.losses.predict import may_destroy

    if program.name == "git" and may_destroy(program):
        from ccsetup.engine.hooks.guard import git

        yield from ((rule, "") for rule in git.broken_rules(program, event))
    if program.name in ("rm", "find", "rsync"):
        from ccsetup.engine.hooks.guard import delete

        yield from delete.dangers(program, event)
    if any(map(_may_name_a_disk, (*program.arguments, *program.writes))):
        from ccsetup.engine.hooks.guard import disk

        yield from disk.dangers(program)
    if table := table_for(program):
        from ccsetup.engine.hooks.guard.tools import families

        yield from ((rule, "") for rule in families.broken_rules(program, table))


def _may_name_a_disk(word: str) -> bool:
    return "/dev/" in word or "disk" in word or "\\.\\" in word
