"""Finds a tool's program, and says so when there is none. Nothing is ever downloaded."""

from __future__ import annotations

import os

from runtime.results import Result, tell_person

TYPE_CHECKING = False
if TYPE_CHECKING:
    from runtime.event import Event
    from runtime.tools.edited import EditedFile

OWN_COPIES = (".venv/bin", "venv/bin", ".venv/Scripts", "venv/Scripts", "node_modules/.bin")
# Set where the repository may have no code run.
NO_OWN_COPIES = "CCSETUP_NO_OWN_TOOLS"


class Notice:
    """What keeps a tool from checking a file, in words for each reader."""

    def __init__(self, for_claude: str, for_person: str) -> None:
        self.for_claude = for_claude
        self.for_person: Result = tell_person(f"ccsetup: {for_person}")


def find_program(program: str, file: EditedFile) -> str | None:
    """The repository's own copy before any other. A path is taken from the root."""
    if "/" in program:
        return _first_program([os.path.join(file.root, program)])
    if NO_OWN_COPIES in os.environ:
        return find_on_path(program)
    places = [os.path.join(folder, place) for folder in file.folders for place in OWN_COPIES]
    own_copy = _first_program([os.path.join(place, program) for place in places])
    return own_copy or find_on_path(program)


def find_on_path(program: str) -> str | None:
    """As `shutil.which`, which is slow to import."""
    folders = os.environ.get("PATH", os.defpath).split(os.pathsep)
    return _first_program([os.path.join(folder, program) for folder in folders])


def _first_program(paths: list[str]) -> str | None:
    for path in paths:
        for candidate in _with_extensions(path):
            if os.path.isfile(candidate) and os.access(candidate, os.X_OK):
                return os.path.abspath(candidate)
    return None


def _with_extensions(path: str) -> list[str]:
    if os.name != "nt":
        return [path]
    extensions = os.environ.get("PATHEXT", ".com;.exe;.bat;.cmd").lower().split(";")
    if path.lower().endswith(tuple(extensions)):
        return [path]
    return [path + extension for extension in extensions]


def missing_notice(tool: str, role: str, file: EditedFile, event: Event) -> Notice | None:
    """None if this session has been told. `role` is a word such as "formatter"."""
    if not is_first_time(f"missing {tool}", event):
        return None
    missing = f"{tool} is this repository's {role}, but it is not installed"
    return Notice(
        for_claude=f"{missing}, so {file.name} was not checked.",
        for_person=f"{missing}. Install it to have edits checked.",
    )


def is_first_time(key: str, event: Event) -> bool:
    """True once in a session for each `key`."""
    if event.session_store.get(key) is not None:
        return False
    event.session_store.set(key, True)
    return True
