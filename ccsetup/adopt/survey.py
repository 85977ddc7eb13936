"""Finds the handlers in a target's settings, names them, and says which can be adopted."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ccsetup.adopt import descriptions, names, obstacles
from ccsetup.adopt.descriptions import Description
from ccsetup.base import files
from ccsetup.doctor.examine import settings_paths
from ccsetup.doctor.findings import Scope, SettingsFile
from ccsetup.doctor.invocation import Invocation
from ccsetup.engine.config.catalog import GENERAL
from ccsetup.engine.config.install import custom_hooks
from ccsetup.engine.config.tuning import PERSONAL_FILE, SHARED_FILE
from ccsetup.engine.config.wiring import Handler, handlers
from ccsetup.engine.dispatch.command_hooks.definition import SUFFIX, BadDefinition, Definition
from ccsetup.engine.dispatch.command_hooks.differences import why_not
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.jsondoc import Document
from ccsetup.repo.target import CUSTOM, SCRIPTS, SETTINGS, Target

_TUNING_SECTIONS = ("doctor", GENERAL)


@dataclass(frozen=True)
class Candidate:
    name: str
    handler: Handler
    reason: str | None = None  # Why it stays in settings.json.
    description: Description | None = None  # If it need not.


@dataclass(frozen=True)
class Survey:
    candidates: list[Candidate]
    personal: int  # How many handlers settings.local.json has.
    is_malformed: bool  # Some entries may then be missing from the candidates.

    @property
    def adoptable(self) -> list[Candidate]:
        return [each for each in self.candidates if each.description]


def survey(target: Target, built_in: Iterable[str]) -> Survey:
    file = settings_file(target.path(SETTINGS), descriptions.scope_of(target))
    loaded = [file, *_other_files(target, file.scope)]
    namer = _Namer(target, built_in)
    fault = obstacles.in_file(file)
    candidates = []
    for call in calls_in(file, target):
        handler = call.handler
        name = namer.name(call)
        if reason := fault or obstacles.in_handler(handler, file, loaded) or _why_not(call):
            candidates.append(Candidate(name, handler, reason))
        else:
            description = descriptions.described(call, namer.path(name))
            candidates.append(Candidate(name, handler, description=description))
    personal = sum(len(calls_in(each, target)) for each in loaded if each.scope == "local")
    return Survey(candidates, personal, obstacles.is_malformed(file))


def settings_file(path: Path, scope: Scope) -> SettingsFile:
    document = Document(files.read(path), path)
    return SettingsFile(path, scope, document, document.get())


def calls_in(file: SettingsFile, target: Target) -> list[Invocation]:
    """Every handler but ours."""
    project = None if target.is_user else target.root
    return [Invocation(file, each, project) for each in handlers(file.value) if not each.is_ours]


def has_command(handler: Handler) -> bool:
    return isinstance(handler.fields.get("command"), str)


def _other_files(target: Target, own: Scope) -> Iterator[SettingsFile]:
    for scope, path in settings_paths(target).items():
        if scope != own:
            with suppress(UserError):  # Claude Code does not load it either.
                yield settings_file(path, scope)


def _why_not(call: Invocation) -> str | None:
    try:
        return why_not(Definition(descriptions.values_of(call), "as a description"))
    except BadDefinition as error:
        return str(error)


class _Namer:
    def __init__(self, target: Target, built_in: Iterable[str]) -> None:
        off = descriptions.turned_off(target.claude_dir / SHARED_FILE)
        off |= descriptions.turned_off(target.claude_dir / PERSONAL_FILE)
        own = custom_hooks(str(target.path(CUSTOM)))
        organisations = custom_hooks(str(target.path(f"{SCRIPTS}org")))
        self._folder = target.path(CUSTOM)
        self._taken = {*built_in, *own, *organisations, *off, *_TUNING_SECTIONS}
        adopted = descriptions.adopted_in(target)
        self._adopted = {name: each for name, each in adopted.items() if name not in off}

    def name(self, call: Invocation) -> str:
        if not has_command(call.handler):
            name = names.free_name(str(call.handler.fields.get("type")), call, self._taken)
        else:
            name = self._name_of_half_adopted(call) or names.name_for(call, self._taken)
        self._taken.add(name)
        return name

    def path(self, name: str) -> Path:
        if name in self._adopted:
            return self._adopted[name].path
        return self._folder / f"{name}{SUFFIX}"

    def _name_of_half_adopted(self, call: Invocation) -> str | None:
        """A run that was killed wrote its description, and left it in settings.json."""
        return next((name for name, each in self._adopted.items() if each.describes(call)), None)
