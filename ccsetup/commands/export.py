"""`ccsetup export`."""

from argparse import Namespace
from pathlib import Path

from ccsetup.base import cache
from ccsetup.commands.writing import carry_out
from ccsetup.export import origin
from ccsetup.export.folder import plan_export
from ccsetup.export.marketplace import PLUGIN, marketplace_files, marketplace_name
from ccsetup.export.versions import plugin_version
from ccsetup.ui.outcome import Outcome, Styled


def plugin(arguments: Namespace) -> Outcome:
    source = origin.around(arguments)
    root = Path(arguments.directory, arguments.folder).resolve()
    name = f"{PLUGIN}@{marketplace_name(source)}"
    done = f"Exported {name} {plugin_version(source)} to {root}."
    advice = (
        f"Install it with `claude plugin marketplace add DIR` and `claude plugin install {name}`."
    )
    with cache.lock(root):
        plan = plan_export(root, marketplace_files(source))
        outcome = carry_out(plan, arguments, done, advice)
    return Outcome([*outcome.blocks, *(Styled(text, "warning") for text in source.warnings)])
