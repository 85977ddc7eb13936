"""Runs every check on the settings that apply to a target."""

from collections.abc import Iterator
from pathlib import Path

from ccsetup.agents.claude import host
from ccsetup.base import files
from ccsetup.doctor import (
    behaviour,
    machine,
    overlap,
    own_hooks,
    repository,
    shape,
    startup,
    subfolder,
)
from ccsetup.doctor.checkout import Checkout
from ccsetup.doctor.findings import Finding, Scope, SettingsFile
from ccsetup.doctor.invocation import Invocation
from ccsetup.engine.config.wiring import handlers
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.jsondoc import Document, InvalidJson
from ccsetup.repo.target import Target
from ccsetup.repo.tuning_file import silenced_findings

# One missing script or program is one fault, however many handlers name it.
_ONCE_PER_FILE = (
    "missing-script",
    "not-executable",
    "untracked-script",
    "crlf-script",
    "interpreter",
)


def settings_paths(target: Target) -> dict[Scope, Path]:
    """From the weakest scope to the strongest."""
    paths: dict[Scope, Path] = {"user": Target.user().root / "settings.json"}
    if target.claude_dir.resolve() != Target.user().root.resolve():
        paths["project"] = target.claude_dir / "settings.json"
        paths["local"] = target.claude_dir / "settings.local.json"
    return paths


def examine(
    target: Target, paths: dict[Scope, Path], *, started_in: Path | None = None
) -> list[Finding]:
    """`started_in` adds what holds for a session there on this machine, and may start Python."""
    loaded, findings = load(paths)
    project = None if target.is_user else target.root
    calls = list(_invocations(loaded, project))
    findings += _run_checks(loaded, calls, project)
    if started_in:
        findings += [each for file in loaded for each in subfolder.check(target, started_in, file)]
        findings += machine.check(target, loaded, calls, _variables_set_by(loaded))
    own = [*own_hooks.check(target, _variables_set_by(loaded)), *repository.check(target)]
    findings += [each for each in own if each.scope in paths]

    silenced = set(silenced_findings(target.claude_dir))
    if _hooks_are_switched_back_on(loaded):
        silenced.add("hooks-disabled")
    kept = [each for each in _without_repeats(findings) if each.id not in silenced]
    scopes = list(paths)
    return sorted(kept, key=lambda each: (scopes.index(each.scope), each.line))


def load(paths: dict[Scope, Path]) -> tuple[list[SettingsFile], list[Finding]]:
    """The files that can be read, and a finding for each that cannot."""
    loaded: list[SettingsFile] = []
    findings: list[Finding] = []
    for scope, path in paths.items():
        try:
            document = Document(files.read(path), path)
            loaded.append(SettingsFile(path, scope, document, document.get()))
        except UserError as error:
            findings.append(_unreadable(path, scope, error))
    return loaded, findings


def _run_checks(
    loaded: list[SettingsFile], calls: list[Invocation], project: Path | None
) -> Iterator[Finding]:
    settings_env = _variables_set_by(loaded)
    checkout = Checkout(project)
    for file in loaded:
        yield from shape.byte_order_mark(file)
        yield from shape.check(file)
    for call in calls:
        yield from startup.check(call, checkout)
        if not call.handler.is_ours:
            yield from behaviour.check(call, settings_env)
    yield from overlap.check([call for call in calls if _is_in_an_entry(call)])


def _invocations(loaded: list[SettingsFile], project: Path | None) -> Iterator[Invocation]:
    for file in loaded:
        for handler in shape.written_handlers(file):
            if handler.is_ours and file.scope == "local":
                continue  # The personal wiring, which only stands in for the shared one.
            if handler.event in host.EVENTS and isinstance(handler.fields.get("command"), str):
                yield Invocation(file, handler, project)


def _is_in_an_entry(call: Invocation) -> bool:
    """One that is written flat never starts, so it cannot clash with another."""
    return call.handler in handlers(call.file.value)


def _variables_set_by(loaded: list[SettingsFile]) -> set[str]:
    names: set[str] = set()
    for file in loaded:
        env = file.value.get("env")
        if isinstance(env, dict):
            names.update(env)
    return names


def _hooks_are_switched_back_on(loaded: list[SettingsFile]) -> bool:
    """The strongest scope that has the switch decides."""
    for file in reversed(loaded):
        if "disableAllHooks" in file.value:
            return file.value["disableAllHooks"] is False
    return False


def _without_repeats(findings: list[Finding]) -> list[Finding]:
    """Each fault as it was first found, in the order of its last mention."""
    distinct: dict[tuple[Path, str, int | None], Finding] = {}
    for finding in findings:
        line = None if finding.id in _ONCE_PER_FILE else finding.line
        fault = (finding.path, finding.message, line)
        distinct[fault] = distinct.pop(fault, finding)
    return list(distinct.values())


def _unreadable(path: Path, scope: Scope, error: UserError) -> Finding:
    if isinstance(error, InvalidJson):
        cause, line = error.cause, error.line
    else:
        cause, line = str(error).removeprefix(str(path)), 1
    message = f"This is not valid JSON ({cause.strip(',. ')}). {shape.VOIDS_FILE}"
    fix = "Correct it at that place."
    return Finding("invalid-json", "error", path, scope, line, message, fix, voids_file=True)
