"""The changes that a command would make, and the one way that they are written."""

import difflib
import io
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ccsetup.base import files
from ccsetup.base.files import File
from ccsetup.changes.atomic_write import Swap
from ccsetup.engine.system.errors import UserError
from ccsetup.templates.engine_zip import members_of

_NO_FILE = b"/dev/null"


@dataclass(frozen=True)
class Change:
    before: bytes | None
    after: File | None

    @property
    def verb(self) -> str:
        if self.after is None:
            return "removed"
        if self.before is None:
            return "added"
        return "changed"


@dataclass
class Plan:
    root: Path
    changes: dict[Path, Change] = field(default_factory=dict)  # In the order of writing.
    conflicts: dict[Path, str] = field(default_factory=dict)
    kept: list[Path] = field(default_factory=list)  # Files whose local edits live on.
    patches: dict[Path, Path] = field(default_factory=dict)  # Where other files' edits are kept.
    _swaps: list[Swap] = field(default_factory=list, init=False, repr=False)

    def put(self, path: Path, after: File | bytes | None) -> None:
        """Plan to write a file, or with None to remove it."""
        if isinstance(after, bytes):
            after = File(after)
        before = files.read(path)
        self.changes.pop(path, None)
        gains_mode = after and after.executable and not os.access(path, os.X_OK)
        if before != (after and after.data) or gains_mode:
            self.changes[path] = Change(before, after)

    def content(self, path: Path) -> bytes | None:
        """What the file holds once the plan is applied."""
        if path not in self.changes:
            return files.read(path)
        after = self.changes[path].after
        return after and after.data

    def move_to_end(self, *paths: Path) -> None:
        for path in paths:
            if path in self.changes:
                self.changes[path] = self.changes.pop(path)

    def name(self, path: Path) -> str:
        if path.is_relative_to(self.root):
            path = path.relative_to(self.root)
        return path.as_posix()

    def diff(self) -> str:
        parts = []
        for path, change in sorted(self.changes.items()):
            name = self.name(path)
            lines = diff(name, change.before, change.after and change.after.data)
            parts.append(lines or f"{name}: made executable\n")
        return "".join(parts)

    def apply(self) -> None:
        """All or nothing. Each file is swapped in whole, so a kill leaves none half written."""
        self._swaps = [Swap(path, each.before, each.after) for path, each in self.changes.items()]
        try:
            self._for_each_file(Swap.prepare)
            self._for_each_file(Swap.make)
        except BaseException:
            self.undo()
            raise
        for path, change in self.changes.items():
            if path.suffix == ".py":  # Formats 1 and 2 kept bytecode beside their scripts.
                shutil.rmtree(path.with_name("__pycache__"), ignore_errors=True)
            if change.after is None:
                self._remove_empty_folders(path)

    def undo(self) -> None:
        """Take back whatever `apply` has done."""
        while self._swaps:
            self._swaps.pop().undo()

    def _for_each_file(self, step: Callable[[Swap], None]) -> None:
        for swap in self._swaps:
            try:
                step(swap)
            except OSError as error:
                message = f"Cannot write {swap.path}: {error.strerror}. Nothing was changed."
                raise UserError(message) from None

    def _remove_empty_folders(self, path: Path) -> None:
        inside_root = [folder for folder in path.parents if self.root in folder.parents]
        with suppress(OSError):
            for folder in inside_root:
                folder.rmdir()


def diff(name: str, before: bytes | None, after: bytes | None) -> str:
    return diff_bytes(name, before, after).decode(errors="replace")


def diff_bytes(name: str, before: bytes | None, after: bytes | None) -> bytes:
    """A patch that `git apply` takes. For the engine, that of its sources."""
    if name.endswith(".zip") and before != after:
        return _diff_of_archives(name, before, after)
    old_label = _NO_FILE if before is None else os.fsencode(f"a/{name}")
    new_label = _NO_FILE if after is None else os.fsencode(f"b/{name}")
    old, new = (io.BytesIO(data or b"").readlines() for data in (before, after))
    lines = difflib.diff_bytes(difflib.unified_diff, old, new, old_label, new_label)
    return b"".join(map(_ended, lines))


def _diff_of_archives(name: str, before: bytes | None, after: bytes | None) -> bytes:
    old, new = members_of(before), members_of(after)
    parts = []
    if old and new:
        for member in sorted(old | new):
            parts.append(diff_bytes(f"{name}/{member}", old.get(member), new.get(member)))
    return b"".join(parts) or f"Binary files a/{name} and b/{name} differ\n".encode()


def _ended(line: bytes) -> bytes:
    if line.endswith(b"\n"):
        return line
    return line + b"\n\\ No newline at end of file\n"
