"""Claude Code under managed settings that exist only in a private mount namespace."""

import functools
import json
import shlex
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

# Every mount is made after `unshare`, so the machine's own /etc is never written to.
_PRIVATE_ETC = """\
set -e
mount -t tmpfs tmpfs "$1"
mkdir "$1/upper" "$1/work" "$1/upper/claude-code"
mount -t overlay overlay -o "lowerdir=/etc,upperdir=$1/upper,workdir=$1/work" /etc
mount -t tmpfs tmpfs /etc/claude-code
printf %s "$2" >/etc/claude-code/managed-settings.json
shift 2
exec "$@"
"""


def _in_namespace(scratch, settings):
    unshare = ["unshare", "--user", "--map-root-user", "--mount", "--propagation", "private"]
    return [*unshare, "sh", "-c", _PRIVATE_ETC, "sh", str(scratch), json.dumps(settings)]


@functools.cache
def _has_namespaces():
    with tempfile.TemporaryDirectory() as scratch:
        try:
            done = subprocess.run([*_in_namespace(scratch, {}), "true"], capture_output=True)
        except FileNotFoundError:
            return False
    return done.returncode == 0


def managed(claude, settings):
    """`claude`, with `settings` as its managed settings. Skips where that cannot be had."""
    if not _has_namespaces():
        pytest.skip("private mount namespaces are not allowed here")
    folder = Path(tempfile.mkdtemp(prefix="managed-", dir=claude.home.parent))
    (folder / "mounts").mkdir()
    words = [*_in_namespace(folder / "mounts", settings), str(claude.binary)]
    starter = folder / "claude"
    starter.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
    starter.chmod(0o755)
    return replace(claude, binary=starter)
