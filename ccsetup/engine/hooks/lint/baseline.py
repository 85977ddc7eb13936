"""The file as it was before the edit, and a private place to lint it in."""

from __future__ import annotations

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator

from ccsetup.engine.api import Event
from ccsetup.engine.system import git
from ccsetup.engine.toolchain.edited import EditedFile


def text_before(event: Event, now: str) -> str | None:
    """Empty for a new file, and None where the payload does not tell."""
    text = _with_plain_line_ends(event, now.replace("\r\n", "\n"))
    if text and "\r\n" in now:
        return text.replace("\r\n", "\n").replace("\n", "\r\n")
    return text


def _with_plain_line_ends(event: Event, now: str) -> str | None:
    response = event.payload.get("tool_response")
    if not isinstance(response, dict):
        response = {}
    for field in ("originalFile", "originalFileContents"):  # The second is MultiEdit's.
        if isinstance(response.get(field), str):
            return str(response[field])
    if response.get("type") == "create":
        return ""
    written = event.tool_input.get("new_string")
    if written and now.count(written) == 1:
        return now.replace(written, event.tool_input.get("old_string", ""))
    return None


@contextlib.contextmanager
def private_copy(file: EditedFile, text: str) -> Iterator[EditedFile]:
    """`text` at the file's path in a temporary root, among links to all that lies around it.

    So a linter finds the same configuration, and applies the same rules for that path.
    """
    with tempfile.TemporaryDirectory(prefix="ccsetup-lint-") as temporary:
        root = os.path.join(os.path.realpath(temporary), os.path.basename(file.root))
        copy = EditedFile(os.path.normpath(os.path.join(root, file.from_root)), root)
        os.makedirs(copy.folders[0])
        with open(copy.path, "wb") as written:
            written.write(text.encode(errors="replace"))
        # Linters ask git for the root. The real index stays out of their reach.
        git.ask(root, "init", "--quiet", "--", root)
        for real, private in zip(file.folders, copy.folders):
            for name in set(os.listdir(real)) - {".git", *os.listdir(private)}:
                _link(os.path.join(real, name), os.path.join(private, name))
        yield copy


def _link(real: str, private: str) -> None:
    try:
        os.symlink(real, private, target_is_directory=os.path.isdir(real))
    except OSError:  # Windows lets few users make links.
        if os.path.isfile(real):
            shutil.copyfile(real, private)
