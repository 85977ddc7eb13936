"""The figures of a report. The names of these records' fields are the keys of its JSON."""

from dataclasses import dataclass

from ccsetup.report import activity
from ccsetup.report.transcripts import CHARACTERS_PER_TOKEN
from ccsetup.report.usage import TOOL_OUTPUT, Output, Tally, Usage

_SHARE_DIGITS = 4


@dataclass(frozen=True)
class Source:
    """A tool or a command, and its output."""

    name: str
    characters: int
    calls: int


@dataclass(frozen=True)
class Estimate:
    limit: int
    outputs: int
    characters_saved: int


@dataclass(frozen=True)
class HookTotals:
    characters_saved: int
    secrets_masked: int
    commands_stopped: int


@dataclass(frozen=True)
class Summary:
    transcripts: int
    unreadable_lines: int
    characters: int
    estimated_tokens: int
    tool_output_share: float
    by_kind: dict[str, int]
    by_tool: list[Source]
    by_command: list[Source]
    largest: list[Output]
    squeeze_estimates: list[Estimate]
    hooks: HookTotals


def summarise(transcripts: int, usage: Usage, records: list[activity.Record]) -> Summary:
    characters = usage.by_kind.total()
    return Summary(
        transcripts=transcripts,
        unreadable_lines=usage.unreadable_lines,
        characters=characters,
        estimated_tokens=characters // CHARACTERS_PER_TOKEN,
        tool_output_share=share(usage.by_kind[TOOL_OUTPUT], characters),
        by_kind=dict(usage.by_kind.most_common()),
        by_tool=_ranked(usage.by_tool),
        by_command=_ranked(usage.by_command),
        largest=sorted(usage.largest, reverse=True),
        squeeze_estimates=[
            Estimate(limit, usage.shortened[limit], saved) for limit, saved in usage.saved.items()
        ],
        hooks=HookTotals(
            characters_saved=activity.total(records, "saved"),
            secrets_masked=activity.total(records, "masked"),
            commands_stopped=activity.total(records, "stopped") - activity.total(records, "lifted"),
        ),
    )


def share(part: int, whole: int) -> float:
    return round(part / (whole or 1), _SHARE_DIGITS)


def _ranked(tally: Tally) -> list[Source]:
    return [Source(name, size, tally.calls[name]) for name, size in tally.characters.most_common()]
