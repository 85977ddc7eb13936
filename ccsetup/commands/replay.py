"""`ccsetup replay`."""

import json
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ccsetup.commands.questions import assigned_values
from ccsetup.engine.config.catalog import Catalog
from ccsetup.engine.system.text import count
from ccsetup.replay import settings, view
from ccsetup.replay.findings import Findings
from ccsetup.replay.player import replay
from ccsetup.replay.settings import COUNTED_HOOKS, Masker, Values
from ccsetup.repo.target import Target
from ccsetup.report import transcripts
from ccsetup.ui import show
from ccsetup.ui.outcome import Block, Outcome, Styled


def run(arguments: Namespace) -> Outcome:
    target = Target.around(arguments)
    options = settings.options_for(target)
    changes = assigned_values(arguments.set, options)
    tuning = settings.tuning_of(target, options)
    values = settings.with_changes(tuning.values, changes, options)
    masker = Masker([*tuning.values["redact"]["patterns"], *values["redact"]["patterns"]])

    named = [Path(arguments.directory, name) for name in arguments.transcripts]
    files = transcripts.find(target, named)
    paths = list(filter(transcripts.is_transcript, files))
    problems = [problem.text for problem in tuning.problems]
    problems += _ignored(changes, sorted(set(files) - set(paths)))
    problems = list(map(masker.line, problems))

    trials = [tuning.values, values] if changes else [values]
    results = _replay_each(trials, paths, options.catalog, masker, _has_undo(target))
    before, after = results[0], results[-1]

    data = {"transcripts": len(paths), **_data(after), "problems": problems}
    blocks: list[Block] = [Styled(f"{problem}.", "warning") for problem in problems]
    if changes:
        data["before"] = _hooks(before)
    if not paths:
        return Outcome([*blocks, masker.line(transcripts.none_found(target, named))], data)
    blocks += [_headline(len(paths), after), *view.sections(after, values)]
    if changes:
        blocks += view.comparison(before, after, masker.line(_described(changes)))
    return Outcome(blocks, data)


def _has_undo(target: Target) -> bool:
    return target.is_set_up and target.install().is_on("undo")


def _replay_each(
    trials: list[Values], paths: list[Path], catalog: Catalog, masker: Masker, has_undo: bool
) -> list[Findings]:
    total_bytes = len(trials) * sum(path.stat().st_size for path in paths)
    with show.progress("Replaying transcripts", total_bytes) as advance:
        return [replay(paths, catalog, values, masker, advance, has_undo) for values in trials]


def _ignored(changes: dict[str, Any], other_files: list[Path]) -> list[str]:
    keys = [key for key in changes if key.partition(".")[0] not in COUNTED_HOOKS]
    notes = [f"{key} changes nothing here, as its hook is not replayed" for key in keys]
    for path in other_files:
        notes.append(f"{path} is skipped: it holds no conversation as JSON Lines in UTF-8")
    return notes


def _described(changes: dict[str, Any]) -> str:
    shown = {key: json.dumps(value, ensure_ascii=False) for key, value in changes.items()}
    return " ".join(f"--set {key}={value}" for key, value in shown.items())


def _headline(transcripts: int, found: Findings) -> str:
    line = f"Replayed {count(transcripts, 'transcript')}: {count(found.characters, 'character')}."
    if found.unreadable_lines:
        line += f" Skipped {count(found.unreadable_lines, 'unreadable line')}."
    return line


def _data(found: Findings) -> dict[str, object]:
    return {
        "unreadable_lines": found.unreadable_lines,
        "characters": found.characters,
        "hooks": _hooks(found),
        "failures": [
            {"hook": hook, "error": error, "events": events}
            for (hook, error), events in found.failures.items()
        ],
    }


def _hooks(found: Findings) -> dict[str, object]:
    return {
        "squeeze": asdict(found.squeeze),
        "guard": asdict(found.guard),
        "policy": asdict(found.policy),
        "redact": asdict(found.redact),
        "context-watch": asdict(found.context_watch),
    }
