"""A replay's findings, for a person to read."""

from pathlib import PurePath

from ccsetup.engine.system.text import count
from ccsetup.replay.findings import (
    DEPENDS,
    ContextWatch,
    Findings,
    Guard,
    Policy,
    Redact,
    Squeeze,
    Stopped,
)
from ccsetup.replay.settings import Values
from ccsetup.ui.outcome import Block, Indented, Styled, Table

_EXAMPLES = 3
_FAULT_EXAMPLES = 5  # Of what would have got in Claude's way.
_WIDTH = 74
_COLUMN_WIDTH = 54
_MINUTE = len("2026-01-31T23:59")


def sections(found: Findings, values: Values) -> list[Block]:
    bodies = {
        "squeeze": _squeeze(found.squeeze),
        "guard": _guard(found.guard, found.has_undo),
        "redact": _redact(found.redact),
        "context-watch": _context_watch(found.context_watch),
    }
    blocks: list[Block] = []
    for hook, (headline, details) in bodies.items():
        if values[hook]["enabled"]:
            blocks += ["", Styled(f"{hook} {headline}", "heading"), *map(Indented, details)]
        else:
            blocks += ["", Styled(f"{hook} is off. Try --set {hook}.enabled=true.", "heading")]
    if found.policy.rules:
        headline = f"policy would act {count(found.policy.fired, 'time')}"
        blocks += ["", Styled(headline, "heading"), *map(Indented, rule_lines(found.policy))]
    for (hook, error), times in found.failures.items():
        blocks.append(Styled(f"{hook} failed on {count(times, 'event')}, with {error}.", "bad"))
    return blocks


def comparison(before: Findings, after: Findings, changes: str) -> list[Block]:
    rows = []
    for (label, old), new in zip(_counts(before).items(), _counts(after).values(), strict=True):
        change = f"{new - old:+,}" if new != old else ""
        rows.append((label, f"{old:,}", f"{new:,}", change))
    table = Table(("", ">before", ">after", ">change"), rows)
    return ["", Styled(f"What {changes} changes", "heading"), table]


def _counts(found: Findings) -> dict[str, int]:
    return {
        "squeeze: characters saved": found.squeeze.saved,
        "squeeze: calls with a name hidden": found.squeeze.hidden,
        "guard: commands stopped": found.guard.stopped,
        "policy: times that a rule acts": found.policy.fired,
        "redact: secrets masked": found.redact.masked,
        "context-watch: compactions warned": found.context_watch.warned,
        "context-watch: reminders": found.context_watch.reminders,
    }


_Section = tuple[str, list[str | Styled]]


def rule_lines(policy: Policy) -> list[str | Styled]:
    lines: list[str | Styled] = []
    for rule in policy.rules:
        how_often = (
            "has a pattern that takes too long" if rule.too_slow else count(rule.fired, "time")
        )
        subjects = list(dict.fromkeys(each.subject for each in rule.examples))[:_EXAMPLES]
        lines += [
            f"{rule.id} ({rule.action}): {how_often}",
            *(Styled(f"  {_cut_middle(each)}", "faint") for each in subjects),
        ]
    return lines


def _squeeze(squeeze: Squeeze) -> _Section:
    if not squeeze.shortened:
        return f"would shorten none of {count(squeeze.outputs, 'output')}", []
    headline = (
        f"would save {squeeze.share_of_bash:.1%} of Bash output, "
        f"{squeeze.share_of_context:.1%} of the whole context"
    )
    outputs = count(squeeze.outputs, "output")
    lines: list[str | Styled] = [
        f"{squeeze.saved:,} characters, from {squeeze.shortened:,} of {outputs}. The most:"
    ]
    for each in squeeze.examples[:_EXAMPLES]:
        sizes = f"{each.characters:,} to {each.characters - each.saved:,}"
        lines.append(f"  {sizes:>16}  {_cut(each.command, _COLUMN_WIDTH)}")
    return headline, lines + _hidden(squeeze)


