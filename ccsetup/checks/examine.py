"""Runs every check on the settings that apply to a target."""

from pathlib import Path

from ccsetup.base import files
from ccsetup.base.errors import UserError
from ccsetup.base.jsondoc import Document, InvalidJson
from ccsetup.checks import behaviour, overlap, shape, starting
from ccsetup.checks.findings import Finding, Scope, SettingsFile
from ccsetup.checks.invocation import Invocation
from ccsetup.claude import host
from ccsetup.repo.settings import handlers
from ccsetup.repo.target import Target
from ccsetup.repo.tuning_file import silenced_findings

_ONCE = ("missing-script", "not-executable", "untracked-script", "crlf-script", "interpreter")


def settings_paths(target: Target) -> dict[Scope, Path]:
    """From the weakest scope to the strongest."""
    paths: dict[Scope, Path] = {"user": Target.user().root / "settings.json"}
    if target.claude_dir.resolve() != Target.user().root.resolve():
        paths["project"] = target.claude_dir / "settings.json"
        paths["local"] = target.claude_dir / "settings.local.json"
    return paths


def examine(target: Target, paths: dict[Scope, Path]) -> list[Finding]:
    findings, loaded = [], []
    for scope, path in paths.items():
        try:
            document = Document(files.read(path), path)
            loaded.append(SettingsFile(path, scope, document, document.get()))
        except UserError as error:
            findings.append(_unreadable(path, scope, error))
    project = None if target.is_user else target.root
    calls = [
        Invocation(file, handler, project)
        for file in loaded
        for handler in handlers(file.value)
        if handler.event in host.EVENTS and isinstance(handler.fields.get("command"), str)
    ]
    environments = (file.value.get("env") for file in loaded)
    settings_env = {name for env in environments if isinstance(env, dict) for name in env}
    checkout = starting.Checkout(project)
    for file in loaded:
        findings += shape.check(file)
    for call in calls:
        findings += starting.check(call, checkout)
        findings += () if call.handler.is_ours else behaviour.check(call, settings_env)
    findings += overlap.check(calls)

    switches = [file.value["disableAllHooks"] for file in loaded if "disableAllHooks" in file.value]
    overruled = ["hooks-disabled"] if switches[-1:] == [False] else []
    silenced = silenced_findings(target.claude_dir) + overruled
    # One missing script or program is one fault, however many handlers name it.
    distinct = {
        (each.path, each.message, each.id in _ONCE or each.line): each
        for each in reversed(findings)
    }
    kept = [each for each in reversed(distinct.values()) if each.id not in silenced]
    return sorted(kept, key=lambda each: (list(paths).index(each.scope), each.line))


def _unreadable(path: Path, scope: Scope, error: UserError) -> Finding:
    cause = error.cause if isinstance(error, InvalidJson) else str(error).removeprefix(str(path))
    line = error.line if isinstance(error, InvalidJson) else 1
    message = f"This is not valid JSON ({cause.strip(',. ')}). {shape.VOIDS_FILE}"
    fix = "Correct it at that place."
    return Finding("invalid-json", "error", path, scope, line, message, fix, voids_file=True)
