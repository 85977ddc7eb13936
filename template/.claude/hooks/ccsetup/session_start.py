"""Installs dependencies where they are missing, and gives Claude the repository's briefing."""

# Your formatter and linters leave this file alone, so that updates merge with your edits.
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: disable-error-code="import-not-found, import-untyped, no-any-return"
# fmt: off

from __future__ import annotations

from ccsetup.engine.api.location import applies_here, checkout_of
from runtime import Event, Result, add_context, tell_person

# A resumed or forked conversation still holds its briefing.
_FORGETFUL_SOURCES = ("startup", "clear", "compact")
_HEADING = "[SESSION-START] This repository's briefing, from these commands:"
# All hooks share Claude Code's 10,000 characters, and a hand-off note may follow.
_BRIEFING_CHARACTERS = 5000
_BRIEFING_SECONDS = 15
_COMMAND_CHARACTERS = 100
_FAILURE_CHARACTERS = 2000


def has_setup(event: Event) -> bool:
    return bool(event.options["setup"].strip()) and applies_here(event.options["where"])


def set_up(event: Event, folder: str) -> list[Result]:
    """Run `session-start.setup`, unless this checkout already has what it installs."""
    from ccsetup.engine.excerpt.shorten import shorten
    from ccsetup.engine.hooks.session_start.setup import run_once

    event.session_store.set(f"set up {folder}", True)
    done = run_once(event, folder)
    if done is None:
        return []
    shown = event.mask(event.options["setup"])
    if done.status == 0:
        event.log(f"ran {shown}")
        return []
    outcome = f"exited with {done.status}"
    if done.status is None:
        outcome = f"was stopped after {event.options['timeout']} s"
    failure = f"set-up command, `{shown}`, {outcome}, so dependencies may be missing"
    event.log(f"{shown} {outcome}")
    details = shorten(event.mask(done.stdout), _FAILURE_CHARACTERS)
    return [
        add_context(f"[SESSION-START] This repository's {failure}:\n{details}"),
        tell_person(f"ccsetup: the {failure}. The next session tries it again."),
    ]


def briefing(event: Event, folder: str) -> list[Result]:
    """Run the commands of `session-start.context`, and give Claude what they print."""
    from ccsetup.engine.hooks.session_start.briefing import run_all, share_room
    from ccsetup.engine.system.terminal import without_colour

    commands = event.options["context"]
    sections = []
    warnings = []
    for command, done in zip(commands, run_all(commands, folder, _BRIEFING_SECONDS)):
        shown = event.mask(command)[:_COMMAND_CHARACTERS]
        printed = event.mask(without_colour(done.stdout)).strip("\r\n")
        if done.status == 0:
            sections += [f"$ {shown}\n{printed}"] if printed.strip() else []
            continue
        outcome = (
            f"exited with {done.status}" if done.status else f"took over {_BRIEFING_SECONDS} s"
        )
        sections.append(f"$ {shown}\n[it {outcome}]\n{printed}")
        warnings.append(tell_person(f"ccsetup: `{shown}`, in session-start.context, {outcome}."))
    if not sections:
        return []
    event.log(f"gave the output of {len(sections)} of {len(commands)} commands")
    fitted = share_room(sections, _BRIEFING_CHARACTERS)
    return [add_context("\n\n".join([_HEADING, *fitted])), *warnings]


def session_start(event: Event) -> list[Result]:
    options = event.options
    source = event.payload.get("source")
    results = []
    # Compaction comes in the middle of work, which an install would disturb.
    if has_setup(event) and source != "compact":
        results += set_up(event, checkout_of(event))
    if options["context"] and source in _FORGETFUL_SOURCES:
        results += briefing(event, checkout_of(event))
    return results


def pre_tool_use(event: Event) -> list[Result]:
    """Set up a worktree that Claude has entered, before its first command there."""
    if not has_setup(event) or event.is_denied or event.is_replay or event.is_trial:
        return []
    folders = {checkout_of(event, each.cwd) for each in event.commands if not each.is_remote}
    folders -= {event.project_dir, checkout_of(event, event.project_dir)}
    new = [folder for folder in sorted(folders) if not event.session_store.has(f"set up {folder}")]
    return [result for folder in new for result in set_up(event, folder)]
