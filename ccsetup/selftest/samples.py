"""Loads `MODULE.samples.json`, for any hook. docs/custom-hooks.md describes the format.

The file may be newer than this code, so a field that is not known here is ignored.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import resources
from pathlib import Path, PureWindowsPath
from typing import Any

from ccsetup.agents.claude.driver import USUAL_PROMPT
from ccsetup.agents.claude.model import Say, Use
from ccsetup.base import files
from ccsetup.base.jsondoc import Document
from ccsetup.engine.api.output import map_text
from ccsetup.engine.config.install import DESCRIPTION_SUFFIX, Install, events_of
from ccsetup.engine.dispatch.command_hooks import definition
from ccsetup.engine.dispatch.command_hooks.definition import Definition
from ccsetup.selftest import cases, first_release
from ccsetup.selftest.cases import Call, Case, Scene, ScriptedTurn, Setup
from ccsetup.selftest.entries import Entry
from ccsetup.templates.engine_zip import members_of

_RESULT_KINDS = (
    *("add_context", "replace_output", "deny", "ask", "tell_person"),
    *("allow", "update_input", "stop", "output"),  # Only a command hook gives these.
)
_SHELLS = ("sh", "powershell")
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
    in_engine = f"ccsetup/engine/hooks/{entry.module}/samples.json"
    if data is None and hook not in install.custom:
        path = Path(install.folder, "engine.zip")
        data = members_of(files.read(path)).get(in_engine)
    samples = _Loader(Document(data, path), hook, install, project).load()
    if install.is_command(hook):
        return _for_a_command(samples, definition.read(install.custom[hook]), project)
    if hook in install.custom:
        events = events_of(install.custom[hook], install.catalog.events)
        return _with_general_cases(samples, {event: [] for event in events}, project)
    if data is not None:
        return samples
    if names := first_release.CASE_NAMES.get(hook):
        ours = resources.files("ccsetup") / in_engine.removeprefix("ccsetup/")
        document = Document(ours.read_bytes(), path)
        return _only(_Loader(document, hook, install, project).load(), names)
    # Only the samples know which options start the repository's commands, so no tuning applies.
    defaults = {name: option.default for name, option in entry.options.items()}
    return _with_general_cases(replace(samples, setup=Setup(defaults)), entry.events, project)


def samples_path(hook: str, install: Install) -> Path:
    """Beside the script. For a built-in hook, such a file replaces the engine's."""
    built_in = Path(install.folder, install.catalog.hook(hook).module)
    file = install.custom.get(hook, str(built_in))
    return Path(f"{file.removesuffix('.py').removesuffix(DESCRIPTION_SUFFIX)}.samples.json")


def _only(samples: Samples, names: tuple[str, ...]) -> Samples:
    kept_cases = [case for case in samples.cases if case.name in names]
    kept_scenes = [scene for scene in samples.scenes if scene.name in names]
    return replace(samples, cases=kept_cases, scenes=kept_scenes)


def _for_a_command(samples: Samples, described: Definition, project: Path) -> Samples:
    if samples.cases:
        return samples
    fields = cases.matching_fields(described.event, described.matcher)
    return replace(samples, cases=cases.general(described.event, fields, project, samples.setup))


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
        self._file = Entry(document, (), self._fill_in)

    def load(self) -> Samples:
        samples = Samples(self._hook, [], [], Setup(self._file.table("options")))
        for number, entry in enumerate(self._file.entries("samples"), 1):
            if self._applies(entry):
                samples.cases.append(self._case(entry, number))
        for number, entry in enumerate(self._file.entries("scenes"), 1):
            if self._applies(entry):
                samples.scenes.append(self._scene(entry, number))
        return samples

    def _fill_in(self, value: Any) -> Any:
        return cases.in_project(map_text(value, _without_stand_ins), self._project)

    def _applies(self, entry: Entry) -> bool:
        when = entry.entry("when")
        if when is None:
            return True
        shell = when.get("shell", self._shell)
        if shell not in _SHELLS:
            raise when.fault(f"`shell` must be {' or '.join(_SHELLS)}", "shell")
        wanted = when.table("options")
        is_tuned_so = all(self._tuning.get(name) == value for name, value in wanted.items())
        return shell == self._shell and is_tuned_so

    def _case(self, entry: Entry, number: int) -> Case:
        entry.require("a sample", "event", "payload", "expect")
        expect = entry.texts("expect")
        if not set(expect) <= set(_RESULT_KINDS):
            raise entry.fault(f"`expect` gives a text for any of {', '.join(_RESULT_KINDS)}")
        return Case(
            name=str(entry.fields.get("name", f"sample {number}")),
            call=self._call(entry),
            expect=expect,
            is_exact=self._file.get("exact", True),
            hidden=entry.get("hidden", ""),
            earlier=[self._call(each) for each in entry.entries("earlier")],
            setup=self._setup(entry),
        )

    def _call(self, entry: Entry) -> Call:
        entry.require("an earlier event", "event")
        call = cases.ordinary_call(entry.get("event", ""), entry.table("payload"), self._project)
        return replace(call, transcript=entry.items("transcript"))

    def _scene(self, entry: Entry, number: int) -> Scene:
        return Scene(
            name=entry.get("name", f"scene {number}"),
            turn=_turn(entry),
            seen=entry.get("seen", ""),
            hidden=entry.get("hidden", ""),
            earlier=[_turn(each) for each in entry.entries("earlier")],
            event=entry.get("event", ""),
            setup=self._setup(entry),
        )

    def _setup(self, entry: Entry) -> Setup:
        return Setup(
            options={**self._file.table("options"), **entry.table("options")},
            committed=_files(entry, "committed"),
            files=_files(entry, "files"),
            git=_git_commands(entry),
        )


def _without_stand_ins(text: str) -> str:
    for stand_in, meant in _STAND_INS.items():
        text = text.replace(stand_in, meant)
    return text


def _turn(entry: Entry) -> ScriptedTurn:
    steps = [_step(each) for each in entry.entries("steps")]
    return ScriptedTurn(entry.get("prompt", USUAL_PROMPT), steps)


def _step(entry: Entry) -> Say | Use:
    tokens = entry.get("tokens", Say.tokens)
    if tool := entry.get("tool", ""):
        return Use(tool, entry.table("input"), tokens)
    entry.require("a step with no `tool`", "say")
    return Say(entry.get("say", ""), tokens)


def _files(entry: Entry, key: str) -> dict[str, str]:
    texts = entry.texts(key)
    for name in texts:
        path = PureWindowsPath(name)  # Knows both separators, and drives.
        if path.anchor or not path.parts or ".." in path.parts:
            raise entry.fault(f"`{name}` must be a path inside the project", key, name)
    return texts


def _git_commands(entry: Entry) -> list[list[str]]:
    commands = entry.items("git")
    for at, words in enumerate(commands):
        is_words = isinstance(words, list) and all(isinstance(word, str) for word in words)
        if not (is_words and words):
            raise entry.fault("each of `git` must be a list of git's arguments", "git", at)
    return commands
