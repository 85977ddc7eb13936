"""`ccsetup report`."""

from argparse import Namespace
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

from ccsetup.engine.secrets.masking import mask
from ccsetup.engine.system.text import count
from ccsetup.repo.target import Target
from ccsetup.report import transcripts
from ccsetup.report.activity import Log
from ccsetup.report.summary import HookTotals, Source, Summary, summarise
from ccsetup.report.usage import LIMITS, Output, Usage
from ccsetup.ui import show
from ccsetup.ui.outcome import Block, Outcome, Styled, Table

_USUAL_BUDGET = 4000  # What an estimate takes a shortened output to keep, where none is set.
_ROWS = 6
_LABEL_WIDTH = 28
_NAME_WIDTH = 21  # Leaves room in a label for the number of calls.
_CALL_WIDTH = 68
_BAR_WIDTH = 24
_PARTIAL_CELLS = ("", "▏", "▎", "▍", "▌", "▋", "▊", "▉")


@dataclass(frozen=True)
class _Tuning:
    """The options that bear on a report. The defaults are for a repository without ccsetup."""

    limit: int | None = None
    budget: int = _USUAL_BUDGET
    skip: list[str] = field(default_factory=list)
    secret_patterns: list[str] = field(default_factory=list)


def run(arguments: Namespace) -> Outcome:
    target = Target.around(arguments)
    named = [Path(arguments.directory, name) for name in arguments.transcripts]
    paths = transcripts.find(target, named)
    tuning = _tuning(target)
    usage = _read(paths, tuning)
    records = Log(target).read()
    summary = summarise(len(paths), usage, records)
    if summary.characters:
        blocks = _conversation(summary, tuning.limit)
    else:
        blocks = [_nothing(summary, target, named)]
    if target.is_set_up or records:
        blocks += _hooks(summary.hooks)
    return Outcome(blocks, asdict(summary))


def _tuning(target: Target) -> _Tuning:
    if not target.is_set_up:
        return _Tuning()
    values = target.install().tuning.values
    squeeze, redact = values["squeeze"], values["redact"]
    budget = squeeze["budget"] or _USUAL_BUDGET
    return _Tuning(squeeze["limit"], budget, squeeze["skip"], redact["patterns"])


def _read(paths: list[Path], tuning: _Tuning) -> Usage:
    limits = set(LIMITS)
    if tuning.limit:
        limits.add(tuning.limit)
    masked = partial(mask, patterns=tuning.secret_patterns)
    usage = Usage(masked, tuning.budget, tuning.skip, sorted(limits))
    total_bytes = sum(path.stat().st_size for path in paths)
    with show.progress("Reading transcripts", total_bytes) as advance:
        for path in paths:
            usage.read(path, advance)
    return usage


def _nothing(summary: Summary, target: Target, named: list[Path]) -> str:
    if not summary.transcripts:
        return transcripts.none_found(target, named)
    return f"No messages are in these files, and {summary.unreadable_lines:,} lines are not JSON."


def _conversation(summary: Summary, own_limit: int | None) -> list[Block]:
    total = summary.characters
    blocks: list[Block] = [
        f"{count(summary.transcripts, 'transcript')}: {total:,} characters, "
        f"an estimated {summary.estimated_tokens:,} tokens."
    ]
    if summary.unreadable_lines:
        skipped = count(summary.unreadable_lines, "unreadable line")
        blocks.append(Styled(f"Skipped {skipped}.", "warning"))
    blocks += _bars("Characters in the conversation", list(summary.by_kind.items()), total)
    blocks += _bars("Output by tool (calls)", _top(summary.by_tool), total)
    blocks += _bars("Output by command (calls)", _top(summary.by_command), total)
    blocks += _largest(summary.largest)
    blocks += _bars("What squeeze would save (an estimate)", _savings(summary, own_limit), total)
    blocks.append(Styled("`ccsetup replay` runs the hook itself, for the real figure.", "faint"))
    return blocks


def _top(sources: list[Source]) -> list[tuple[str, int]]:
    top = sources[:_ROWS]
    return [(f"{each.name[:_NAME_WIDTH]} ({each.calls:,})", each.characters) for each in top]


def _savings(summary: Summary, own_limit: int | None) -> list[tuple[str, int]]:
    savings = []
    for estimate in summary.squeeze_estimates:
        label = f"limit {estimate.limit:,}"
        if estimate.limit == own_limit:
            label += " (yours)"
        savings.append((label, estimate.characters_saved))
    return savings


def _largest(outputs: list[Output]) -> list[Block]:
    if not outputs:
        return []
    rows = [(f"{each.characters:,}", _cut(f"{each.tool} {each.input}")) for each in outputs]
    return _section("Largest calls", Table((">", ""), rows))


def _cut(text: str) -> str:
    if len(text) <= _CALL_WIDTH:
        return text
    return text[: _CALL_WIDTH - len("...")] + "..."


def _bars(heading: str, sizes: list[tuple[str, int]], total: int) -> list[Block]:
    if not sizes:
        return []
    rows = []
    for name, size in sizes:
        label = name[:_LABEL_WIDTH].ljust(_LABEL_WIDTH)
        share = size / total
        rows.append((label, f"{size:11,}", f"{share:4.0%}", _bar(share)))
    return _section(heading, Table(("", "", "", ""), rows))


def _bar(share: float) -> Styled:
    steps_per_cell = len(_PARTIAL_CELLS)
    full_cells, rest = divmod(round(share * _BAR_WIDTH * steps_per_cell), steps_per_cell)
    return Styled("█" * full_cells + _PARTIAL_CELLS[rest], "bar")


def _hooks(done: HookTotals) -> list[Block]:
    saved = count(done.characters_saved, "character")
    masked = count(done.secrets_masked, "secret")
    stopped = count(done.commands_stopped, "command")
    heading = "What the hooks did, as far back as the log goes"
    return _section(heading, f"{saved} saved, {masked} masked, {stopped} stopped")


def _section(heading: str, body: Block) -> list[Block]:
    return ["", Styled(heading, "heading"), body]
