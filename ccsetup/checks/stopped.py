"""Finds what keeps hooks from acting although they are wired as they should be."""

from collections.abc import Iterator

from ccsetup.checks import shape
from ccsetup.checks.examine import load
from ccsetup.checks.findings import SettingsFile
from ccsetup.repo.settings import handlers
from ccsetup.repo.target import Target

# With any of these, a handler is skipped for some calls, or its reply is not waited for.
_WEAKENING_KEYS = ("if", "once", "async", "asyncRewake")


def causes(target: Target) -> Iterator[str]:
    folder = target.claude_dir
    loaded, _ = load({"project": folder / "settings.json", "local": folder / "settings.local.json"})
    for file in loaded:
        if file.scope == "project":
            yield from _in_shared_settings(file)
        elif file.value.get("disableAllHooks") is True and not target.is_user:
            yield f"{file.path.name} sets disableAllHooks"


def _in_shared_settings(file: SettingsFile) -> Iterator[str]:
    for finding in shape.check(file):
        if finding.voids_file:
            yield f"Claude Code ignores {file.path.name} for a fault in line {finding.line}"
    for handler in handlers(file.value):
        fields = handler.fields
        keys = [key for key in _WEAKENING_KEYS if fields.get(key)]
        if "args" in fields:
            keys.append("args")
        if handler.is_ours and keys:
            yield f"the {handler.event} handler has its own `{keys[0]}`"
