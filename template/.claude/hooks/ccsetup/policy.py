"""Acts on the team's own rules in `policy.rules`: it denies, asks, tells Claude, or runs a command."""

# Your formatter and linters leave this file alone, so that updates merge with your edits.
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: disable-error-code="import-not-found, import-untyped, no-any-return"
# fmt: off

from __future__ import annotations

from ccsetup.engine.api import failures
from runtime import Event, Result, add_context, ask, deny, tell_person

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.config.rule_format import Rule
    from ccsetup.engine.hooks.policy.running import Run
    from ccsetup.engine.rules.facts import Facts
    from ccsetup.engine.rules.matching import Match

# Most calls meet no rule, so each function imports what it needs.

_USUAL_EVENT = "PreToolUse"
_ACTIONS = {"deny": deny, "ask": ask, "context": add_context}
_OUTPUT_CHARACTERS = 8000  # For all the commands of one event. Claude Code takes 10,000.
_MOST_FOR_ONE = 3000


def pre_tool_use(event: Event) -> list[Result]:
    return _act(_facts(event)) if _has_rules_on("PreToolUse", event) else []


def pre_skill_shell_command(event: Event) -> list[Result]:
    return pre_tool_use(event)


def post_tool_use(event: Event) -> list[Result]:
    ran, changed = _on_stop("ran", event), _on_stop("changed", event)
    if (ran and event.command) or (changed and event.file_path):
        from ccsetup.engine.hooks.policy import turn

        turn.note(_facts(event), ran)
    return _act(_facts(event)) if _has_rules_on("PostToolUse", event) else []


def post_tool_use_failure(event: Event) -> list[Result]:
    return [] if event.payload.get("is_interrupt") else post_tool_use(event)


def user_prompt_submit(event: Event) -> list[Result]:
    if _has_rules_on("Stop", event):
        from ccsetup.engine.hooks.policy import turn

        turn.begin(event, _watches_files(event))
    return _act(_facts(event)) if _has_rules_on(event.name, event) else []


def stop(event: Event) -> list[Result]:
    # Speaking restarts the turn, so it happens once.
    if event.stop_hook_active or not _has_rules_on("Stop", event):
        return []
    from ccsetup.engine.hooks.policy import once, turn

    facts = _facts(event)
    turn.end(facts, _watches_files(event))
    acting, results = _match(facts)
    acting = once.with_new_state(acting, event)
    results += _carry_out(acting, event)
    once.remember(acting, event)
    return results


def notification(event: Event) -> list[Result]:
    return _act(_facts(event))


def session_start(event: Event) -> list[Result]:
    return _act(_facts(event))


def _has_rules_on(name: str, event: Event) -> bool:
    return any(rule.get("event", _USUAL_EVENT) == name for rule in event.options["rules"])


def _on_stop(condition: str, event: Event) -> list[str]:
    """The values of a condition that only rules on Stop have."""
    fields = [each for rule in event.options["rules"] for each in (rule, rule.get("unless", {}))]
    return [each[condition] for each in fields if condition in each]


def _watches_files(event: Event) -> bool:
    on_stop = [rule for rule in event.options["rules"] if rule.get("event", _USUAL_EVENT) == "Stop"]
    return bool(_on_stop("changed", event)) or any("{file" in rule.get("run", "") for rule in on_stop)


def _facts(event: Event) -> Facts:
    from ccsetup.engine.rules.facts import Facts

    return Facts(event)


def _act(facts: Facts) -> list[Result]:
    acting, warnings = _match(facts)
    return _carry_out(acting, facts.event) + warnings


def _match(facts: Facts) -> tuple[list[Match], list[Result]]:
    """The rules that act, and a word to the person on each that took too long."""
    from ccsetup.engine.rules.matching import matches, too_slow_notice

    acting, too_slow = matches(facts.event.options["rules"], facts)
    notices = [notice for notice in map(too_slow_notice, too_slow) if failures.is_news(facts.event, notice)]
    return acting, [tell_person(notice) for notice in notices]


def _carry_out(acting: list[Match], event: Event) -> list[Result]:
    rules = [match.rule for match in acting]
    results = [_ACTIONS[rule["action"]](_text(rule)) for rule in rules if rule["action"] != "run"]
    is_denied = event.is_denied or any(result.kind == "deny" for result in results)
    to_run = [match for match in acting if match.rule["action"] == "run" and not is_denied]
    if event.is_trial:
        for rule in (match.rule for match in to_run):
            results.append(tell_person(f"The rule {rule['id']} would run `{rule['run']}`, and deny it if that fails."))
    elif to_run:
        from ccsetup.engine.hooks.policy.running import run_all

        runs = run_all(to_run, event)
        share = min(_OUTPUT_CHARACTERS // max(sum(1 for run in runs if run.failure), 1), _MOST_FOR_ONE)
        results += [result for run in runs for result in _report(run, event, share)]
    if rules:
        stops = int(any(result.kind in ("deny", "ask") for result in results))
        subject = event.command or event.file_path or event.tool_name or event.name
        event.log(f"{', '.join(rule['id'] for rule in rules)}: {subject}", stopped=stops)
    return results


def _report(run: Run, event: Event, characters: int) -> list[Result]:
    from ccsetup.engine.excerpt.shorten import shorten

    wants_output = event.name in ("UserPromptSubmit", "SessionStart")
    if not (run.failure or (wants_output and run.output.strip())):
        return []
    output = shorten(event.mask(run.output), characters)
    if not run.failure:
        return [add_context(f"{_text(run.rule)}\n{output}")]
    text = f"{_text(run.rule)}\n`{run.rule['run']}` {run.failure}:\n{output}".strip()
    if event.name == "Notification":  # Claude hears nothing then.
        return [tell_person(text)] if failures.is_news(event, f"rule {run.rule['id']}") else []
    return [deny(text) if event.name.startswith("Pre") else add_context(text)]


def _text(rule: Rule) -> str:
    return f"ccsetup policy, rule {rule['id']}: {rule.get('message') or 'A rule of this repository applies.'}"
