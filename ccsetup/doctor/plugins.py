"""Reads the command handlers of the plugins that settings switch on."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ccsetup.doctor.findings import SettingsFile
from ccsetup.doctor.invocation import Invocation
from ccsetup.engine.config.wiring import handlers
from ccsetup.engine.dispatch.plugin.managed import settings_in
from ccsetup.engine.system.jsondoc import Document
from ccsetup.repo.target import Target

_USUAL_HOOKS = "hooks/hooks.json"


class PluginCall(NamedTuple):
    plugin: str
    call: Invocation


def calls(loaded: list[SettingsFile], project: Path | None) -> Iterator[PluginCall]:
    """`loaded` goes from the weakest scope to the strongest."""
    markets = merged(loaded, "extraKnownMarketplaces")
    for name, is_enabled in merged(loaded, "enabledPlugins").items():
        if not is_enabled:
            continue
        if root := _in_a_local_market(name, markets, project) or _installed(name, project):
            yield from (PluginCall(name, call) for call in _calls_of(root))


def merged(loaded: list[SettingsFile], key: str) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for file in loaded:
        table |= _table(file.value, key)
    return table


def _installed(name: str, project: Path | None) -> Path | None:
    record = _read(Target.user().root / "plugins/installed_plugins.json")
    for copy in _tables(_table(record, "plugins").get(name)):
        is_for_here = copy.get("projectPath") in (None, str(project))
        if is_for_here and isinstance(copy.get("installPath"), str):
            return Path(copy["installPath"])
    return None


def _in_a_local_market(name: str, markets: dict[str, Any], project: Path | None) -> Path | None:
    plugin, _, market = name.partition("@")
    source = _table(_table(markets, market), "source")
    if source.get("source") != "directory":
        return None
    folder = Path(project or "", str(source.get("path")))
    for entry in _tables(_read(folder / ".claude-plugin/marketplace.json").get("plugins")):
        if entry.get("name") == plugin and isinstance(entry.get("source"), str):
            return Path(folder, entry["source"])
    return None


def _calls_of(root: Path) -> Iterator[Invocation]:
    """The plugin's folder plays the part of the project, so that its scripts are found."""
    for value in _hook_settings(root):
        file = SettingsFile(root, "user", Document(None, root), value)
        for handler in handlers(value):
            if isinstance(handler.fields.get("command"), str) and not handler.is_ours:
                fields = {key: _from_the_root(each) for key, each in handler.fields.items()}
                yield Invocation(file, handler._replace(fields=fields), root)


def _hook_settings(root: Path) -> Iterator[dict[str, Any]]:
    """The manifest can name more files, or hold the events itself."""
    named = _read(root / ".claude-plugin/plugin.json").get("hooks")
    for each in [_USUAL_HOOKS, *(named if isinstance(named, list) else [named])]:
        if isinstance(each, str):
            yield _read(root / each)
        elif isinstance(each, dict):
            yield {"hooks": each}


def _from_the_root(value: Any) -> Any:
    if isinstance(value, list):
        return [_from_the_root(str(item)) for item in value]
    if isinstance(value, str):
        return value.replace("CLAUDE_PLUGIN_ROOT", "CLAUDE_PROJECT_DIR")
    return value


def _read(path: Path) -> dict[str, Any]:
    return settings_in(str(path))


def _table(parent: dict[str, Any], key: str) -> dict[str, Any]:
    value = parent.get(key)
    return value if isinstance(value, dict) else {}


def _tables(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
