"""Works out what `rsync --delete` would remove or overwrite, without running it."""

from __future__ import annotations

import filecmp
import os
from fnmatch import fnmatchcase

from ccsetup.engine.losses.generated_files import is_made_by_tools
from ccsetup.engine.shell.expansion import UNKNOWN
from ccsetup.engine.system.disk import entries_of, is_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.losses.checkout import Clock
    from ccsetup.engine.shell.rsync_command import RsyncCommand


class Sync:
    def __init__(self, rsync: RsyncCommand, clock: Clock) -> None:
        self._knows_sources = not any(
            source.is_remote or UNKNOWN in source.path for source in rsync.sources
        )
        self._excluded = [_from_the_top(pattern) for pattern in rsync.spared]
        self._clock = clock

    def removed(self, sources: list[str], destination: str) -> list[str]:
        """All that is there, if a source is another machine's or is not known."""
        if not self._knows_sources:
            return list(self._differing([], destination, ""))
        found: list[str] = []
        contents = [source for source in sources if source.endswith(("/", "/."))]
        if contents:
            found += self._differing(contents, destination, "")
        for source in sources:
            name = os.path.basename(source)
            if source not in contents:
                found += self._differing([source], os.path.join(destination, name), f"/{name}")
        return found

    def _differing(self, sources: list[str], folder: str, shown: str) -> Iterator[str]:
        self._clock.check()
        for entry in entries_of(folder):
            name = f"{shown}/{entry.name}"
            if self._is_excluded(name) or is_made_by_tools(entry.name):
                continue
            originals = [os.path.join(source, entry.name) for source in sources]
            if is_folder(entry.path):
                yield from self._differing(originals, entry.path, name)
            elif not any(_is_same(original, entry.path) for original in originals):
                yield entry.path

    def _is_excluded(self, name: str) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in self._excluded)


def _from_the_top(exclusion: str) -> str:
    """As a pattern for a path that starts with a slash."""
    pattern = exclusion.rstrip("/")
    return pattern if pattern.startswith("/") else f"*/{pattern}"


def _is_same(original: str, copy: str) -> bool:
    return os.path.isfile(original) and os.path.isfile(copy) and filecmp.cmp(original, copy)
