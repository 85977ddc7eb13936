"""The command line of `restore.pyz`, and the words that `ccsetup undo` shares."""

from __future__ import annotations

import argparse
import io
import os
import sys
import time

from ccsetup.engine.hooks.undo.records import Save, UndoError
from ccsetup.engine.hooks.undo.restore import Restore, restoring, unfinished_id
from ccsetup.engine.hooks.undo.saves import choose, saves_in
from ccsetup.engine.hooks.undo.store import Store
from ccsetup.engine.system.text import count, first_few

_UNITS = {"day": 86_400, "hour": 3600, "minute": 60}
_MOST_COMMITS = 5


def age(save: Save) -> str:
    seconds = time.time() - save.time
    for unit, size in _UNITS.items():
        if seconds >= size:
            return f"{count(int(seconds // size), unit)} ago"
    return "just now"


def about_later_commits(restore: Restore) -> str:
    commits = restore.later_commits
    return (
        f"This would take {count(len(commits), 'later commit')} off a branch "
        f"({first_few(commits, _MOST_COMMITS)})"
    )


def describe(restore: Restore, dry_run: bool, way_back: str | None) -> list[str]:
    command = restore.save.command
    if not restore.parts:
        return [*restore.notes] or [f"Everything is already as it was before: {command}"]
    parts = [f"  {part}" for part in restore.parts]
    if dry_run:
        warning = [f"{about_later_commits(restore)}."] if restore.later_commits else []
        return [f"Would restore, from before: {command}", *parts, *restore.notes, *warning]
    last = f"To take this back, run this command again with the ID {way_back}."
    return [f"Restored, from before: {command}", *parts, *restore.notes, last]


def main() -> int:
    parser = argparse.ArgumentParser(description="Put back what ccsetup's undo hook saved.")
    parser.add_argument("id", nargs="?", metavar="ID", help="default: the newest save")
    parser.add_argument("--list", action="store_true", help="show the saves")
    parser.add_argument("--dry-run", action="store_true", help="show what would change")
    parser.add_argument("--yes", action="store_true", help="also take later commits off a branch")
    try:
        lines = _run(parser.parse_args())
    except (OSError, UndoError) as error:
        print(f"undo: {_printable(str(error))}.", file=sys.stderr)
        return 2
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    print(*map(_printable, lines), sep="\n")
    return 0


def _run(arguments: argparse.Namespace) -> list[str]:
    store = Store(os.path.dirname(os.path.abspath(sys.argv[0])))
    # The store is in ccsetup-data/undo, and the hooks' variables may not be set here.
    os.environ["CCSETUP_STATE_DIR"] = os.path.normpath(os.path.join(store.folder, "../../.."))
    saves = saves_in(store, os.getcwd())
    if arguments.list:
        return [f"{save.id}  {age(save)}  {save.command}" for save in saves]
    with restoring(
        choose(saves, arguments.id or unfinished_id(saves)), arguments.dry_run
    ) as restore:
        if restore.later_commits and not (arguments.yes or arguments.dry_run):
            raise UndoError(f"{about_later_commits(restore)}. To go on, add --yes")
        return describe(restore, arguments.dry_run, None if arguments.dry_run else restore.apply())


def _printable(text: str) -> str:
    """A file's name must not be able to drive the terminal."""
    return "".join(each if each.isprintable() else "?" for each in text)
