"""Reads the arguments of `rsync`."""

from __future__ import annotations

from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.expansion import UNKNOWN

_VALUED = (
    "-e -f -B -M -T --rsh --filter --exclude --include --exclude-from --include-from --files-from "
    "--rsync-path --link-dest --compare-dest --copy-dest --backup-dir --suffix --chmod --chown "
    "--log-file --bwlimit --timeout --port --max-size --min-size --temp-dir --password-file"
)


class Side:
    """A source or the destination: `path` or `host:path`."""

    def __init__(self, operand: str) -> None:
        host, colon, path = operand.partition(":")
        is_drive = len(host) == 1
        self.is_remote = bool(colon) and not is_drive and "/" not in host
        self.path = _on_a_host(path) if self.is_remote else operand


class RsyncCommand:
    def __init__(self, words: list[str]) -> None:
        arguments = Arguments(words, _VALUED)
        *self.sources, self.destination = map(Side, arguments.operands or [""])
        only_lists = arguments.has("-n", "--dry-run", "--list-only", "--help") or not self.sources
        mirrors = any(flag == "--del" or flag.startswith("--delete") for flag in arguments.flags)
        self.deletes = mirrors and not only_lists  # Whatever the sources lack.
        self.spared = [] if "--delete-excluded" in words else arguments.values("--exclude")


def _on_a_host(path: str) -> str:
    if path.startswith("//"):  # The address of a daemon, whose folders are its own matter.
        return UNKNOWN
    if path.startswith(("/", "~", UNKNOWN)):
        return path
    return f"~/{path}"
