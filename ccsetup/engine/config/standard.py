"""An organisation's standard, as `ccsetup org release` compiles it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Standard:
    """The stock template has none. Its standard then has no name, and asks for nothing."""

    def __init__(self, entries: dict[str, Any]) -> None:
        self.name: str = entries.get("name", "")
        self.minimum_version: str = entries.get("minimum_version", "")
        self.required: list[str] = list(entries.get("required", []))
        self.default: list[str] = list(entries.get("default", []))
        self.options: dict[str, dict[str, Any]] = entries.get("options", {})
        self.locked: list[str] = list(entries.get("locked", []))
        self.hooks: list[str] = list(entries.get("hooks", []))  # The organisation's own.
        self.entries: list[dict[str, Any]] = entries.get("entries", [])  # For settings.json.

    def locks(self, key: str) -> bool:
        hook, _, option = key.partition(".")
        if option == "enabled" and hook in self.required:
            return True
        return key in self.locked


NO_STANDARD = Standard({})
