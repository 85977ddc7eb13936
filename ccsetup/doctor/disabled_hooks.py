"""Finds what keeps hooks from acting although they are wired as they should be."""

from collections.abc import Iterator

from ccsetup.doctor import shape
from ccsetup.doctor.examine import load
from ccsetup.doctor.findings import SettingsFile
from ccsetup.engine.config.standard import Standard
from ccsetup.engine.config.wiring import Handler, handlers
from ccsetup.repo.target import Target

# With any of these, a handler is skipped for some calls, or its reply is not waited for.
_WEAKENING_KEYS = ("if", "once", "async", "asyncRewake")
# The launcher runs the interpreter that the first names, or the one remembered in the second.
_LAUNCHER_VARIABLES = ("CCSETUP_PYTHON", "CCSETUP_STATE_DIR")
_FEWEST_SECONDS = 5  # With less, a cold start on a busy machine may leave a hook no time.


def causes(target: Target, standard: Standard) -> Iterator[str]:
    folder = target.claude_dir
    loaded, _ = load({"project": folder / "settings.json", "local": folder / "settings.local.json"})
    for file in loaded:
        if file.scope == "project":
            yield from _in_shared_settings(file)
            if not target.is_user:
                yield from _in_environment(file, standard)
        elif file.value.get("disableAllHooks") is True and not target.is_user:
            yield f"{file.path.name} sets disableAllHooks"


def _in_shared_settings(file: SettingsFile) -> Iterator[str]:
    for finding in shape.check(file):
        if finding.voids_file:
            yield f"Claude Code ignores {file.path.name} for a fault in line {finding.line}"
    for handler in handlers(file.value):
        if handler.is_ours:
            yield from _in_handler(handler)


def _in_handler(handler: Handler) -> Iterator[str]:
    fields = handler.fields
    keys = [key for key in _WEAKENING_KEYS if fields.get(key)]
    if "args" in fields:
        keys.append("args")
    if keys:
        yield f"the {handler.event} handler has its own `{keys[0]}`"
    timeout = fields.get("timeout")
    if isinstance(timeout, int | float) and timeout < _FEWEST_SECONDS:
        yield f"the {handler.event} handler has a timeout under {_FEWEST_SECONDS} seconds"


def _in_environment(file: SettingsFile, standard: Standard) -> Iterator[str]:
    variables = file.value.get("env")
    if not isinstance(variables, dict):
        return
    standards_places = [entry["place"] for entry in standard.entries]
    for name in _LAUNCHER_VARIABLES:
        if variables.get(name) and ["env", name] not in standards_places:
            yield f"{file.path.name} sets {name}"
