"""The files among custom hooks that will never run, for `status`, `test`, `doctor` and releases."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ccsetup.engine.config.install import DESCRIPTION_SUFFIX, custom_hooks
from ccsetup.engine.dispatch.command_hooks import definition
from ccsetup.engine.dispatch.command_hooks.definition import (
    FOLDER_VARIABLE,
    BadDefinition,
    Definition,
)
from ccsetup.engine.dispatch.command_hooks.differences import why_unmatched
from ccsetup.engine.dispatch.command_hooks.unused import unused_files

_SCRIPT_BESIDE = rf'"?\$\{{?{FOLDER_VARIABLE}}}?"?/([\w./-]+)(?:["\s]|$)'
# Only where it is plainly what runs. A later word may name a file that the hook makes.
_STARTED_SCRIPT = re.compile(rf"\s*([\w.-]+ +)?{_SCRIPT_BESIDE}")
_INTERPRETERS = re.compile(r"(ba|z|da)?sh|python[\d.]*|node|ruby|perl|php|pwsh")


@dataclass(frozen=True)
class IdleFile:
    path: Path
    reason: str

    def __str__(self) -> str:
        return f"{self.path.name} never runs: {self.reason}"


def unused(folder: Path) -> list[IdleFile]:
    """Code that no hook leads to."""
    found = unused_files(str(folder))
    return [IdleFile(Path(path), reason) for path, reason in found.items()]


def bad_descriptions(folder: Path) -> Iterator[IdleFile]:
    for path in custom_hooks(str(folder)).values():
        if not os.path.exists(path):
            yield IdleFile(Path(path), "it is a link that leads nowhere")
        elif path.endswith(DESCRIPTION_SUFFIX) and (reason := _fault_in(path)):
            yield IdleFile(Path(path), reason)


def _fault_in(path: str) -> str | None:
    try:
        described = definition.read(path)
    except BadDefinition as error:
        return str(error).removeprefix(f"{path}: ")
    return why_unmatched(described) or _why_no_start(described)


def _why_no_start(described: Definition) -> str | None:
    started = _STARTED_SCRIPT.match(" ".join(described.words))
    if not started:
        return None
    program, name = started.groups()
    if program and not _INTERPRETERS.fullmatch(program.strip()):
        return None
    script = Path(described.folder, name)
    if not script.is_file():
        return f"there is no {name} beside it"
    if not program and not os.access(script, os.X_OK):
        return f"{name} is not executable"
    return None
