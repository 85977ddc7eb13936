"""The managed settings that switch the plugin on, with the standard's own."""

from typing import Any

from ccsetup.export.addresses import Address
from ccsetup.export.marketplace import marketplace_name
from ccsetup.export.origin import Origin
from ccsetup.org.settings import RULE_LISTS
from ccsetup.repo.target import PLUGIN

# Without it, `claude -p` clones in the background, and a new machine's first runs have no hooks.
_INSTALL_BEFORE_STARTING = {"env": {"CLAUDE_CODE_SYNC_PLUGIN_INSTALL": "1"}}


def managed_settings(origin: Origin, address: Address) -> dict[str, Any]:
    standard = origin.standard
    name = address.marketplace or marketplace_name(origin)
    ours: dict[str, Any] = {
        "extraKnownMarketplaces": {name: {}},
        "enabledPlugins": {f"{PLUGIN}@{name}": True},
    }
    if rules := {kind: standard[kind] for kind in RULE_LISTS if standard.get(kind)}:
        ours["permissions"] = rules
    settings = _merged(standard.get("settings", {}), ours)
    source = dict(address.source)
    if source["source"] != "directory":
        settings = _merged(_INSTALL_BEFORE_STARTING, settings)
    if tag := pinned_tag(origin, address):
        source["ref"] = tag
    # Whole, since the keys of two kinds of source do not mix.
    settings["extraKnownMarketplaces"][name]["source"] = source
    return settings


def pinned_tag(origin: Origin, address: Address) -> str:
    """Claude Code clones a marketplace again only when its address changes."""
    is_unpinned = address.source["source"] != "directory" and "ref" not in address.source
    return origin.release if is_unpinned else ""


def _merged(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = under | over
    for key in under.keys() & over.keys():
        if isinstance(under[key], dict) and isinstance(over[key], dict):
            merged[key] = _merged(under[key], over[key])
    return merged
