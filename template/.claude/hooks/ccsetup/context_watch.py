"""Has Claude save its state before the context fills. It never clears, and never blocks."""

# Your formatter and linters leave this file alone, so that updates merge with your edits.
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: disable-error-code="import-not-found, import-untyped, no-any-return"
# fmt: off

from __future__ import annotations

from ccsetup.engine.api import transcript
from ccsetup.engine.hooks.context_watch import usage
from runtime import Event, Result, add_context, tell_person
from ccsetup.engine.system import jsonl

_KEY = "context-watch"  # In the session's store: `tokens` and transcript `size` at the last look.
_WINDOW_SHARE = 0.45  # The threshold, unless one is set.
_SHRUNK = 0.75  # A context that is down to this share has been rewound or trimmed.

# It states the project's practice, since an order could pass for an injection.
_REMINDER = """\
[CONTEXT-WATCH] This conversation holds about {tokens:,} tokens, {state}. The project's practice is that, {when}, Claude {where}:
- work in flight: branch, files, PR and issue numbers
- decisions, and why they were made
- non-obvious bugs and their fixes
- blockers and open questions
- verification status: what has been tested, and what has not
- the user's feedback
Claude then {next_step}, {report}and suggests that the user run /clear."""


def user_prompt_submit(event: Event) -> list[Result]:
    return _look(event, usage.context_tokens(event.transcript_path))


def post_tool_batch(event: Event) -> list[Result]:
    """One long turn can fill the context, with no prompt to look at it on."""
    if event.payload.get("agent_id"):
        return []  # A subagent has a context of its own, and the parent's transcript.
    usage.note_window(event)
    return _look(event, usage.context_tokens(event.transcript_path) + usage.uncounted_tokens(event))


def stop(event: Event) -> None:
    usage.note_window(event)


def _look(event: Event, tokens: int) -> list[Result]:
    """It speaks at the threshold, and once more shortly before compaction."""
    room = usage.room_of(event, tokens)
    threshold = event.options["threshold"] or int(room * _WINDOW_SHARE)
    last_call = usage.shortly_before_compaction(room)
    passed = [mark for mark in (threshold, last_call) if tokens > mark]
    last = event.session_store.get(_KEY) or {"tokens": 0, "size": 0}
    path = event.transcript_path
    # During a turn the transcript lags, so a smaller count there shows nothing.
    has_shrunk = event.name == "UserPromptSubmit" and tokens < last["tokens"] * _SHRUNK
    if not (passed or has_shrunk):
        return []
    is_news = bool(passed) and (max(passed) >= last["tokens"] or usage.is_compacted(path, last["size"]))
    if is_news or has_shrunk:
        event.session_store.set(_KEY, {"tokens": tokens, "size": jsonl.size_of(path)})
    if not is_news:
        return []
    state = f"past the {threshold:,} at which this project saves its state"
    line = f"ccsetup: the context holds about {tokens:,} tokens, so Claude was asked to save its state."
    if last_call in passed:
        state = "and Claude Code will soon compact it"
        line += " Automatic compaction is near; /clear starts afresh."
    event.log(f"reminded at {tokens:,} tokens")
    return [add_context(_reminder(event, tokens, state)), tell_person(line)]


def _reminder(event: Event, tokens: int, state: str) -> str:
    from ccsetup.engine.hooks.context_watch.memory import memory_folder

    folder = memory_folder(event, usage.settings_of(event.project_dir))
    if event.name == "UserPromptSubmit":
        when, next_step = "before answering", "answers"
    else:
        when, next_step = "at its next pause", "carries the task through to its end"
    if folder:
        where = (
            f"saves in the auto-memory folder ({folder}), with a line for each file in MEMORY.md"
        )
        report = "says how many files were saved, "
    else:
        where = "writes down in a message, for the user to carry into a new conversation"
        report = ""
    return _REMINDER.format(
        tokens=tokens,
        state=state,
        when=when,
        where=where,
        next_step=next_step,
        report=report,
    )
