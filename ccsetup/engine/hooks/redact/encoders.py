"""Finds a command that prints a secret in an encoding, where no mask could recognise it."""

from __future__ import annotations

import glob
import os
import re

from ccsetup.engine.api.event import Event
from ccsetup.engine.hooks.redact.dropped_secrets import text_on_disk
from ccsetup.engine.secrets.dotenv import is_env_file
from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.program import Program

_DUMPERS = ("od", "xxd", "hexdump", "hd", "format-hex")
_ENCODERS = ("base64", "base32", "basenc", "uuencode", "openssl")
_ENCODED = re.compile(r"[A-Za-z0-9+/]{12}")
_VARIABLE = re.compile(r"\$\{?(\w+)")
_MOST_FILES = 20


def encoded_source(event: Event) -> str | None:
    """The name of what held the secret."""
    for program in event.commands:
        if _encodes(program) and (program.name in _DUMPERS or _ENCODED.search(event.output)):
            pipeline: Program | None = program
            while pipeline:
                if source := _secret_read_by(pipeline, event):
                    return source
                pipeline = pipeline.piped_from
    return None


def _encodes(program: Program) -> bool:
    arguments = Arguments(program.arguments)
    if program.name == "openssl" and arguments.operands[:1] not in (["base64"], ["enc"]):
        return False
    decodes = program.name in _ENCODERS and arguments.has("-d", "-D", "--decode")
    return program.name in (*_DUMPERS, *_ENCODERS) and not decodes and not program.writes


def _secret_read_by(program: Program, event: Event) -> str | None:
    if program.name in ("env", "printenv", "echo", "printf") or program.stdin is not None:
        names = _VARIABLE.findall(event.command)
        if program.name.endswith("env"):
            names = program.arguments or list(os.environ)
        for name in names:
            if _holds_secret(f"{name}={os.environ.get(name, '')}", event):
                return f"${name}"
    for word in (*program.arguments, *program.reads):
        path = program.scope.resolve(word)
        if is_env_file(os.path.basename(path)) and not glob.glob(path):
            return word  # The command has removed it since.
        files = [path, *glob.glob(path)[:_MOST_FILES]]
        if any(_holds_secret(text_on_disk(file), event) for file in files):
            return word
    return None


def _holds_secret(text: str, event: Event) -> bool:
    return event.mask(text) != text
