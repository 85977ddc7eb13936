"""The entry point, and the one place where an error becomes a message and an exit code."""

import importlib
import io
import json
import os
import signal
import sys
from collections.abc import Sequence

from ccsetup.base.errors import UserError
from ccsetup.parser import build_parser


def main(words: Sequence[str] | None = None) -> int:
    parser = build_parser()
    arguments = parser.parse_args(words)
    if not hasattr(arguments, "run"):
        parser.print_help(sys.stderr)
        return 2
    # A polite kill undoes a half-made change, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        module, function = arguments.run.split(":")
        run = getattr(importlib.import_module(f"ccsetup.commands.{module}"), function)
        outcome = run(arguments)
        if getattr(arguments, "json", False) and outcome.data:
            print(json.dumps(outcome.data, indent=2), flush=True)
        else:
            importlib.import_module("ccsetup.ui.show").blocks(outcome.blocks)
        return int(outcome.status)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        print("ccsetup: interrupted.", file=sys.stderr)
        return 130
    except UserError as error:
        print(f"ccsetup: {error}", file=sys.stderr)
    except OSError as error:
        print(f"ccsetup: {error.filename or 'a file'}: {error.strerror or error}.", file=sys.stderr)
    return 2
