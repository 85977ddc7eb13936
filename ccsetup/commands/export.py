"""`ccsetup export`."""

import sys
from argparse import Namespace
from pathlib import Path

from ccsetup.base import cache
from ccsetup.commands.writing import carry_out
from ccsetup.export import origin
from ccsetup.export.addresses import address_of
from ccsetup.export.folder import plan_export
from ccsetup.export.managed import managed_settings, pinned_tag
from ccsetup.export.marketplace import marketplace_files, marketplace_name
from ccsetup.export.versions import plugin_version
from ccsetup.repo.target import PLUGIN
from ccsetup.ui.outcome import Outcome, Styled, one_line


def plugin(arguments: Namespace) -> Outcome:
    source = origin.around(arguments)
    root = Path(arguments.directory, arguments.folder).resolve()
    name = f"{PLUGIN}@{marketplace_name(source)}"
    done = f"Exported {name} {plugin_version(source)} to {root}."
    advice = (
        f"Install it with `claude plugin marketplace add DIR` and `claude plugin install {name}`."
    )
    if source.release:
        advice += f" In git, commit it with the tag {source.release}, which `export managed` pins."
    with cache.lock(root):
        plan = plan_export(root, marketplace_files(source))
        outcome = carry_out(plan, arguments, done, advice)
    return Outcome([*outcome.blocks, *(Styled(text, "warning") for text in source.warnings)])


def managed(arguments: Namespace) -> Outcome:
    address = address_of(arguments.marketplace, Path(arguments.directory))
    source = origin.around(arguments)
    # Standard output is the file itself.
    notes = [*source.warnings, address.warning]
    if tag := pinned_tag(source, address):
        notes.append(f"The marketplace must have the tag {tag} before you deploy these settings.")
    for warning in filter(None, notes):
        print(f"ccsetup: {one_line(warning)}", file=sys.stderr)
    return Outcome([], managed_settings(source, address))
