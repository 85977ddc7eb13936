"""Chooses what Claude gets in place of one output."""

from __future__ import annotations

from ccsetup.engine.hooks.squeeze.intent import RUN, RUN_AND_LISTING, UNKNOWN, Intent
from ccsetup.engine.system.bounded import UNREAD_MARK

NOTE_START = "[ccsetup: "
# What Claude Code shows whole.
HOST_LIMIT = 30_000
_HOST_LIMIT_IF_FAILED = 10_000 - len("Exit code 255\n")

_RUN_BUDGET = 10_000  # A failure gets as much room as Claude Code would give it.
_DIGEST_BUDGET = 8000
_MOST_FOR_NAMES = 25_000
_LEAST_ROOM = 100
_LEAST_SAVING = 150
_LONG_LOG = 4000


class Output:
    """One command's output, and how Claude Code would treat it."""

    def __init__(self, text: str, intent: Intent, failed: bool, is_persisted: bool) -> None:
        self.text = text
        self.intent = intent
        self.failed = failed and not intent.answers_by_status
        self.host_limit = _HOST_LIMIT_IF_FAILED if self.failed else HOST_LIMIT
        self.is_cut = is_persisted or len(text) > self.host_limit


def may_change(output: Output) -> bool:
    """Quick, so that most answers cost neither masking nor a checksum."""
    if output.is_cut or _is_run(output):
        return True
    from ccsetup.engine.hooks.squeeze.questions import without_noise

    return without_noise(output.text, output.intent) is not None


def replacement(output: Output, path: str, budget: int | None, limit: int | None) -> str | None:
    """The text with its note, or None to leave the output alone. None is also an option not set."""
    short = None
    if _is_run(output):
        short = _run(output, path, min(budget or _RUN_BUDGET, limit or HOST_LIMIT))
    if short is None:
        short = _question(output, path, budget)
    return short if short and len(short) + _LEAST_SAVING <= len(output.text) else None


def _is_run(output: Output) -> bool:
    """An unknown program is taken for a run only if what it prints is plainly one's log."""
    if output.intent.kind != UNKNOWN or len(output.text) <= _LONG_LOG:
        return output.intent.kind in (RUN, RUN_AND_LISTING)
    from ccsetup.engine.hooks.squeeze.progress import is_mostly_routine

    return is_mostly_routine(output.text)


def _run(output: Output, path: str, budget: int) -> str | None:
    from ccsetup.engine.hooks.squeeze import progress, runs

    note = _note("shortened", output.text, path)
    room = _room(min(budget, output.host_limit), note)
    if output.intent.kind == RUN_AND_LISTING:  # Folded or whole, since the listing was asked for.
        report = progress.folded(output.text, room)
        return report + note if report else None
    return runs.shortened(output.text, room, output.failed, output.intent) + note


def _question(output: Output, path: str, budget: int | None) -> str | None:
    from ccsetup.engine.hooks.squeeze import questions

    most = min(budget or HOST_LIMIT, output.host_limit)
    text = output.text
    if cleaned := questions.without_noise(text, output.intent):
        whole = cleaned.text + _note(f"dropped {cleaned.dropped}", text, path)
        if len(whole) <= most:
            return whole
        if cleaned.suits_a_digest:
            text = cleaned.text
    if not output.is_cut:
        return None
    note = _note("shortened to a digest", output.text, path)
    room = _room(min(budget or _DIGEST_BUDGET, most), note)
    return questions.digest(text, room, _room(min(most, _MOST_FOR_NAMES), note)) + note


def _note(action: str, text: str, path: str) -> str:
    saved = "only its two ends were read, and are" if UNREAD_MARK in text else "all of it is"
    return f"\n{NOTE_START}{action} from {len(text):,} characters; {saved} in {path}]"


def _room(budget: int, note: str) -> int:
    return max(budget - len(note), _LEAST_ROOM)


def shortened(text: str, command: str, path: str, budget: int) -> str | None:
    """What Claude gets if `command` fails with `text`; None if that is `text` itself."""
    failure = Output(text, Intent(command, "/"), failed=True, is_persisted=False)
    return replacement(failure, path, budget, limit=None)
