"""Reads the input of `apply_patch` as one Write or Edit for each file that it touches."""

from __future__ import annotations

import os

from ccsetup.engine.dispatch.agents.calls import Call
from ccsetup.engine.system.bounded import read_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ADD = "*** Add File"
_MOVE = "*** Move to"
_HEADINGS = (_ADD, "*** Update File", "*** Delete File")


class _Hunk:
    def __init__(self) -> None:
        self.old: list[str] = []
        self.new: list[str] = []


class _Section:
    """What a patch does to one file."""

    def __init__(self, path: str, is_new: bool) -> None:
        self.paths = [path]  # A moved file's new path follows.
        self.is_new = is_new
        self.hunks = [_Hunk()]

    def read(self, line: str) -> None:
        mark, text = line[:1], line[1:]
        if line.startswith("@@"):
            self.hunks.append(_Hunk())
        if mark in ("-", " ", ""):
            self.hunks[-1].old.append(text)
        if mark in ("+", " ", ""):
            self.hunks[-1].new.append(text)

    def call(self, path: str) -> Call:
        pairs = [("\n".join(hunk.old), "\n".join(hunk.new)) for hunk in self.hunks]
        pairs = [pair for pair in pairs if any(pair)]
        old = "\n".join(old for old, _ in pairs)
        new = "\n".join(new for _, new in pairs)
        if self.is_new:
            return Call("Write", {"file_path": path, "content": f"{new}\n"})
        edit = Call("Edit", {"file_path": path, "old_string": old, "new_string": new})
        edit.replacements = pairs
        return edit


def patch_in(arguments: Any) -> str:
    """Empty unless these are the arguments of `apply_patch`, which come bare or in an object."""
    if isinstance(arguments, dict):
        arguments = arguments.get("input") or arguments.get("patch")
    if isinstance(arguments, str) and "*** Begin Patch" in arguments:
        return arguments
    return ""


def calls_in(patch: str, cwd: str) -> list[Call]:
    sections: list[_Section] = []
    for line in patch.replace("\r\n", "\n").strip().split("\n"):
        heading, _, name = line.partition(": ")
        if heading in _HEADINGS:
            sections.append(_Section(name.strip(), is_new=heading == _ADD))
        elif sections and heading == _MOVE:
            sections[-1].paths.append(name.strip())
        elif sections:
            sections[-1].read(line)
    return [each.call(os.path.join(cwd, path)) for each in sections for path in each.paths]


def text_before(edit: Call) -> str | None:
    """The file as it was before a patch that has been applied, where that can be told."""
    try:
        text = read_file(edit.arguments["file_path"]).replace("\r\n", "\n")
    except OSError:
        return None
    for old, new in edit.replacements:
        if not new or text.count(new) != 1:
            return None
        text = text.replace(new, old)
    return text
