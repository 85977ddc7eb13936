"""The files of a call, as `protect` finds them, and which of them a rule's patterns name."""

from __future__ import annotations

import os

from ccsetup.engine.effects import shell_changes, written_files
from ccsetup.engine.system.gitignore import IgnorePatterns
from ccsetup.engine.system.paths import flavour_at, folded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.api import Event

_PATH_FIELDS = ("file_path", "notebook_path", "path")


class File:
    def __init__(self, root: str, name: str, is_folder: bool = False) -> None:
        self.name = name  # From the root of its checkout. Empty outside the project.
        self.path = os.path.join(root, name) if name else root
        self.is_folder = is_folder


def named_by(patterns: list[str], files: list[File]) -> list[File]:
    if not files:
        return []
    ignore = IgnorePatterns(map(folded, patterns))
    return [
        each for each in files if each.name and ignore.matches(folded(each.name), each.is_folder)
    ]


def files_of(event: Event, lists: list[list[str]]) -> list[File]:
    given = next(
        (str(event.tool_input[each]) for each in _PATH_FIELDS if event.tool_input.get(each)), ""
    )
    if event.is_replay:
        paths = [(event.cwd, given)] if given else [(c.cwd, c.word) for c in shell_changes(event)]
        return [_by_name_alone(event, cwd, path) for cwd, path in paths]
    if not given:
        found = list(written_files(event, lists))
        return [File(each.root, each.path, each.is_folder) for each in found]
    from ccsetup.engine.effects.files import ProtectedFiles

    # A link may give it one name that a rule knows, and another.
    names = [ProtectedFiles(event, each).written(event.cwd, given) for each in ([["*"]], lists)]
    files = {each.path: File(each.root, each.path, each.is_folder) for each in names if each}
    return list(files.values()) or [File(os.path.join(event.cwd, given), "")]


def _by_name_alone(event: Event, cwd: str, path: str) -> File:
    flavour = flavour_at(event.cwd)
    root, whole = flavour.resolve("/", event.project_dir), flavour.resolve(cwd, path)
    is_inside = flavour.parts(whole)[: len(flavour.parts(root))] == flavour.parts(root)
    name = whole[len(root) :].replace("\\", "/").strip("/")
    return File(root, name) if is_inside else File(whole, "")
