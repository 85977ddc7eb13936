"""The reminder's words. They state the project's practice: an order could pass for an injection."""

from __future__ import annotations

from ccsetup.engine.api import Event

_REMINDER = """\
[CONTEXT-WATCH] This conversation holds about {tokens:,} tokens, past the {threshold:,} at which \
this project saves its state. The project's practice is that, {when}, Claude {where}:
- work in flight: branch, files, PR and issue numbers
- decisions, and why they were made
- non-obvious bugs and their fixes
- blockers and open questions
- verification status: what has been tested, and what has not
- the user's feedback
Claude then {next_step}, {report}and suggests that the user run /clear."""


def reminder(event: Event, tokens: int, threshold: int, folder: str | None) -> str:
    """`folder` is auto-memory's, where that is on."""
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
        threshold=threshold,
        when=when,
        where=where,
        next_step=next_step,
        report=report,
    )
