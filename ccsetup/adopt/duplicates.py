"""Guesses, from its name and its command, which of our hooks does a handler's job."""

import re
from typing import NamedTuple

from ccsetup.adopt.survey import Candidate


class _Job(NamedTuple):
    hook: str
    event: str
    signs: str


_JOBS = (
    _Job("format-check", "PostToolUse", r"prettier|\bblack\b|(?:go|rust)fmt|(?<!--)\bformat\b"),
    _Job("lint", "PostToolUse", r"lint|ruff check|biome check|shellcheck|go vet"),
    _Job("protect", "PreToolUse", r"protect|file-guard|branch-guard|branch --show-current"),
    _Job("guard", "PreToolUse", r"danger|destructive|rm -rf|force-push"),
    _Job("session-start", "SessionStart", r"install|setup|uv sync|npm ci|git (?:status|log)"),
    _Job("stop-check", "Stop", r"uncommitted|git-check|\btests?\b|pytest"),
)


def replaceable(candidates: list[Candidate]) -> dict[str, list[str]]:
    """For each of our hooks, the names of the handlers that look like it."""
    found: dict[str, list[str]] = {}
    for candidate in candidates:
        text = f"{candidate.name} {candidate.handler.fields.get('command')}"
        for job in _JOBS:
            if job.event == candidate.handler.event and re.search(job.signs, text):
                found.setdefault(job.hook, []).append(candidate.name)
                break
    return found
