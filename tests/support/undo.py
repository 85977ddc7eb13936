"""Runs commands between undo's hooks, and describes a repository's state."""

import os
import re
import time
from pathlib import Path

import undo
from ccsetup.engine.api import Event

SUBMODULE = (
    "git clone -q . ../lib && git -c protocol.file.allow=always submodule -q add ../lib src/lib"
    " && git commit -qm lib && echo work >src/lib/a.txt"
)


def hook(repo, command, event="PreToolUse", flags=None, **fields):
    """The hook's answers by kind."""
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": command}
    sent = Event({"hook_event_name": event, "cwd": str(repo.root), **call, **fields})
    vars(sent).update(flags or {})
    function = getattr(undo, re.sub("(?<=.)(?=[A-Z])", "_", event).lower())
    return {result.kind: result.value for result in function(sent)}


def run(repo, command, status=0, **fields):
    """The answers before and after the command."""
    answers = hook(repo, command, **fields)
    repo.spawn("sh", "-c", command, status=status)
    return answers | hook(repo, command, "PostToolUse", **fields)


def discard(repo, command):
    """A command that guard stops, unless undo holds all that it loses."""
    answers = run(repo, command)
    assert "work_saved" in answers, answers
    return answers


def way_back(message):
    return re.search(r"restores it: `(.*?)`", message)[1]


def saves(repo):
    return repo.run("undo", "--list", "--json").json["saves"]


def on_disk(root):
    found = {}
    for path in Path(root).rglob("*"):
        if ".git" in path.relative_to(root).parts:
            continue
        if path.is_symlink():
            found[path.relative_to(root)] = os.readlink(path)
        else:
            found[path.relative_to(root)] = (
                path.stat().st_mode,
                path.is_file() and path.read_bytes(),
            )
    return found


def state(repo):
    questions = (
        "git ls-files --stage -v; git status --porcelain=2 --branch; git for-each-ref; "
        "git stash list --format='%H %gs'; git rev-parse -q --verify MERGE_HEAD; "
        "git rev-list --objects --all --indexed-objects | sort"
    )
    done = repo.spawn("sh", "-c", questions)
    return done.said.splitlines(), on_disk(repo.root)


def forget(repo):
    repo.git("reflog", "expire", "--expire-unreachable=now", "HEAD", "main")
    repo.git("gc", "--quiet", "--prune=now")


def settle():
    """Until a file's times can be trusted."""
    time.sleep(0.05)
