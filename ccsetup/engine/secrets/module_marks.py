"""Tells the settings hook whether the hooks module is loaded: it sees each prompt just before."""

from __future__ import annotations

from ccsetup.engine.system.fast import checksum
from ccsetup.engine.system.state import Store


def mark_as_seen(session: Store, prompt: str) -> None:
    session.set(_key(prompt), "new")


def has_module_seen(session: Store, prompt: str, prompt_id: object) -> bool:
    """A mark serves one prompt, since the same words may come again with no module loaded."""
    mark = session.get(_key(prompt))
    if mark == "new":
        session.set(_key(prompt), [prompt_id])
    return mark in ("new", [prompt_id or "none"])


def _key(prompt: str) -> str:
    return f"module-saw-{checksum(prompt.strip())}"
