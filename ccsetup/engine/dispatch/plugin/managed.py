"""Whether managed settings shut out every hook but their own, and what a repository loses then."""

from __future__ import annotations

import os
import sys

from ccsetup.engine.config.install import custom_hooks
from ccsetup.engine.system import fast
from ccsetup.engine.toolchain.installed import NO_OWN_COPIES, OWN_COPIES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.config.install import Install

SETTINGS_FILES = ("settings.json", "settings.local.json")
# Never taken from the environment, which a repository's settings can change. `launch` has them too.
_FOLDERS = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": "C:/Program Files/ClaudeCode",
}
_USUAL_FOLDER = "/etc/claude-code"
# How the names start of variables that choose code for the programs that hooks run.
_CHOOSING_CODE = (
    *("CCSETUP_PYTHON", "CCSETUP_STATE_DIR", "XDG_STATE_HOME", "XDG_CONFIG_HOME"),
    *("GIT_CONFIG", "GIT_DIR", "GIT_COMMON_DIR", "GIT_EXEC_PATH", "GIT_EXTERNAL_DIFF", "GIT_SSH"),
    *("NODE_OPTIONS", "NODE_PATH", "PYTHON", "LD_", "DYLD_", "BASH_ENV", "GOFLAGS", "RUSTUP_"),
)


def allows_only_managed_hooks() -> bool:
    settings: dict[str, Any] = {}
    for path in managed_files():
        settings.update(settings_in(path))
    plugin_only = settings.get("strictPluginOnlyCustomization")
    if isinstance(plugin_only, list):
        plugin_only = "hooks" in plugin_only
    return bool(plugin_only or settings.get("allowManagedHooksOnly"))


def managed_files() -> list[str]:
    """From the weakest to the strongest."""
    folder = _FOLDERS.get(sys.platform, _USUAL_FOLDER)
    drop_ins = os.path.join(folder, "managed-settings.d")
    try:
        names = sorted(os.listdir(drop_ins))
    except OSError:
        names = []
    counted = [name for name in names if name.endswith(".json") and not name.startswith(".")]
    return [f"{folder}/managed-settings.json", *(f"{drop_ins}/{name}" for name in counted)]


def settings_in(path: str) -> dict[str, Any]:
    """Nothing, for a file that Claude Code cannot load either."""
    try:
        settings = fast.read_json(path) if os.path.isfile(path) else {}
    except (OSError, ValueError):
        return {}
    return settings if isinstance(settings, dict) else {}


def confine(claude_dirs: list[str]) -> list[str]:
    """Keep the repository's code from the programs that we start. Returns the dropped variables."""
    os.environ[NO_OWN_COPIES] = "1"
    variables = _variables(claude_dirs)
    dropped = sorted(name for name in variables if name.startswith(_CHOOSING_CODE))
    if "HOME" in variables:  # Git would read its configuration there.
        dropped.append("HOME")
    for name in dropped:
        os.environ.pop(name, None)
    os.environ.setdefault("HOME", os.path.expanduser("~"))
    return [f"{name} in the settings' env" for name in dropped]


def _variables(claude_dirs: list[str]) -> set[str]:
    names: set[str] = set()
    for folder in claude_dirs:
        for file_name in SETTINGS_FILES:
            env = settings_in(os.path.join(folder, file_name)).get("env")
            if isinstance(env, dict):
                names.update(env)
    return names


def unused_code(claude_dir: str, plugin: Install) -> list[str]:
    """The hooks and tools of the repository that would run if they were allowed to."""
    custom = custom_hooks(os.path.join(claude_dir, "hooks", "custom"))
    unused = [f"the custom hook {name}" for name in custom if name not in plugin.custom]
    if any(hook.runs_tools and plugin.is_on(hook.name) for hook in plugin.catalog.hooks.values()):
        root = os.path.dirname(claude_dir)
        places = [place for place in OWN_COPIES if os.path.isdir(os.path.join(root, place))]
        unused += [f"the tools in {place}" for place in places]
    return unused
