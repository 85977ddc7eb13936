"""`catalog.json` as records: the events that can be wired, and each hook with its options.

A catalog may be older or newer than this code, since the two levels are updated apart. So a
missing field has a default, and an unknown one is ignored.
"""

from __future__ import annotations

from ccsetup.engine.config.matcher import matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

# Hooks run from the lowest `order` to the highest. This is the place of one that states none.
CUSTOM_ORDER = 80
GENERAL = "ccsetup"  # The section of the tuning whose options belong to no hook.
_USUAL_TIMEOUT = 30


class Option:
    """What values an option, or a part of one, takes. The fields are those of JSON Schema."""

    def __init__(self, entry: dict[str, Any]) -> None:
        self.type: str = entry["type"]
        self.default: Any = entry.get("default")
        self.description: str = entry.get("description", "")
        self.is_additive: bool = entry.get("additive", False)  # Each level adds to the list.
        # True, or for a list the field by which an item starts a command.
        self.runs_commands: bool | str = entry.get("runs-commands", False)
        # Whether a project cannot switch it off in a plugin that requires the hook.
        self.is_part_of_required: bool = entry.get("part-of-required", False)
        self.when_locked: Any = entry.get("when-locked")  # In place of the default.
        self.minimum: int | None = entry.get("minimum")
        self.maximum: int | None = entry.get("maximum")
        self.choices: list[str] | None = entry.get("enum")
        self.format: str | None = entry.get("format")
        self.fewest_items: int = entry.get("minItems", 0)
        self.required_fields: list[str] = entry.get("required", [])
        self._entry = entry

    def without_commands(self, value: Any) -> Any:
        """What is left of `value` where it may start no command. None for nothing."""
        field = self.runs_commands
        if isinstance(field, str) and isinstance(value, list):
            return [item for item in value if not (isinstance(item, dict) and field in item)]
        return None if field else value

    @property
    def item(self) -> Option:
        """Of a list."""
        return Option(self._entry["items"])

    @property
    def fields(self) -> dict[str, Option]:
        """Of an object."""
        return {name: Option(entry) for name, entry in self._entry["properties"].items()}


_ENABLED = {"type": "boolean", "default": True, "description": "Run this hook"}


class Hook:
    """A hook's entry. With no entry, it is a hook of the repository's or organisation's own."""

    def __init__(self, name: str, entry: dict[str, Any]) -> None:
        self.name = name
        self.module = name.replace("-", "_")
        self.summary: str = entry.get("summary", "")
        self.is_default: bool = entry.get("default", False)
        self.order: int = entry.get("order", CUSTOM_ORDER)
        # Whether it leaves its name to a custom hook, which may be older than it is.
        self.gives_way: bool = entry.get("gives-way", False)
        # For each event, the tools that it handles. An empty list stands for all.
        self.events: dict[str, list[str]] = entry.get("events", {})
        # For each event on which it may be slow, the time that it adds to the handler's timeout.
        self.extra_seconds: dict[str, int] = entry.get("extra-seconds", {})
        # Whether it masks its own results. The dispatcher masks those of the others.
        self.masks_itself: bool = entry.get("masks-itself", False)
        self.sees_failed_commands: bool = entry.get("sees-failed-commands", False)
        # Whether it keeps secrets from Claude. If it fails, the dispatcher withholds the output.
        self.masks_secrets: bool = entry.get("masks-secrets", False)
        # Whether it gets the lists of every level where it is on.
        self.levels_add_up: bool = entry.get("levels-add-up", False)
        # Hooks whose results bear on its own, and which must therefore share its handler.
        self.runs_with: list[str] = entry.get("runs-with", [])
        # A list that does nothing without the hook, so that it is reported where that is missing.
        self.needed_for: str = entry.get("needed-for", "")
        self.runs_tools: bool = entry.get("runs-tools", False)  # Such as those in node_modules.
        switch = {} if name == GENERAL else {"enabled": _ENABLED}
        self._options: dict[str, Any] = {**switch, **entry.get("options", {})}

    @property
    def options(self) -> dict[str, Option]:
        return {name: Option(each) for name, each in self._options.items()}

    @property
    def defaults(self) -> dict[str, Any]:
        """Every call needs these, and few need `options`."""
        return {name: each.get("default") for name, each in self._options.items()}

    def handles(self, event: str, tool: str) -> bool:
        if event not in self.events:
            return False
        tools = self.events[event]
        patterns = [each for each in tools if not each.isalnum()]
        return not tools or tool in tools or any(matches(each, tool) for each in patterns)


class Catalog:
    def __init__(self, entries: dict[str, Any]) -> None:
        self.version: str = entries.get("version", "0.1.0")
        # What an install of this version can do. Formats 1 and 2 did not record their number.
        self.format: int = entries.get("format") or (2 if "undo" in entries["hooks"] else 1)
        self._entries = entries
        self.timeouts: dict[str, int] = entries["timeouts"]  # Of each event's handler, in seconds.
        self.events = list(self.timeouts)
        self.hooks = {name: Hook(name, entry) for name, entry in entries["hooks"].items()}

    @property
    def masking_hook(self) -> Hook:
        """Its options tune `Event.mask` for every hook."""
        return next(hook for hook in self.hooks.values() if hook.masks_secrets)

    def beside(self, custom: Iterable[str], chosen: list[str]) -> Catalog:
        """Without the hooks that are not installed and give way to one of `custom`."""
        taken = [name for name in custom if name not in chosen and self.hook(name).gives_way]
        if not taken:
            return self
        narrowed = Catalog(self._entries)
        narrowed.hooks = {name: hook for name, hook in self.hooks.items() if name not in taken}
        return narrowed

    def timeout(self, event: str, hooks: list[str]) -> int:
        """Of the handler that runs these hooks."""
        extras = [self.hook(name).extra_seconds.get(event, 0) for name in hooks]
        return self.timeouts.get(event, _USUAL_TIMEOUT) + max(extras, default=0)

    def hook(self, name: str) -> Hook:
        """Any hook, in the catalog or not, or the general options."""
        if name == GENERAL:
            return Hook(name, {"options": self._entries.get("general", {})})
        return self.hooks.get(name) or Hook(name, {})
