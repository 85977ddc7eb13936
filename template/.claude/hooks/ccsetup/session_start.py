"""Installs dependencies where they are missing, and gives Claude the repository's briefing."""

from __future__ import annotations

from ccsetup.engine.api.session import applies_here, checkout_of
from runtime import Event, Result

# A resumed or forked conversation still holds its briefing.
_FORGETFUL_SOURCES = ("startup", "clear", "compact")


def session_start(event: Event) -> list[Result]:
    options = event.options
    source = event.payload.get("source")
    results = []
    # Compaction comes in the middle of work, which an install would disturb.
    if options["setup"].strip() and applies_here(options["where"]) and source != "compact":
        from ccsetup.engine.hooks.session_start.setup import set_up

        results += set_up(event, checkout_of(event))
    if options["context"] and source in _FORGETFUL_SOURCES:
        from ccsetup.engine.hooks.session_start.briefing import briefing

        results += briefing(event, checkout_of(event))
    return results
