"""Whether a project's or the user's install can be left to run a hook that the plugin has too."""

from __future__ import annotations

import os

from ccsetup.engine.api.event import Event
from ccsetup.engine.api.failures import Described, OutOfTime
from ccsetup.engine.config.install import is_wired
from ccsetup.engine.dispatch import presence
from ccsetup.engine.dispatch.plugin.managed import SETTINGS_FILES, settings_in
from ccsetup.engine.system import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.config.install import Install

_WAIT_SECONDS = 2.0
_TRIAL_SECONDS = 10
# Claude Code loads nothing from a settings file where one of these has another type.
_SETTINGS_TYPES = {
    "permissions": dict,
    "env": dict,
    "sandbox": dict,
    "enabledPlugins": dict,
    "statusLine": dict,
    "cleanupPeriodDays": int,
}
_PERMISSION_LISTS = ("allow", "ask", "deny")


def is_loaded(install: Install, source: str, event: Event) -> bool:
    """Whether Claude Code loaded its settings. `source` is their name in --setting-sources."""
    if presence.is_left_out_by_flag(source) or _has_void_settings(install):
        return False
    if _disables_hooks(install.claude_dir) or _disables_hooks(f"{event.project_dir}/.claude"):
        return False  # A plugin that managed settings switch on still runs then.
    is_marking = presence.leaves_marks(install) and is_wired(install.claude_dir, "SessionStart", "")
    if source == "project" and is_marking:
        return presence.is_loaded(install, event, _WAIT_SECONDS)
    return True


def _disables_hooks(claude_dir: str) -> bool:
    files = [settings_in(os.path.join(claude_dir, name)) for name in SETTINGS_FILES]
    return any(settings.get("disableAllHooks") for settings in files)


def _has_void_settings(install: Install) -> bool:
    settings = settings_in(os.path.join(install.claude_dir, "settings.json"))
    for key, kind in _SETTINGS_TYPES.items():
        if key in settings and not isinstance(settings[key], kind):
            return True
    permissions = settings.get("permissions", {})
    return not all(isinstance(permissions.get(name, []), list) for name in _PERMISSION_LISTS)


def works(install: Install, event: Event) -> bool:
    """Whether all its hooks load. They are tried once for each state of its files."""
    stamps = sorted(
        (entry.name, entry.stat().st_mtime_ns, entry.stat().st_size)
        for entry in os.scandir(install.folder)
        if entry.is_file()
    )
    fingerprint = fast.checksum(str(stamps))
    key = f"works {install.folder}"
    tried = event.project_store.get(key, {})
    if fingerprint not in tried:
        starts = b"dispatch.py" in _read(os.path.join(install.folder, "run"))
        tried = {fingerprint: starts and all(_loads(hook, install) for hook in install.chosen)}
        event.project_store.set(key, tried)
    return bool(tried[fingerprint])


def _loads(hook: str, install: Install) -> bool:
    """Every release loads the hook before it finds that no function handles this event."""
    from ccsetup.engine.dispatch.isolation import call_in_new_python

    try:
        call_in_new_python(hook, install, Event({"hook_event_name": "Trial"}), _TRIAL_SECONDS)
    except (Described, OutOfTime) as error:
        return "has no function trial" in str(error)
    return False


def has_failed(hook: str, event: Event) -> bool:
    """Whether a handler has told this session that it could not run `hook`."""
    signs = ("launcher-failed", "told dispatcher", f"told {hook}")
    return any(map(event.session_store.has, signs))


def may_relent(other: Install, plugin: Install, hook: str, event: Event) -> bool:
    """Once the person has answered a denial, it stands only where its option is fixed."""
    locked = {
        name for name in plugin.tuning.values[hook] if plugin.standard.locks(f"{hook}.{name}")
    }
    is_answered = event.session_store.has(f"answered {hook}")
    return is_answered and not locked <= other.tuning.fixed_options(hook) | {"enabled"}


def is_as_strict(other: Install, plugin: Install, hook: str) -> bool:
    """Whether `other` runs `hook` with all that the plugin's standard and lists ask for."""
    if hook in other.custom and hook in plugin.chosen:
        return False  # The two share only a name.
    if hook in plugin.standard.required and _is_edited(hook, other, plugin):
        return False
    theirs = other.tuning.values[hook]
    return all(_holds(plugin, hook, name, theirs.get(name)) for name in plugin.tuning.values[hook])


def _is_edited(hook: str, other: Install, plugin: Install) -> bool:
    """A built-in script of another version differs anyway, so that shows no edit."""
    if hook in plugin.custom:
        paths = [other.custom.get(hook, ""), plugin.custom[hook]]
    elif other.catalog.version == plugin.catalog.version:
        name = f"{plugin.catalog.hook(hook).module}.py"
        paths = [os.path.join(each.folder, name) for each in (other, plugin)]
    else:
        return False
    return _read(paths[0]).splitlines() != _read(paths[1]).splitlines()


def _holds(plugin: Install, hook: str, name: str, theirs: object) -> bool:
    ours = plugin.tuning.values[hook][name]
    option = plugin.catalog.hook(hook).options.get(name)
    if option and option.is_additive:
        return isinstance(theirs, list) and all(item in theirs for item in ours)
    return theirs == ours or not plugin.standard.locks(f"{hook}.{name}")


def _read(path: str) -> bytes:
    try:
        return fast.read_bytes(path)
    except OSError:
        return b""
