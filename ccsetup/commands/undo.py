"""`ccsetup undo`. It needs no install, which may be among the losses."""

from argparse import Namespace
from pathlib import Path

from ccsetup.base.errors import UserError
from ccsetup.engine.hooks.undo import folder
from ccsetup.engine.hooks.undo.saves import script, storage
from ccsetup.engine.hooks.undo.saves.records import Save, UndoError
from ccsetup.engine.hooks.undo.saves.restore import restore
from ccsetup.repo.target import Target
from ccsetup.ui.outcome import Outcome, Table, Verbatim, one_line


def run(arguments: Namespace) -> Outcome:
    if arguments.user:
        raise UserError("Saves belong to a project. Run this there, without --user.")
    if arguments.list and arguments.id:
        raise UserError("Give an ID or --list, not both.")
    saves = _saves_around(arguments)
    if arguments.list:
        return _listing(saves)
    try:
        save = storage.choose(saves, arguments.id)
        restored = restore(save, arguments.dry_run)
    except UndoError as error:
        raise UserError(f"{error}.") from None
    lines = [Verbatim(one_line(line)) for line in script.describe(save, restored)]
    way_back = restored.way_back.id if restored.way_back else None
    return Outcome(lines, {"id": save.id, "restored": restored.parts, "way_back": way_back})


def _saves_around(arguments: Namespace) -> list[Save]:
    """Claude Code may have been started in a subfolder, or in another work tree."""
    root = Target.around(arguments).root
    here = {str(root), str(root / ".git"), str(Path(arguments.directory).resolve())}
    return [save for save in storage.saves_in(*folder.of_every_project()) if here & _places(save)]


def _places(save: Save) -> set[str]:
    roots = {checkout.root for checkout in save.checkouts}
    return {save.project, *roots, *(checkout.repository for checkout in save.checkouts)}


def _listing(saves: list[Save]) -> Outcome:
    data = [
        {"id": save.id, "time": save.time, "command": save.command, "files": save.files}
        for save in saves
    ]
    if not saves:
        return Outcome(["Nothing has been saved for this project."], {"saves": data})
    rows = [
        (save.id, script.when(save), f"{len(save.files):,}", one_line(save.command))
        for save in saves
    ]
    return Outcome([Table(("ID", "Time", ">Files", "Command"), rows)], {"saves": data})
