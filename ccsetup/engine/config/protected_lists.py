"""Adds up the lists of the protect hook, so that no level can lift what another protects."""

from __future__ import annotations

from ccsetup.engine.config.tuning import Tuning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.config.install import Install

_LISTS = ("paths", "branches")


def added_up(installs: list[Install]) -> dict[str, Any]:
    """The hook's options: each list whole, and as `NAME-by-level` in the parts that a `!` spans."""
    options: dict[str, Any] = {"enabled": True}
    for name in _LISTS:
        lists = [each for install in installs for each in _by_level(install, name)]
        options[name] = [line for lines in lists for line in lines]
        options[f"{name}-by-level"] = lists
    return options


def _by_level(install: Install, name: str) -> list[list[str]]:
    lines = install.tuning.values["protect"][name]
    if not any(line.startswith("!") for line in lines):
        return [lines]
    return _LevelByLevel(install, name).lists


class _LevelByLevel(Tuning):
    """Reads an install's tuning again, and keeps what each level gives to one list."""

    def __init__(self, install: Install, name: str) -> None:
        self.lists: list[list[str]] = []
        self._name = name
        super().__init__(install.catalog, install.standard)
        install.tuned(self)

    def apply(self, layer: Any, origin: str) -> None:
        self.values["protect"][self._name] = []
        super().apply(layer, origin)
        self.lists.append(self.values["protect"][self._name])
