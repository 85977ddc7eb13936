"""Finds a tool's program, and says so when there is none. Nothing is ever downloaded."""

from __future__ import annotations

import os

from ccsetup.engine.api.results import Result, tell_person
from ccsetup.engine.system.executables import find_on_path, first_program
from ccsetup.engine.system.repository import main_checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.api.event import Event
    from ccsetup.engine.toolchain.edited import EditedFile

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
    # A worktree seldom has dependencies of its own, and borrows those of the main checkout.
    roots = dict.fromkeys([file.root, main_checkout(file.root)])
    if "/" in program:
        return first_program([os.path.join(root, program) for root in roots])
    if NO_OWN_COPIES in os.environ:
        return find_on_path(program)
    inside = [os.path.relpath(folder, file.root) for folder in file.folders]
    folders = [os.path.normpath(os.path.join(root, each)) for root in roots for each in inside]
    places = [os.path.join(folder, place) for folder in folders for place in OWN_COPIES]
    own_copy = first_program([os.path.join(place, program) for place in places])
    return own_copy or find_on_path(program)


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
