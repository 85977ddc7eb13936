"""Finds transcripts, and reads them a line at a time."""

import json
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ccsetup.engine.api import transcript
from ccsetup.engine.system.errors import UserError
from ccsetup.repo.target import Target

Json = dict[str, Any]  # Claude Code's own, whose fields differ by record and by version.

CHARACTERS_PER_TOKEN = 4
_LONGEST_LINE = 64_000_000
_FOLDER_NAME_LENGTH = 200  # Claude Code cuts a longer one, and adds a hash.


class Reader:
    def __init__(self, advance: Callable[[int], None] = lambda _: None) -> None:
        """`advance` is told how many bytes each line had."""
        self.unreadable_lines = 0
        self._advance = advance

    def records(self, path: Path) -> Iterator[Json]:
        with path.open("rb") as file:
            while line := file.readline(_LONGEST_LINE):
                self._advance(len(line))
                text = line.decode("utf-8-sig", errors="replace")
                if not text.strip():
                    continue
                try:
                    record = json.loads(text)
                except (ValueError, RecursionError):
                    self.unreadable_lines += 1
                    continue
                if isinstance(record, dict):
                    yield record


def find(target: Target, named: list[Path]) -> list[Path]:
    """The files that are named, and the transcripts in the folders. By default, the target's."""
    for path in named:
        if not path.exists():
            raise UserError(f"{path} does not exist. Give a transcript, or a folder of them.")
    found: list[Path] = []
    for path in named or Target.user().root.glob(f"projects/{_folder_pattern(target)}"):
        if path.is_dir():
            found += filter(is_transcript, _json_lines_files(path))
        else:
            found.append(path)
    return sorted({path.resolve() for path in found})


def none_found(target: Target, named: list[Path]) -> str:
    if named:
        return f"There are no transcripts in {', '.join(map(str, named))}."
    return f"There are no transcripts for {target.root} yet."


def is_transcript(path: Path) -> bool:
    """Other programs write JSON Lines too."""
    return path.is_file() and any(map(transcript.message_of, Reader().records(path)))


def input_of(block: Json) -> Json:
    given = block.get("input")
    return given if isinstance(given, dict) else {}


def subject_of(tool_input: Json) -> str:
    """A call's command, or else the first text of its input."""
    first_text = next((value for value in tool_input.values() if isinstance(value, str)), "")
    return str(tool_input.get("command", first_text))


def size_of(block: Json) -> int:
    """The characters that a content block takes in the context."""
    if block.get("type") == "tool_use":
        return len(json.dumps(input_of(block), ensure_ascii=False))
    return len(transcript.text_of(block))


def _json_lines_files(folder: Path) -> Iterator[Path]:
    """At any depth. A link to a folder is not followed, as it may lead in a circle."""
    for parent, _, names in os.walk(folder):
        yield from (Path(parent, name) for name in names if name.endswith(".jsonl"))


def _folder_pattern(target: Target) -> str:
    """Matches the folders in which Claude Code keeps this target's transcripts."""
    if target.is_user:
        return "*"
    name = re.sub(r"[^A-Za-z0-9]", "-", str(target.root))
    if len(name) > _FOLDER_NAME_LENGTH:
        return f"{name[:_FOLDER_NAME_LENGTH]}*"
    return name
