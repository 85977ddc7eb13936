"""Loads `MODULE.samples.json`, for any hook. docs/custom-hooks.md describes the format."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from importlib import resources
from pathlib import Path, PureWindowsPath
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker

from ccsetup.agents.claude.driver import USUAL_PROMPT
from ccsetup.agents.claude.model import Say, Use
from ccsetup.base import files
from ccsetup.base.schema import described
from ccsetup.engine.api.output import map_text
from ccsetup.engine.config.install import DESCRIPTION_SUFFIX, Install, events_of
from ccsetup.engine.dispatch.command_hooks import definition
from ccsetup.engine.dispatch.command_hooks.definition import Definition
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.jsondoc import Document
from ccsetup.selftest import cases
from ccsetup.selftest.cases import Call, Case, Scene, ScriptedTurn, Setup
from ccsetup.templates.engine_zip import members_of

Fields = dict[str, Any]
_FORMATS = FormatChecker(formats=())
_LOG_STEPS = 1200
# Put together here, so that no scanner takes this file for a leak.
FAKE_SECRET = "ghp" + "_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def _long_log() -> str:
    lines = [f"step {number} of the build\n" for number in range(_LOG_STEPS)]
    lines.insert(_LOG_STEPS // 2 + 1, "error: the line that explains it\n")
    return "".join(lines)


# Each name has a space, so that no variable in a sample's code is taken for one.
_STAND_INS = {
    "{fake secret}": FAKE_SECRET,
    "{long log}": _long_log(),
}


@dataclass(frozen=True)
class Samples:
    """All that one hook is tried on in this install."""

    hook: str
    cases: list[Case]
    scenes: list[Scene]
    setup: Setup  # For a trial that has none of its own.


def samples_of(hook: str, install: Install, project: Path) -> Samples:
    entry = install.catalog.hook(hook)
    path = samples_path(hook, install)
    data = files.read(path)
    if data is None and hook not in install.custom:
        path = Path(install.folder, "engine.zip")
        data = members_of(files.read(path)).get(f"ccsetup/engine/hooks/{entry.module}/samples.json")
    samples = _Loader(Document(data, path), hook, install, project).load()
    if install.is_command(hook):
        return _for_a_command(samples, definition.read(install.custom[hook]), project)
    if hook in install.custom:
        events = events_of(install.custom[hook], install.catalog.events)
        return _with_general_cases(samples, {event: [] for event in events}, project)
    if data is not None:
        return samples
    # Only the samples know which options start the repository's commands, so no tuning applies.
    return _with_general_cases(replace(samples, setup=Setup(entry.defaults)), entry.events, project)


def samples_path(hook: str, install: Install) -> Path:
    """Beside the script. For a built-in hook, such a file replaces the engine's."""
    built_in = Path(install.folder, install.catalog.hook(hook).module)
    file = install.custom.get(hook, str(built_in))
    return Path(f"{file.removesuffix('.py').removesuffix(DESCRIPTION_SUFFIX)}.samples.json")


def _for_a_command(samples: Samples, command: Definition, project: Path) -> Samples:
    if samples.cases:
        return samples
    fields = cases.matching_fields(command.event, command.matcher)
    return replace(samples, cases=cases.general(command.event, fields, project, samples.setup))


def _with_general_cases(samples: Samples, tools: Mapping[str, list[str]], project: Path) -> Samples:
    """`tools` has each event that the hook handles, and its tools if it does not take all."""
    tried = {case.call.event for case in samples.cases}
    added = []
    for event, handled in tools.items():
        if event not in tried:
            fields = {"tool_name": next(iter(handled), "Bash")}
            added += cases.general(event, fields, project, samples.setup)
    return replace(samples, cases=samples.cases + added)


class _Loader:
    def __init__(self, document: Document, hook: str, install: Install, project: Path) -> None:
        self._hook = hook
        self._project = project
        self._tuning = install.tuning.values[hook]
        self._shell = "powershell" if Path(install.folder, "run.ps1").exists() else "sh"
        fields = map_text(_validated(document), _without_stand_ins)
        self._file: Fields = _without_nulls(cases.in_project(fields, project))

    def load(self) -> Samples:
        return Samples(
            self._hook,
            [self._case(fields, number) for number, fields in self._applicable("samples")],
            [self._scene(fields, number) for number, fields in self._applicable("scenes")],
            Setup(self._file.get("options", {})),
        )

    def _applicable(self, key: str) -> Iterator[tuple[int, Fields]]:
        for number, fields in enumerate(_entries(self._file, key), 1):
            when = _without_nulls(fields.get("when", {}))
            options = when.get("options", {})
            is_tuned_so = all(self._tuning.get(name) == options[name] for name in options)
            if is_tuned_so and when.get("shell", self._shell) == self._shell:
                yield number, fields

    def _case(self, fields: Fields, number: int) -> Case:
        return Case(
            name=str(fields.get("name", f"sample {number}")),
            call=self._call(fields),
            expect=fields["expect"],
            is_exact=self._file.get("exact", True),
            hidden=fields.get("hidden", ""),
            earlier=[self._call(each) for each in _entries(fields, "earlier")],
            setup=self._setup(fields),
        )

    def _call(self, fields: Fields) -> Call:
        call = cases.ordinary_call(fields["event"], fields.get("payload", {}), self._project)
        return replace(call, transcript=fields.get("transcript", []))

    def _scene(self, fields: Fields, number: int) -> Scene:
        return Scene(
            name=fields.get("name", f"scene {number}"),
            turn=_turn(fields),
            seen=fields.get("seen", ""),
            hidden=fields.get("hidden", ""),
            earlier=[_turn(each) for each in _entries(fields, "earlier")],
            event=fields.get("event", ""),
            setup=self._setup(fields),
        )

    def _setup(self, fields: Fields) -> Setup:
        return Setup(
            options={**self._file.get("options", {}), **fields.get("options", {})},
            committed=fields.get("committed", {}),
            files=fields.get("files", {}),
            git=fields.get("git", []),
        )


def _validated(document: Document) -> Any:
    schema = json.loads((resources.files(__package__) / "samples.schema.json").read_bytes())
    validator = Draft202012Validator(schema, format_checker=_FORMATS)
    for fault in described(validator.iter_errors(document.get())):
        raise UserError(f"{document.path}, line {document.line(*fault.place)}: {fault}.")
    return document.get()


@_FORMATS.checks("path-in-project", raises=ValueError)
def _is_in_project(name: object) -> bool:
    path = PureWindowsPath(str(name))  # Knows both separators, and drives.
    if path.anchor or not path.parts or ".." in path.parts:
        raise ValueError(f"has `{name}`, which must be a path inside the project")
    return True


def _entries(fields: Fields, key: str) -> list[Fields]:
    return [_without_nulls(entry) for entry in fields.get(key, [])]


def _without_nulls(fields: Fields) -> Fields:
    return {key: value for key, value in fields.items() if value is not None}


def _without_stand_ins(text: str) -> str:
    for stand_in, meant in _STAND_INS.items():
        text = text.replace(stand_in, meant)
    return text


def _turn(fields: Fields) -> ScriptedTurn:
    steps = [_step(each) for each in _entries(fields, "steps")]
    return ScriptedTurn(fields.get("prompt", USUAL_PROMPT), steps)


def _step(fields: Fields) -> Say | Use:
    tokens = fields.get("tokens", Say.tokens)
    if tool := fields.get("tool"):
        return Use(tool, fields.get("input", {}), tokens)
    return Say(fields.get("say", ""), tokens)
