"""The files of a marketplace with one plugin, whose root plays the part of a `.claude` folder."""

import json
import re
from typing import Any

from ccsetup.base.files import File, json_file
from ccsetup.export.origin import Origin
from ccsetup.export.versions import plugin_version
from ccsetup.repo.target import ENGINE, MODULE, PLUGIN
from ccsetup.templates.engine_zip import members_of

PLUGIN_FOLDER = "plugin"
LISTING = ".claude-plugin/marketplace.json"
_MODULE_SCRIPTS = f"{MODULE}hooks/"
_HOOKS_FILE = "hooks/hooks.json"
# By its whole path, since PATH may lead into a repository that may have no code run.
_START = '/bin/sh "${CLAUDE_PLUGIN_ROOT}/hooks/ccsetup/run" --plugin'
_LINE_ENDS = b"# sh cannot run a script with CRLF line ends.\n* text=auto eol=lf\n"


def marketplace_name(origin: Origin) -> str:
    """It has the organisation's name in it, so that one person can have those of two."""
    words = re.findall(r"[a-z0-9]+", origin.rendering.version.standard.name.lower())
    return "-".join(["ccsetup", *words])


def marketplace_files(origin: Origin) -> dict[str, File]:
    owner = origin.rendering.version.standard.name or "ccsetup"
    description = f"{owner}'s hooks for Claude Code"
    manifest = {
        "name": PLUGIN,
        "version": plugin_version(origin),
        "description": description,
        "author": {"name": owner},
    }
    listing = {
        "name": marketplace_name(origin),
        "description": description,
        "owner": {"name": owner},
        "plugins": [{"name": PLUGIN, "source": f"./{PLUGIN_FOLDER}", "description": description}],
    }
    plugin = _scripts(origin)
    plugin[_HOOKS_FILE] = json_file(_module(plugin) | {"hooks": _handlers(origin)})
    plugin[".claude-plugin/plugin.json"] = json_file(manifest)
    plugin[".gitattributes"] = File(_LINE_ENDS)
    in_folder = {f"{PLUGIN_FOLDER}/{name}": file for name, file in plugin.items()}
    return in_folder | {LISTING: json_file(listing)}


def _scripts(origin: Origin) -> dict[str, File]:
    scripts = {}
    for name, file in origin.files.items():
        if name.startswith(_MODULE_SCRIPTS):
            scripts[name.removeprefix(MODULE)] = file
        elif name == ENGINE:
            scripts |= _unpacked(file)
        elif not name.startswith(MODULE):
            scripts[name.removeprefix(".claude/")] = file
    return scripts


def _unpacked(engine: File) -> dict[str, File]:
    """A copy in the cache is found through variables, which a repository's `env` can set."""
    folder = ENGINE.removeprefix(".claude/").removesuffix(".zip")
    return {f"{folder}/{name}": File(data) for name, data in members_of(engine.data).items()}


def _module(plugin: dict[str, File]) -> dict[str, Any]:
    """What the hooks module's own hooks.json says, where `redact` has brought one."""
    if _HOOKS_FILE not in plugin:
        return {}
    return dict(json.loads(plugin[_HOOKS_FILE].data))


def _handlers(origin: Origin) -> dict[str, Any]:
    events = {}
    for event, group in origin.rendering.wiring.groups.items():
        # As in jinja/wiring.jinja: a missing launcher must not block, and is shown at the start.
        command = _START if event == "SessionStart" else f"{_START}; exit 0"
        handlers = [{**handler, "command": command} for handler in group["hooks"]]
        events[event] = [{**group, "hooks": handlers}]
    return events
