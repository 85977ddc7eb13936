"""The command line of the copy beside the saves, and the words that `ccsetup undo` shares."""

from __future__ import annotations

import argparse
import io
import os
import sys
import time

from ccsetup.engine.hooks.undo.saves.records import Save, UndoError
from ccsetup.engine.hooks.undo.saves.restore import Restored, restore
from ccsetup.engine.hooks.undo.saves.storage import choose, saves_in


def describe(save: Save, restored: Restored) -> list[str]:
    if not restored.parts:
        return [f"Everything is already as it was before: {save.command}"]
    parts = [f"  {part}" for part in restored.parts]
    if not restored.way_back:
        return [f"Would restore, from before: {save.command}", *parts]
    last = f"To take this back, restore {restored.way_back.id}."
    return [f"Restored, from before: {save.command}", *parts, last]


def when(save: Save) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(save.time))


def main() -> int:
    parser = argparse.ArgumentParser(description="Put back what ccsetup's undo hook saved.")
    parser.add_argument("id", nargs="?", metavar="ID", help="default: the newest save")
    parser.add_argument("--list", action="store_true", help="show the saves")
    parser.add_argument("--dry-run", action="store_true", help="show what would change")
    arguments = parser.parse_args()
    saves = saves_in(os.path.dirname(os.path.abspath(sys.argv[0])))
    try:
        if arguments.list:
            lines = [f"{save.id}  {when(save)}  {save.command}" for save in saves]
        else:
            save = choose(saves, arguments.id)
            lines = describe(save, restore(save, arguments.dry_run))
    except (OSError, UndoError) as error:
        print(f"undo: {error}.", file=sys.stderr)
        return 2
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    for line in lines:  # A file's name must not be able to drive the terminal.
        print("".join(each if each.isprintable() else "?" for each in line))
    return 0
