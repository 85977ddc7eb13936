"""What a save holds. JSON has each record as the list of its fields, in the order given here."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

STASH = "refs/stash"
BRANCHES = "refs/heads/"

FILE, LINK, FOLDER, ABSENT = "file", "link", "folder", "absent"


class UndoError(Exception):
    """The message is for the person."""


class Entry:
    """What is at one path."""

    def __init__(
        self,
        kind: str,
        mode: int = 0,
        target: str = "",
        copy: str = "",
        blob: str = "",
        size: int = 0,
        modified: int = 0,
        only_if_gone: bool = False,
    ) -> None:
        self.kind = kind
        self.mode = mode  # 0 where it is not known.
        self.target = target  # A link's.
        self.copy = copy  # The name of the copy of a file's bytes,
        self.blob = blob  # or else git's object.
        self.size = size
        # Only saves of format 2 set these.
        self.modified = modified
        self.only_if_gone = only_if_gone


class Checkout:
    """How the parts of one work tree and its repository stood that a command went on to change."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.entries: dict[str, Entry] = {}
        self.repository = ""  # Git's shared folder, or nothing outside git.
        self.head = ""  # A ref's name, or a commit.
        self.head_commit = ""
        self.moves_head = False
        # For each path its lines in the index: mode, blob, stage, tag, and whether it is an intent.
        self.staged: dict[str, list[list[Any]]] = {}
        self.refs: dict[str, str] = {}  # Nothing, for one that did not exist.
        self.settings: list[list[str]] = []  # Those branches' keys and values in git's config.
        self.markers: dict[str, str | None] = {}  # The files of a merge or a rebase under way.
        self.stashes: list[list[str]] = []  # All of them, newest first: commit and message.
        self.touched_stashes: list[str] = []
        self.packs: list[str] = []
        # Format 2 lacks these.
        self.git_folder = ""
        self.head_after = ""
        self.refs_after: dict[str, str] = {}  # Also HEAD. Empty if the command's end was not seen.


class Save:
    def __init__(self, id: str, time: float, project: str, command: str) -> None:
        self.id = id
        self.time = time
        self.project = project  # The repository's main checkout, or the folder outside git.
        self.command = command
        self.files: list[str] = []  # Those that the command overwrote or removed.
        self.checkouts: list[Checkout] = []
        self.identity = ""  # See `store.identity_of`.
        self.path = ""  # A folder, or in format 2 a zip file.

    def as_json(self) -> dict[str, Any]:
        checkouts = [
            list({**vars(each), "entries": entries_as_json(each.entries)}.values())
            for each in self.checkouts
        ]
        return {**vars(self), "checkouts": checkouts}


def entries_as_json(entries: dict[str, Entry]) -> dict[str, list[Any]]:
    return {path: list(vars(entry).values()) for path, entry in entries.items()}


def entries_from_json(fields: dict[str, list[Any]]) -> dict[str, Entry]:
    return {path: Entry(*entry) for path, entry in fields.items()}


def save_from_json(fields: dict[str, Any], id: str, path: str) -> Save:
    save = Save(id, fields["time"], fields["project"], fields["command"])
    save.files, save.identity, save.path = fields["files"], fields.get("identity", ""), path
    for values in fields["checkouts"]:
        checkout = Checkout(values[0])
        vars(checkout).update(zip(list(vars(checkout)), values))
        checkout.entries = entries_from_json(values[1])
        save.checkouts.append(checkout)
    return save
