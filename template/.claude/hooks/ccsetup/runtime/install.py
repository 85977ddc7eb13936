"""One installed copy of ccsetup, in a project's `.claude` folder or in the user's."""

from __future__ import annotations

import os

from runtime import fast
from runtime.tuning import Tuning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

OURS = "hooks/ccsetup/"


class Install:
    def __init__(self, claude_dir: str) -> None:
        self.claude_dir = claude_dir
        self.folder = os.path.join(claude_dir, "hooks", "ccsetup")
        self.catalog = fast.read_json(os.path.join(self.folder, "catalog.json"))
        installed = fast.read_json(os.path.join(self.folder, "installed.json"))
        self.chosen: list[str] = installed["hooks"]
        self.standard: dict[str, Any] = installed["standard"]
        self.own = own_hooks(os.path.join(claude_dir, "hooks", "custom"))
        self.own.update(own_hooks(os.path.join(self.folder, "org")))
        clashes = [self.own.pop(name) for name in self.catalog["hooks"] if name in self.own]
        self.tuning = Tuning(self.catalog, self.standard, list(self.own)).load(claude_dir)
        self.tuning.problems += [
            f"{path} has a built-in hook's name; rename it" for path in clashes
        ]

    def is_on(self, hook: str) -> bool:
        present = hook in self.chosen or hook in self.own
        return present and bool(self.tuning.values[hook]["enabled"])

    def hooks_for(self, event: str, tool: str) -> list[str]:
        """The hooks here that are on and handle this event."""
        built_in = [hook for hook in self.chosen if self.handles(hook, event, tool)]
        own = [hook for hook, path in self.own.items() if events_of(path, [event])]
        return [hook for hook in built_in + own if self.is_on(hook)]

    def handles(self, hook: str, event: str, tool: str) -> bool:
        tools = self.catalog["hooks"][hook]["events"].get(event)
        return tools is not None and matches(tools, tool)


def own_hooks(folder: str) -> dict[str, str]:
    """The hook scripts in `folder`, by name. A leading underscore marks a helper module."""
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    return {
        name[:-3].replace("_", "-"): os.path.join(folder, name)
        for name in names
        if name.endswith(".py") and not name.startswith(("_", "."))
    }


def function_name(event: str) -> str:
    return "".join(f"_{char.lower()}" if char.isupper() else char for char in event).lstrip("_")


def events_of(path: str, events: list[str]) -> list[str]:
    """Those of `events` that the script at `path` defines a function for, without running it."""
    try:
        with open(path, "rb") as file:
            source = b"\n" + file.read().removeprefix(b"\xef\xbb\xbf")
    except OSError:
        return events  # Loading it fails too, and that is reported.
    return [event for event in events if f"\ndef {function_name(event)}(".encode() in source]


def matches(tools: list[str], tool: str) -> bool:
    """Whether one of our matchers covers `tool`: an empty one covers all."""
    prefixes = tuple(name[:-2] for name in tools if name.endswith(".*"))
    return not tools or tool in tools or tool.startswith(prefixes)


def is_wired(claude_dir: str, event: str, tool: str) -> bool:
    """Whether Claude Code starts the install in `claude_dir` for this event."""
    if not all(os.path.isfile(f"{claude_dir}/{OURS}{name}") for name in ("run", "dispatch.py")):
        return False
    try:
        groups = fast.read_json(os.path.join(claude_dir, "settings.json"))["hooks"][event]
        return any(
            OURS in handler.get("command", "")
            for group in groups
            if matches([name for name in group.get("matcher", "").split("|") if name], tool)
            for handler in group["hooks"]
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False
