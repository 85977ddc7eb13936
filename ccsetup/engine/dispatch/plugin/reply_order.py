"""Waits for the other installs' handlers. Of the replies that replace an output, the last wins."""

from __future__ import annotations

import os
import time

from ccsetup.engine.config.install import OURS
from ccsetup.engine.system.process import run

_POLL_SECONDS = 0.02
_SETTLING_SECONDS = 0.1  # For Claude Code to take in a reply.
_BLIND_SECONDS = 1.0  # Where processes cannot be listed.
_LISTING_SECONDS = 2


def outlast(most_seconds: float) -> None:
    host = os.environ.get("CLAUDE_PID")
    if not host:
        return
    end = time.monotonic() + most_seconds
    try:
        while any(map(_is_another_handler, _children(host))) and time.monotonic() < end:
            time.sleep(_POLL_SECONDS)
    except OSError:
        time.sleep(_BLIND_SECONDS)
    time.sleep(_SETTLING_SECONDS)


def _is_another_handler(command_line: str) -> bool:
    return f"{OURS}run" in command_line and "--plugin" not in command_line


def _children(parent: str) -> list[str]:
    """The command line of each."""
    if os.path.exists(f"/proc/{parent}/stat"):
        processes = [name for name in os.listdir("/proc") if name.isdigit()]
        return [_read(each, "cmdline") for each in processes if _parent_of(each) == [parent]]
    listing = run(["ps", "-A", "-ww", "-o", "ppid=", "-o", "args="], os.sep, _LISTING_SECONDS)
    if listing.status != 0:
        raise OSError("ps failed")
    return [line for line in listing.stdout.splitlines() if line.split()[:1] == [parent]]


def _parent_of(process: str) -> list[str]:
    """Empty for one that has ended."""
    return _read(process, "stat").rpartition(")")[2].split()[1:2]


def _read(process: str, name: str) -> str:
    try:
        with open(f"/proc/{process}/{name}", errors="replace") as file:
            return file.read()
    except OSError:
        return ""
