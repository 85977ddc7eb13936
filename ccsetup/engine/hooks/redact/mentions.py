"""Finds a file with a secret that a prompt attaches by `@name`. No settings hook can mask that."""

from __future__ import annotations

import os
import re

from ccsetup.engine.api.event import Event
from ccsetup.engine.hooks.redact.dropped_secrets import text_on_disk
from ccsetup.engine.secrets.module_marks import has_module_seen

_MENTION = re.compile(r'(?:^|[\s\u3001\u3002])@(?:"([^"]+)"|(\S+))')
_LINES = re.compile(r"(.*?)(?:#L(\d+)(?:-(\d+))?|#[^/]*)?")
_AFTER_NAME = re.compile(r"\W+\Z")


def exposed_file(event: Event) -> str | None:
    if has_module_seen(event.session_store, event.prompt, event.payload.get("prompt_id")):
        return None
    for quoted, bare in _MENTION.findall(event.prompt):
        mention = _LINES.fullmatch(quoted or _AFTER_NAME.sub("", bare))
        if mention and _has_secret(event, *mention.groups()):
            return mention[1]
    return None


def _has_secret(event: Event, name: str, first: str | None, last: str | None) -> bool:
    path = os.path.join(event.cwd, os.path.expanduser(name))
    as_read = Event({**event.payload, "tool_name": "Read", "tool_input": {"file_path": path}})
    as_read.redaction = event.redaction
    text = text_on_disk(path) if "\0" not in path else ""
    lines = slice(int(first) - 1, int(last or first)) if first else slice(None)
    return as_read.mask_by_path(text).split("\n")[lines] != text.split("\n")[lines]
