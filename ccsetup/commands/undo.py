"""`ccsetup undo`. It needs no install, which may be among the losses."""

import difflib
import os
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from ccsetup.engine.api import Event
from ccsetup.engine.hooks.undo import script
from ccsetup.engine.hooks.undo.records import Save, UndoError
from ccsetup.engine.hooks.undo.restore import Restore, restoring, unfinished_id
from ccsetup.engine.hooks.undo.saves import choose, saves_around
from ccsetup.engine.secrets import dotenv
from ccsetup.engine.secrets.masking import PLACEHOLDER_START
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.text import first_few
from ccsetup.repo.target import Target
from ccsetup.ui import wizard
from ccsetup.ui.outcome import Block, Outcome, Table, Verbatim, one_line

_NAMED_FILES = 3
_LARGEST_SHOWN = 1_000_000


def run(arguments: Namespace) -> Outcome:
    if arguments.user:
        raise UserError("Saves belong to a project. Run this there, without --user.")
    if arguments.list and arguments.id:
        raise UserError("Give an ID or --list, not both.")
    target = Target.around(arguments)
    try:
        saves = saves_around(arguments.directory)
        if arguments.list:
            return _listing(saves)
        with restoring(
            choose(saves, arguments.id or unfinished_id(saves)), arguments.dry_run
        ) as restore:
            return _restore(restore, arguments, target)
    except UndoError as error:
        raise UserError(f"{error}.") from None


def _restore(restore: Restore, arguments: Namespace, target: Target) -> Outcome:
    if restore.later_commits and not (arguments.yes or arguments.dry_run):
        warning = one_line(script.about_later_commits(restore))
        if not wizard.has_terminal():
            raise UserError(f"{warning}. Nothing was changed. To go on, add --yes.")
        if not wizard.confirm(f"{warning}. Go on?", default=False):
            return Outcome(["Nothing was changed."], status=1)
    way_back = None if arguments.dry_run else restore.apply()
    lines = script.describe(restore, arguments.dry_run, way_back)
    blocks: list[Block] = [Verbatim(one_line(line)) for line in lines]
    if arguments.dry_run:
        blocks += _diffs(restore, target)
    data = {"id": restore.save.id, "restored": restore.parts, "way_back": way_back}
    return Outcome(blocks, {**data, "notes": restore.notes})


def _diffs(restore: Restore, target: Target) -> Iterator[Verbatim]:
    options = target.install().tuning.values["redact"] if target.is_set_up else None
    event = Event({"hook_event_name": "undo", "cwd": str(target.root)}, options)
    for root, files in restore.files.items():
        for path in files.paths:
            saved = files.wanted[path].copy if path in files.wanted else ""
            sides = [_text_of(each) for each in (os.path.join(root, path), saved)]
            # Each side whole, since a secret may be known only by the lines around it.
            now, then = (event.mask(_without_values(path, text)).splitlines() for text in sides)
            name = restore.shown(root, path)
            lines = difflib.unified_diff(now, then, f"a/{name}", f"b/{name}", lineterm="")
            if diff := "\n".join(lines):
                yield Verbatim(diff, is_diff=True)


def _text_of(path: str) -> str:
    if os.path.islink(path) or not os.path.isfile(path):
        return ""
    size = os.path.getsize(path)
    content = Path(path).read_bytes() if size <= _LARGEST_SHOWN else b"\0"
    return f"({size:,} bytes, not shown)" if b"\0" in content else content.decode(errors="replace")


def _without_values(path: str, text: str) -> str:
    """The values of a .env file that is gone are no longer known as this machine's secrets."""
    if not dotenv.is_env_file(os.path.basename(path)):
        return text
    return "\n".join(f"{name}={PLACEHOLDER_START}value]" for name, _ in dotenv.parse(text))


def _listing(saves: list[Save]) -> Outcome:
    data = [
        {"id": save.id, "time": save.time, "command": save.command, "files": save.files}
        for save in saves
    ]
    if not saves:
        return Outcome(["Nothing has been saved for this project."], {"saves": data})
    rows = [
        (save.id, script.age(save), one_line(save.command), first_few(save.files, _NAMED_FILES))
        for save in saves
    ]
    return Outcome([Table(("ID", "Age", "Command", "Files"), rows)], {"saves": data})
