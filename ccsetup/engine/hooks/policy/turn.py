"""What a turn has changed and run, for the rules on Stop. No command's text is stored."""

from __future__ import annotations

import os

from ccsetup.engine.api.location import checkout_of
from ccsetup.engine.rules.matching import starts_any
from ccsetup.engine.system import git
from ccsetup.engine.system.fast import checksum
from ccsetup.engine.system.repository import repository_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.api import Event
    from ccsetup.engine.rules.facts import Facts

# In the session's store. Calls run side by side, so each of their marks is a file.
_START = "policy-turn"
_MARK = "policy-did-"
# For each kind of line that `git status --porcelain=v2` prints, the fields before its path.
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}


def begin(event: Event, watches_files: bool) -> None:
    """A prompt before the last turn has stopped, as one typed meanwhile, goes on with that turn."""
    store = event.session_store
    if store.get(_START, {}).get("is_open"):
        return
    for name in store.file_names():
        if name.startswith(_MARK):
            store.remove(name)
    state = _state_of(root_of(event)) if watches_files else {}
    store.set(_START, {**state, "is_open": True})


def note(facts: Facts, patterns: list[str]) -> None:
    """After a tool call: the file that it edited, and which patterns of `ran` it matched."""
    event = facts.event
    if "edit" in facts.tools and event.file_path:
        path = os.path.realpath(os.path.join(event.cwd, event.file_path))
        event.session_store.set(_MARK + checksum(path), path)
    for pattern in patterns:
        try:
            if starts_any(pattern, facts.commands()):
                event.session_store.set(_ran_key(pattern), None)
        except TimeoutError:
            continue


def end(facts: Facts, watches_files: bool) -> None:
    """Tells `facts` what the turn has done."""
    from ccsetup.engine.rules.files import File

    store, root = facts.event.session_store, root_of(facts.event)
    start = store.get(_START, {})
    store.set(_START, {**start, "is_open": False})
    facts.has_run = lambda pattern: store.has(_ran_key(pattern))
    if not watches_files:
        return
    now = _state_of(root)
    marks = [store.get(name) for name in store.file_names() if name.startswith(_MARK)]
    inside = os.path.join(root, "")
    edited = {path.removeprefix(inside) for path in marks if path and path.startswith(inside)}
    names = {name.replace(os.sep, "/") for name in edited}  # Git does not list ignored files.
    if now:
        names |= _changed_since(start if start.get("root") == root else {**now, "dirty": {}}, now)
    facts.changed = [File(root, name) for name in sorted(names)]


def root_of(event: Event) -> str:
    folder = os.path.realpath(checkout_of(event))
    return repository_root(folder) or folder


def _ran_key(pattern: str) -> str:
    return f"{_MARK}run-{checksum(pattern)}"


def _state_of(root: str) -> dict[str, Any]:
    """The commit, and a stamp for each file that differs from it. Empty outside git."""
    options = ("--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames", "-uall", "-z")
    lines = git.ask(root, "status", *options)
    if lines is None:
        return {}
    head, dirty = "", {}
    for line in lines.split("\0"):
        if line.startswith("# branch.oid "):
            head = line.rpartition(" ")[2]
        elif line[:1] in _FIELDS_BEFORE_PATH:
            name = line.split(" ", _FIELDS_BEFORE_PATH[line[0]])[-1]
            dirty[name] = _stamp(os.path.join(root, name))
    return {"root": root, "head": head, "dirty": dirty}


def _stamp(path: str) -> str:
    try:
        status = os.lstat(path)
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"


def _changed_since(start: dict[str, Any], now: dict[str, Any]) -> set[str]:
    """A commit in the turn hides nothing, and committing earlier work is no change."""
    root, names = now["root"], {*start["dirty"], *now["dirty"]}
    if start["head"] != now["head"]:
        between = git.ask(root, "diff", "--name-only", "--no-renames", "-z", start["head"], "HEAD")
        everything = git.ask(root, "ls-files", "-z") if between is None else ""  # A first commit.
        names.update(filter(None, (between or everything or "").split("\0")))
    return {name for name in names if start["dirty"].get(name) != _stamp(os.path.join(root, name))}