def _hidden(squeeze: Squeeze) -> list[str | Styled]:
    if not squeeze.hidden:
        return [Styled("It would hide no name that Claude went on to use.", "good")]
    calls = count(squeeze.hidden, "call")
    lines: list[str | Styled] = [
        Styled(f"In {calls} it would hide a name that Claude went on to use:", "warning")
    ]
    for each in squeeze.hidden_examples[:_FAULT_EXAMPLES]:
        names = ", ".join(each.names) or "a secret"
        lines += [f"  {_cut(each.command)}", Styled(f"    {_cut(f'hides {names}')}", "faint")]
    return lines + _rest(squeeze.hidden, _FAULT_EXAMPLES)


def _guard(guard: Guard, has_undo: bool) -> _Section:
    uncertain = 0 if has_undo else guard.depends_on_state
    certain = guard.stopped - uncertain
    commands = count(guard.commands, "command")
    actions = f"deny {certain - guard.asked:,}, ask about {guard.asked:,}"
    if uncertain:
        actions += f", {uncertain:,} only if work is lost"
    headline = f"would stop {guard.stopped:,} of {commands}: {actions}"
    if not guard.stopped:
        headline = f"would stop none of {commands}"
    return headline, _stopped(guard.examples, certain) + _left_to_the_state(guard, has_undo)


def _stopped(examples: list[Stopped], total: int) -> list[str | Styled]:
    by_reason = {each.reason: each for each in examples if each.action != DEPENDS}
    shown = list(by_reason.values())[:_FAULT_EXAMPLES]
    lines: list[str | Styled] = []
    for each in shown:
        lines += [_cut(f"{each.action}: {each.command}"), Styled(f"  {each.reason}", "faint")]
    return lines + _rest(total, len(shown))


def _left_to_the_state(guard: Guard, has_undo: bool) -> list[str | Styled]:
    if not guard.depends_on_state:
        return []
    fate = "saved first" if has_undo else "stopped"
    commands = count(guard.depends_on_state, "command")
    looks = [each for each in guard.examples if each.action == DEPENDS]
    return [
        f"For {commands} it depends on the repository's state ({fate} if work is lost):",
        *(f"  {_cut(each.command)}" for each in looks[:_EXAMPLES]),
    ]


def _redact(redact: Redact) -> _Section:
    if not redact.masked:
        return "would mask nothing", []
    lines: list[str | Styled] = [
        ", ".join(f"{masks:,} {kind}" for kind, masks in redact.by_kind.items())
    ]
    examples = [f"{', '.join(each.kinds)} in {each.source}" for each in redact.examples]
    lines += [f"  {_cut_middle(example)}" for example in list(dict.fromkeys(examples))[:_EXAMPLES]]
    return (
        f"would mask {count(redact.masked, 'secret')} in {count(redact.outputs, 'output')}",
        lines,
    )


def _context_watch(watch: ContextWatch) -> _Section:
    headline = "had no automatic compaction to warn of"
    if watch.compactions:
        compactions = count(watch.compactions, "automatic compaction")
        headline = f"would warn before {watch.warned:,} of {compactions}"
    totals = f"{count(watch.reminders, 'reminder')} in all."
    if watch.manual_compactions:
        totals += f" Not counted: {count(watch.manual_compactions, 'manual compaction')}."
    lines: list[str | Styled] = [totals]
    for each in watch.examples[:_EXAMPLES]:
        verdict = "warned" if each.warned else "unwarned"
        time = each.time[:_MINUTE].replace("T", " ")
        name = PurePath(each.transcript).name
        lines.append(f"  {_cut(f'{verdict:8}  {time}  {each.tokens:,} tokens  {name}')}")
    return headline, lines


def _rest(total: int, shown: int) -> list[str | Styled]:
    if total <= shown:
        return []
    return [Styled(f"And {total - shown:,} more; see --json.", "faint")]


def _cut(text: str, width: int = _WIDTH) -> str:
    if len(text) <= width:
        return text
    return text[: width - len("...")] + "..."


def _cut_middle(text: str) -> str:
    """For text whose end matters too, as that of a path does."""
    if len(text) <= _WIDTH:
        return text
    half = _WIDTH // 2
    return _cut(text, half) + text[-half:]
