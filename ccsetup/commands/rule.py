"""`ccsetup rule add`, `list` and `remove`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from ccsetup.base import files
from ccsetup.changes import personal, staging
from ccsetup.changes.plan import Plan
from ccsetup.changes.staging import Installed
from ccsetup.commands import rule_questions
from ccsetup.commands.writing import carry_out, exclusive
from ccsetup.engine.config.options import BadValue, suggestion
from ccsetup.engine.config.rule_format import ALL_CONDITIONS, check_rule, event_of
from ccsetup.engine.config.tuning import PERSONAL_FILE, SHARED_FILE
from ccsetup.engine.rules import examples
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.jsondoc import Document
from ccsetup.org.trial import itself_or_sample
from ccsetup.replay import view
from ccsetup.replay.player import replay_rules
from ccsetup.repo import tuning_file
from ccsetup.repo.ready_rules import Ready, ready_rules
from ccsetup.repo.rules import RULE_HOOKS, installs_at, rules_in, shown_origin
from ccsetup.repo.target import Target
from ccsetup.report import transcripts
from ccsetup.ui import wizard
from ccsetup.ui.outcome import Block, Indented, Outcome, Styled, Table

_FIELDS = ("event", *ALL_CONDITIONS, "unless", "action", "run", "cwd", "timeout", "message")
_MOST_TRANSCRIPTS = 30  # The newest. `ccsetup replay` takes them all.


@exclusive
def add(target: Target, arguments: Namespace) -> Outcome:
    install = target.install()
    if "policy" not in install.catalog.hooks:
        raise UserError(
            f"The installed version has no policy hook. Run {target.command('update')}."
        )
    if install.standard.locks("policy.rules"):
        raise UserError(f"{install.standard.name}'s standard locks policy.rules.")
    asks = wizard.has_terminal() and not arguments.yes and not _from_flags(arguments)
    chosen = _chosen(target, arguments, asks)
    present = {each.rule["id"]: each.rule for each in rules_in(install)}
    rules = [rule for rule in chosen.rules if present.get(rule.get("id")) != rule]
    if not rules and "policy" in install.chosen:
        return Outcome(["That rule is already there."])
    for rule in rules:
        _check(rule, present)
    said = _on_past_conversations(rules, target)
    if asks:
        wizard.say(*(Indented(json.dumps(rule, ensure_ascii=False)) for rule in rules), *said)
        said = []
        if not (arguments.dry_run or wizard.confirm("Add it?", True)):
            return Outcome(["Nothing was changed."])
    plan = _plan_addition(target, rules, arguments.local or chosen.is_personal)
    outcome = carry_out(plan, arguments, f"Added {', '.join(rule['id'] for rule in chosen.rules)}.")
    return Outcome([*said, *outcome.blocks], status=outcome.status)


def _from_flags(arguments: Namespace) -> dict[str, Any]:
    given = {name: value for name in _FIELDS if (value := getattr(arguments, name)) is not None}
    if "input" in given:
        given["input"] = dict(each.partition("=")[::2] for each in given["input"])
    if "unless" in given:
        pairs = [each.partition("=")[::2] for each in given["unless"]]
        given["unless"] = {
            name: text.split() if name in ("path", "changed") else text for name, text in pairs
        }
    tried = {kind: listed for kind in ("match", "pass") if (listed := getattr(arguments, kind))}
    return {**given, "examples": tried} if tried else given


def _chosen(target: Target, arguments: Namespace, asks: bool) -> Ready:
    ready = ready_rules(target.root)
    name = arguments.ready or (asks and rule_questions.choose_start(ready))
    if name == rule_questions.OWN and asks:
        return Ready("", [rule_questions.ask_for_rule()])
    if name in ready:
        return ready[name]
    rule_id, fields = arguments.name or arguments.id, _from_flags(arguments)
    if name or not (rule_id and fields):
        raise UserError(
            "Give the rule's name and flags, as in `ccsetup rule add use-pnpm --action deny "
            f"--command 'npm install'`. Or pass --ready with one of: {', '.join(ready)}."
        )
    return Ready("", [{"id": rule_id, **({"action": "run"} if "run" in fields else {}), **fields}])


def _check(rule: dict[str, Any], present: dict[str, Any]) -> None:
    try:
        check_rule(rule)
    except BadValue as error:
        raise UserError(f"policy.rules {error}.") from None
    if rule["id"] in present:
        raise UserError(
            f"There is already a rule called {rule['id']}. Remove it, or choose another name."
        )
    for failure in examples.failures(rule):
        raise UserError(f"The rule {rule['id']} was not added, because {failure}.")


def _on_past_conversations(rules: list[dict[str, Any]], target: Target) -> list[Block]:
    paths = sorted(transcripts.find(target, []), key=lambda path: path.stat().st_mtime)
    if not paths:
        return []
    found = replay_rules(paths[-_MOST_TRANSCRIPTS:], rules, target)
    return ["In your latest conversations here:", *map(Indented, view.rule_lines(found))]


def _plan_addition(target: Target, rules: list[dict[str, Any]], is_personal: bool) -> Plan:
    plan = Plan(target.root)
    if "policy" not in target.answers().hooks:
        installed = Installed.at(target)
        plan = staging.stage(
            target, installed, installed.wanted(hooks=[*installed.answers.hooks, "policy"])
        )
    path = target.claude_dir / (PERSONAL_FILE if is_personal else SHARED_FILE)
    if is_personal:
        personal.keep_out_of_git(plan, str(path))
    plan.put(path, tuning_file.with_items(path, "policy.rules", rules))
    plan.move_to_end(target.answers_path)
    return plan


def list_rules(arguments: Namespace) -> Outcome:
    rows, problems = [], []
    with itself_or_sample(Target.around(arguments)) as target:
        for level, install in installs_at(target):
            for each in rules_in(install):
                origin = shown_origin(each.origin, level, install)
                rows.append(
                    {
                        **each.rule,
                        "event": event_of(each.rule),
                        "hook": each.hook,
                        "origin": origin,
                        "enabled": install.is_on(each.hook),
                    }
                )
            problems += [
                each.text
                for each in install.tuning.problems
                if each.spoils("policy.rules") or each.spoils("guard.rules")
            ]
    lines = [
        (row["id"], row["event"], row["action"] if row["enabled"] else "off", row["origin"])
        for row in rows
    ]
    blocks: list[Block] = (
        [Table(("Rule", "Event", "Action", "From"), lines)]
        if rows
        else ["There are no rules yet. Run `ccsetup rule add`."]
    )
    blocks += [Styled(f"{problem}.", "bad") for problem in problems]
    return Outcome(blocks, {"rules": rows, "problems": problems}, int(bool(problems)))


@exclusive
def remove(target: Target, arguments: Namespace) -> Outcome:
    target.answers()  # Says so if nothing is set up.
    plan = Plan(target.root)
    for name in (PERSONAL_FILE,) if arguments.local else (SHARED_FILE, PERSONAL_FILE):
        path = target.claude_dir / name
        plan.put(path, _without_rule(path, arguments.id))
    if plan.changes:
        return carry_out(plan, arguments, f"Removed {arguments.id}.")
    known = {
        each.rule["id"]: shown_origin(each.origin, level, other)
        for level, other in installs_at(target)
        for each in rules_in(other)
    }
    if arguments.id in known:
        raise UserError(
            f"{arguments.id} comes from {known[arguments.id]}, so it cannot be removed here."
        )
    raise UserError(f"There is no rule called {arguments.id}{suggestion(arguments.id, known)}.")


def _without_rule(path: Path, rule_id: str) -> bytes | None:
    """By the file's own text, so that a rule with a fault can be removed too."""
    before = files.read(path)
    document = Document(before, path)
    is_changed = False
    for hook in RULE_HOOKS:
        listed = document.get(hook, "rules")
        for at, rule in reversed(list(enumerate(listed if isinstance(listed, list) else []))):
            if isinstance(rule, dict) and rule.get("id") == rule_id:
                document.remove(hook, "rules", at)
                is_changed = True
                if not document.get(hook, "rules"):
                    tuning_file.remove_key(document, f"{hook}.rules")
    return tuning_file.content_of(document) if is_changed else before
