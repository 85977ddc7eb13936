"""`ccsetup report`."""

import re
from argparse import Namespace
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from ccsetup.base.errors import UserError
from ccsetup.repo.target import Target
from ccsetup.report.activity import Log
from ccsetup.report.usage import LIMITS, Usage
from ccsetup.ui import show
from ccsetup.ui.outcome import Block, Outcome, Styled, Table, count
from runtime.masking import mask

_ROWS = 6
_BAR_WIDTH = 24
_CHARACTERS_PER_TOKEN = 4
_FOLDER_NAME_LENGTH = 200  # Claude Code cuts a longer one, and adds a hash.
_DONE = {"saved": "characters_saved", "masked": "secrets_masked", "stopped": "commands_stopped"}


def run(arguments: Namespace) -> Outcome:
    target = Target.around(arguments)
    paths = _transcripts(target, arguments)
    tuning = target.install().tuning.values if target.is_set_up else {}
    squeeze = tuning.get("squeeze", {"limit": 8000, "budget": 4000, "skip": []})
    masked = partial(mask, patterns=tuning["redact"]["patterns"] if tuning else ())
    usage = Usage(masked, squeeze["budget"], squeeze["skip"], sorted({*LIMITS, squeeze["limit"]}))
    with show.progress(
        "Reading transcripts", sum(path.stat().st_size for path in paths)
    ) as advance:
        for path in paths:
            usage.read(path, advance)
    total, records = usage.by_kind.total(), Log(target).read()
    data: dict[str, Any] = {
        "transcripts": len(paths),
        "unreadable_lines": usage.unreadable_lines,
        "characters": total,
        "estimated_tokens": total // _CHARACTERS_PER_TOKEN,
        "tool_output_share": round(usage.by_kind["tool output"] / (total or 1), 4),
        "by_kind": dict(usage.by_kind.most_common()),
        "by_tool": _ranked(usage.by_tool, usage.calls, ""),
        "by_command": _ranked(usage.by_command, usage.calls, "$ "),
        "largest": [
            {"characters": size, "tool": tool, "input": subject}
            for size, tool, subject in sorted(usage.largest, reverse=True)
        ],
        "squeeze_estimates": [
            {"limit": limit, "outputs": usage.shortened[limit], "characters_saved": saved}
            for limit, saved in usage.saved.items()
        ],
        "hooks": {name: sum(each.get(key, 0) for each in records) for key, name in _DONE.items()},
    }
    blocks = (
        _conversation(data, squeeze["limit"] if tuning else None)
        if total
        else [_nothing(data, target)]
    )
    return Outcome([*blocks, *(_hooks(data["hooks"]) if tuning or records else [])], data)


def _transcripts(target: Target, arguments: Namespace) -> list[Path]:
    given = [Path(arguments.directory, name) for name in arguments.transcripts]
    for path in given:
        if not path.exists():
            raise UserError(f"{path} does not exist. Give a transcript, or a folder of them.")
    if not given:
        name = re.sub(r"[^A-Za-z0-9]", "-", str(target.root))
        name = name if len(name) <= _FOLDER_NAME_LENGTH else f"{name[:_FOLDER_NAME_LENGTH]}*"
        given = list(Target.user().root.glob(f"projects/{'*' if target.is_user else name}"))
    found = (each for path in given for each in (path.glob("*.jsonl") if path.is_dir() else [path]))
    return sorted({path.resolve() for path in found})


def _ranked(sizes: Counter[str], calls: Counter[str], prefix: str) -> list[dict[str, Any]]:
    return [
        {"name": name, "characters": size, "calls": calls[prefix + name]}
        for name, size in sizes.most_common()
    ]


def _nothing(data: dict[str, Any], target: Target) -> str:
    if data["transcripts"]:
        return (
            f"No messages are in these files, and {data['unreadable_lines']:,} lines are not JSON."
        )
    return f"There are no transcripts for {target.root} yet."


def _conversation(data: dict[str, Any], limit: int | None) -> list[Block]:
    total = data["characters"]

    def bars(heading: str, sizes: list[tuple[str, int]]) -> list[Block]:
        rows = [
            (f"{name[:28]:28}", f"{size:11,}", f"{size / total:4.0%}", _bar(size / total))
            for name, size in sizes
        ]
        return ["", Styled(heading, "heading"), Table(("", "", "", ""), rows)] if rows else []

    def top(ranked: list[dict[str, Any]]) -> list[tuple[str, int]]:
        return [
            (f"{each['name'][:21]} ({each['calls']:,})", each["characters"])
            for each in ranked[:_ROWS]
        ]

    largest = [(f"{each['tool']} {each['input']}", each["characters"]) for each in data["largest"]]
    estimates = [
        (f"limit {e['limit']:,}{' (yours)' * (e['limit'] == limit)}", e["characters_saved"])
        for e in data["squeeze_estimates"]
    ]
    table = Table((">", ""), [(f"{size:,}", _cut(text, 68)) for text, size in largest])
    calls: list[Block] = ["", Styled("Largest calls", "heading"), table]
    skipped = data["unreadable_lines"]
    return [
        f"{count(data['transcripts'], 'transcript')}: {total:,} characters, "
        f"an estimated {data['estimated_tokens']:,} tokens.",
        *([Styled(f"Skipped {count(skipped, 'unreadable line')}.", "warning")] if skipped else []),
        *bars("Characters in the conversation", list(data["by_kind"].items())),
        *bars("Output by tool (calls)", top(data["by_tool"])),
        *bars("Output by command (calls)", top(data["by_command"])),
        *(calls if largest else []),
        *bars("What squeeze would save (an estimate)", estimates),
    ]


def _cut(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 3]}..."


def _bar(share: float) -> Styled:
    eighths = round(share * _BAR_WIDTH * 8)
    return Styled("█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip(), "bar")


def _hooks(done: dict[str, int]) -> list[Block]:
    saved, masked, stopped = done.values()
    return [
        "",
        Styled("What the hooks did, as far back as the log goes", "heading"),
        f"{count(saved, 'character')} saved, {count(masked, 'secret')} masked, "
        f"{count(stopped, 'command')} stopped",
    ]
