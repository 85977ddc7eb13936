"""The changes that a command would make, and the one way that they are written."""

import difflib
import os
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ccsetup.base import files
from ccsetup.base.errors import UserError
from ccsetup.base.files import File


@dataclass(frozen=True)
class Change:
    before: bytes | None
    after: File | None

    @property
    def verb(self) -> str:
        return "removed" if self.after is None else "added" if self.before is None else "changed"


@dataclass
class Plan:
    root: Path
    changes: dict[Path, Change] = field(default_factory=dict)  # In the order of writing.
    conflicts: dict[Path, str] = field(default_factory=dict)
    kept: list[Path] = field(default_factory=list)  # Files whose local edits live on.

    def put(self, path: Path, after: File | bytes | None) -> None:
        """Plan to write a file, or with None to remove it."""
        after = File(after) if isinstance(after, bytes) else after
        before = files.read(path)
        self.changes.pop(path, None)
        gains_mode = after and after.executable and not os.access(path, os.X_OK)
        if before != (after and after.data) or gains_mode:
            self.changes[path] = Change(before, after)

    def move_to_end(self, *paths: Path) -> None:
        for path in paths:
            if path in self.changes:
                self.changes[path] = self.changes.pop(path)

    def name(self, path: Path) -> str:
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def diff(self) -> str:
        return "".join(
            diff(self.name(path), change.before, change.after and change.after.data)
            or f"{self.name(path)}: made executable\n"
            for path, change in sorted(self.changes.items())
        )

    def apply(self) -> None:
        """All or nothing. Each file is swapped in whole, so a kill leaves none half written."""
        # A link is written through, and stays a link.
        real = {path: Path(os.path.realpath(path)) for path in self.changes}
        new_folders = {up for path in real.values() for up in path.parents if not up.exists()}
        modes: dict[Path, int] = {}
        begun: list[Path] = []
        path = self.root
        try:
            for path, change in self.changes.items():
                if files.read(path) != change.before:
                    raise UserError(
                        f"{path} changed meanwhile. Nothing was written; run this again."
                    )
                if change.before is not None:
                    modes[path] = path.stat().st_mode
                    os.close(os.open(path, os.O_WRONLY))  # A rename would ignore "read-only".
                if change.after:
                    _write_draft(real[path], change.after, modes.get(path))
            for path, change in self.changes.items():
                begun.append(path)
                if change.after:
                    os.replace(_draft(real[path]), real[path])
                else:
                    path.unlink()
        except BaseException as error:
            self._undo(begun, real, modes, new_folders)
            if isinstance(error, OSError):
                raise UserError(
                    f"Cannot write {path}: {error.strerror}. Nothing was changed."
                ) from None
            raise
        for path, change in self.changes.items():
            if change.after is None:
                self._remove_empty_folders(path)

    def _undo(
        self, begun: list[Path], real: dict[Path, Path], modes: dict[Path, int], folders: set[Path]
    ) -> None:
        for path, change in reversed(self.changes.items()):
            with suppress(OSError):
                _draft(real[path]).unlink(missing_ok=True)
                if path not in begun:
                    continue
                if change.before is None:
                    real[path].unlink(missing_ok=True)
                elif real[path] != path and not os.path.lexists(path) and real[path].exists():
                    path.symlink_to(real[path])
                elif files.read(path) != change.before:
                    _write_draft(real[path], File(change.before), modes[path])
                    os.replace(_draft(real[path]), real[path])
        for folder in sorted(folders, reverse=True):
            with suppress(OSError):
                folder.rmdir()

    def _remove_empty_folders(self, path: Path) -> None:
        with suppress(OSError):
            for folder in (up for up in path.parents if self.root in up.parents):
                if os.listdir(folder) == ["__pycache__"]:
                    shutil.rmtree(folder / "__pycache__")
                folder.rmdir()


def _draft(path: Path) -> Path:
    # Always the same name, so that the next run takes over what a killed one left.
    return path.with_name(f".{path.name}{files.DRAFT_SUFFIX}")


def _write_draft(path: Path, file: File, mode: int | None) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = _draft(path)
    draft.unlink(missing_ok=True)
    draft.touch(0o666 if mode is None else 0o600, exist_ok=False)
    draft.write_bytes(file.data)
    mode = draft.stat().st_mode if mode is None else mode
    draft.chmod(mode | (mode & 0o444) >> 2 if file.executable else mode)


def diff(name: str, before: bytes | None, after: bytes | None) -> str:
    old, new = (
        [line.decode(errors="replace") for line in (side or b"").splitlines(keepends=True)]
        for side in (before, after)
    )
    labels = [
        f"{p}/{name}" if side is not None else "/dev/null"
        for p, side in (("a", before), ("b", after))
    ]
    lines = difflib.unified_diff(old, new, labels[0], labels[1])
    return "".join(e if e.endswith("\n") else f"{e}\n\\ No newline at end of file\n" for e in lines)
