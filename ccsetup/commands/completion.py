"""`ccsetup completion`."""

from argparse import Namespace

import shtab

from ccsetup.parser import build_parser
from ccsetup.ui.outcome import Outcome, Verbatim


def run(arguments: Namespace) -> Outcome:
    return Outcome([Verbatim(shtab.complete(build_parser(), arguments.shell))])
