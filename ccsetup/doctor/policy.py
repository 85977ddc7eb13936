"""What this machine's managed settings do to the hooks of every other scope."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ccsetup.base import files
from ccsetup.doctor import plugins
from ccsetup.doctor.findings import Finding, SettingsFile, Severity
from ccsetup.engine.dispatch.plugin.managed import managed_files
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.jsondoc import Document
from ccsetup.repo.target import PLUGIN

_PLUGIN_ONLY = "strictPluginOnlyCustomization"
_NO_HOOKS = "disableAllHooks"
_SWITCHES = (_NO_HOOKS, "allowManagedHooksOnly", _PLUGIN_ONLY)


class Switch(NamedTuple):
    key: str
    file: SettingsFile


def loaded() -> list[SettingsFile]:
    """The files that set anything, from the weakest to the strongest."""
    found = []
    for path in map(Path, managed_files()):
        with suppress(UserError, OSError):
            document = Document(files.read(path), path)
            found.append(SettingsFile(path, "user", document, document.get()))
    return [file for file in found if file.value]


def switch_against_hooks(managed: list[SettingsFile]) -> Switch | None:
    for key in _SWITCHES:
        setting_it = [file for file in managed if key in file.value]
        if setting_it and _is_on(key, setting_it[-1].value[key]):
            return Switch(key, setting_it[-1])
    return None


def _is_on(key: str, value: Any) -> bool:
    if key == _PLUGIN_ONLY and isinstance(value, list):
        return "hooks" in value
    return value is True


def our_plugin(managed: list[SettingsFile]) -> str | None:
    """The exported plugin, where it runs in place of the hooks that are switched off."""
    switch = switch_against_hooks(managed)
    if switch is None or switch.key == _NO_HOOKS:
        return None
    for name, is_enabled in plugins.merged(managed, "enabledPlugins").items():
        if is_enabled and name.startswith(f"{PLUGIN}@"):
            return name
    return None


def check(managed: list[SettingsFile]) -> Iterator[Finding]:
    if switch := switch_against_hooks(managed):
        message = f"Managed settings set {switch.key}, so no project, local or user hook runs."
        fix = "Ask whoever manages this machine to lift it, or to provide the hooks as a plugin."
        severity: Severity = "error"
        if plugin := our_plugin(managed):
            severity = "warning"
            message += f" The hooks of the plugin {plugin} run in their place."
            fix = "If those are all that you need, put managed-settings in `doctor.ignore`."
        yield switch.file.finding("managed-settings", severity, (switch.key,), message, fix)
