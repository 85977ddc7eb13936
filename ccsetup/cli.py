"""The entry point, and the one place where an error becomes a message and an exit code."""

import importlib
import io
import json
import os
import signal
import sys
import tempfile
import traceback
from argparse import Namespace
from collections.abc import Sequence

from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.git import REPOSITORY_VARIABLES
from ccsetup.parser import build_parser
from ccsetup.ui.outcome import Outcome, one_line

BAD_INPUT = 2
OUR_FAULT = 3
INTERRUPTED = 130


def main(words: Sequence[str] | None = None) -> int:
    parser = build_parser()
    arguments = parser.parse_args(words)
    if not hasattr(arguments, "handler"):
        parser.print_help(sys.stderr)
        return BAD_INPUT
    # A polite kill undoes a half-made change, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for name in REPOSITORY_VARIABLES:  # Here, so that the git that Copier starts lacks them too.
        os.environ.pop(name, None)
    if sys.stdout is None:  # It was closed before we started.
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        return _run(arguments)
    except BrokenPipeError:
        _drop_output()
        return 0
    except KeyboardInterrupt:
        return _fail("interrupted.", INTERRUPTED)
    except UserError as error:
        return _fail(str(error), BAD_INPUT)
    except Exception as error:
        if cause := _refusal_by_the_system(error):
            return _fail(cause, BAD_INPUT)
        return _fail(f"a fault in ccsetup ({type(error).__name__}). {_log_fault()}", OUR_FAULT)


def _refusal_by_the_system(error: Exception) -> str | None:
    """Words for a path or a text that the system cannot take, wherever that came to light."""
    # Before Python 3.13, `Path.resolve` turns a loop of links into a RuntimeError.
    cause = error.__context__ if type(error) is RuntimeError else error
    if isinstance(cause, OSError):
        return f"{cause.filename or 'a file'}: {cause.strerror or cause}."
    if isinstance(error, UnicodeEncodeError) and error.encoding == "utf-8":
        return f"A name or a value is not valid UTF-8, at {error.object[error.start]!a}."
    if isinstance(error, ValueError) and str(error) == "embedded null byte":
        return "A path or a version holds a NUL character."
    return None


def _run(arguments: Namespace) -> int:
    module, function = arguments.handler.split(":")
    command = getattr(importlib.import_module(f"ccsetup.commands.{module}"), function)
    _find_template(arguments)
    outcome: Outcome = command(arguments)
    try:
        _print(outcome, as_json=getattr(arguments, "json", False))
    except BrokenPipeError:  # The reader has seen enough, and the result stands.
        _drop_output()
    return outcome.status


def _print(outcome: Outcome, as_json: bool) -> None:
    if as_json and outcome.data:
        print(json.dumps(outcome.data, indent=2), flush=True)
    else:
        from ccsetup.ui import show  # Rich is slow to import.

        show.blocks(outcome.blocks)


def _drop_output() -> None:
    """Python flushes it once more as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _find_template(arguments: Namespace) -> None:
    """A relative path that leads nowhere from here starts from -C's folder, as other paths do."""
    template = getattr(arguments, "template", None)
    if template and not os.path.exists(template):
        from_there = os.path.join(arguments.directory, template)
        if os.path.exists(from_there):
            arguments.template = from_there


def _fail(message: str, status: int) -> int:
    print(f"ccsetup: {one_line(message)}", file=sys.stderr)
    return status


def _log_fault() -> str:
    """Write down the exception that is being handled, and say where."""
    from ccsetup.engine.secrets.masking import mask

    details = f"Python {sys.version} on {sys.platform}\n\n{mask(traceback.format_exc())}"
    try:
        descriptor, path = tempfile.mkstemp(prefix="ccsetup-", suffix=".log")
        with open(descriptor, "w", encoding="utf-8", errors="replace") as log:
            log.write(details)
    except OSError as error:
        return f"Its log could not be written: {error.strerror}."
    return f"Please report it, with the log {path}"
