"""Puts one file in place of another in a single step, and can put the old one back."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from ccsetup.base import files
from ccsetup.base.files import File
from ccsetup.engine.system.errors import UserError

_ANYONE_WRITES = 0o666  # Less the umask, as for any new file.
_OWNER_WRITES = 0o600
_READ_BITS = 0o444
_READ_TO_EXECUTE = 2  # How far a read bit lies from its execute bit.


class Swap:
    """None stands for no file, before or after."""

    def __init__(self, path: Path, before: bytes | None, after: File | None) -> None:
        self.path = path
        self._before = before
        self._after = after
        self._real = Path(os.path.realpath(path))  # A link is written through, and stays a link.
        # Always the same name, so that the next run takes over what a killed one left.
        self._draft = self._real.with_name(f".{self._real.name}{files.DRAFT_SUFFIX}")
        self._new_folders = [folder for folder in self._real.parents if not folder.exists()]
        self._old_mode: int | None = None
        self._old_link: str | None = None
        self._is_begun = False

    def prepare(self) -> None:
        """All that is likely to fail, with the file still as it was."""
        if files.read(self.path) != self._before:
            raise UserError(f"{self.path} changed meanwhile. Nothing was written; run this again.")
        if self._before is not None:
            self._old_mode = stat.S_IMODE(self.path.stat().st_mode)
            os.close(os.open(self.path, os.O_WRONLY))  # A rename would ignore "read-only".
        if self.path.is_symlink():
            self._old_link = os.readlink(self.path)
        if self._after:
            self._write_draft(self._after)

    def make(self) -> None:
        self._is_begun = True
        if self._after:
            os.replace(self._draft, self._real)
        else:
            self.path.unlink()

    def undo(self) -> None:
        """From any point, and as far as the disk allows."""
        with suppress(OSError):
            self._draft.unlink(missing_ok=True)
            if self._is_begun:
                self._put_back()
        with suppress(OSError):
            for folder in self._new_folders:
                if folder.exists():
                    folder.rmdir()

    def _put_back(self) -> None:
        if self._before is None:
            self._real.unlink(missing_ok=True)
        elif self._after is None and self._old_link:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.symlink_to(self._old_link)
        else:
            self._write_draft(File(self._before))
            os.replace(self._draft, self._real)

    def _write_draft(self, file: File) -> None:
        self._draft.parent.mkdir(parents=True, exist_ok=True)
        self._draft.unlink(missing_ok=True)
        mode = self._old_mode
        # The old file may be private, so its draft is until it has the same mode.
        self._draft.touch(_ANYONE_WRITES if mode is None else _OWNER_WRITES, exist_ok=False)
        self._draft.write_bytes(file.data)
        if mode is None:
            mode = self._draft.stat().st_mode
        if file.executable:
            mode |= (mode & _READ_BITS) >> _READ_TO_EXECUTE
        self._draft.chmod(mode)
