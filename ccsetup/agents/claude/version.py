"""Which Claude Code someone has, and whether it is new enough for our hooks."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

_PACKAGE = "@anthropic-ai/claude-code"
_NUMBERS = re.compile(r"(\d{1,9})\.(\d{1,9})\.(\d{1,9})")
_TAIL_BYTES = 1_000_000
_MOST_TRANSCRIPTS = 5


class Version(NamedTuple):
    major: int
    minor: int
    patch: int

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}.{self.patch}"


OLDEST = Version(2, 1, 163)


@dataclass(frozen=True)
class Found:
    version: Version
    source: Path  # The file that tells it.

    @property
    def is_too_old(self) -> bool:
        return self.version < OLDEST


def parse(text: object) -> Version | None:
    """The version that `text` starts with."""
    match = _NUMBERS.match(str(text))
    return Version(*map(int, match.groups())) if match else None


def too_old(version: Version) -> str:
    """What goes wrong with a version before the oldest."""
    return (
        f"Claude Code {version} is older than {OLDEST}, and can ignore masked or squeezed output"
        " and what a Stop hook says"
    )


def in_use(config_dir: Path) -> Found | None:
    """The newest that there is a sign of, since a transcript may be from before an update.

    No program is started. `config_dir` is the user's `.claude` folder.
    """
    signs = [_last_recorded(config_dir), _installed()]
    return max(filter(None, signs), key=lambda found: found.version, default=None)


def _last_recorded(config_dir: Path) -> Found | None:
    transcripts = [path for path in config_dir.glob("projects/*/*.jsonl") if os.path.isfile(path)]
    with suppress(OSError):
        for path in sorted(transcripts, key=os.path.getmtime, reverse=True)[:_MOST_TRANSCRIPTS]:
            for line in reversed(_last_lines(path)):
                if version := parse(_fields(line).get("version")):
                    return Found(version, path)
    return None


def _last_lines(path: Path) -> list[bytes]:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
        return file.read(_TAIL_BYTES).splitlines()


def _installed() -> Found | None:
    command = shutil.which("claude")
    if command is None:
        return None
    binary = Path(command).resolve()
    # The native installer names the file after the version, and Homebrew its folder.
    for named in (binary, binary.parent):
        if named.parent.name in ("versions", "claude-code") and (version := parse(named.name)):
            return Found(version, binary)
    return next(_in_npm_packages(binary), None)


def _in_npm_packages(binary: Path) -> Iterator[Found]:
    beside_a_windows_shim = binary.parent / "node_modules" / _PACKAGE
    for folder in (beside_a_windows_shim, *binary.parents):
        path = folder / "package.json"
        with suppress(OSError):
            package = _fields(path.read_bytes())
            if package.get("name") == _PACKAGE and (version := parse(package.get("version"))):
                yield Found(version, path)


def _fields(text: bytes) -> dict[str, object]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
