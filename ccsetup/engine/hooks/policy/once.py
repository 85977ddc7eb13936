"""Lets a rule with `changed` act once for each state of the files that it names."""

from __future__ import annotations

import hashlib

from ccsetup.engine.api import Event
from ccsetup.engine.hooks.policy.turn import root_of
from ccsetup.engine.rules.files import File, named_by
from ccsetup.engine.rules.matching import Match
from ccsetup.engine.system import fast
from ccsetup.engine.system.file_states import content_id, content_ids


def with_new_state(acting: list[Match], event: Event) -> list[Match]:
    known = [key for key, state in _states(acting, event) if event.session_store.get(key) == state]
    return [match for match in acting if _key(match) not in known]


def remember(acted: list[Match], event: Event) -> None:
    """After the commands, which may themselves write files."""
    for key, state in _states(acted, event):
        event.session_store.set(key, state)


def _states(acting: list[Match], event: Event) -> list[tuple[str, str]]:
    watching, root = [match for match in acting if "changed" in match.rule], root_of(event)
    ids = (content_ids(root) or {}) if watching else {}
    listed = [File(root, name) for name in ids]
    states = []
    for match in watching:
        files = named_by(match.rule["changed"], listed) + match.files
        contents = {each.name: ids.get(each.name) or content_id(each.path) for each in files}
        present = sorted(item for item in contents.items() if item[1])
        states.append((_key(match), hashlib.sha256(ascii(present).encode()).hexdigest()))
    return states


def _key(match: Match) -> str:
    return f"policy-state-{fast.checksum(fast.dumps(match.rule))}"
