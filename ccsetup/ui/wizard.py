"""The questions. They are asked only on a terminal."""

import os
import sys
from collections.abc import Callable
from typing import Any

from ccsetup.engine.config.catalog import Catalog
from ccsetup.ui.outcome import Block


def has_terminal() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


def _style() -> dict[str, Any]:
    from prompt_toolkit.output import ColorDepth
    from questionary import Style

    depth = ColorDepth.MONOCHROME if os.environ.get("NO_COLOR") else None
    return {"color_depth": depth, "style": Style([("selected", "noreverse fg:ansigreen")])}


def say(*blocks: Block) -> None:
    from ccsetup.ui import show

    show.blocks(blocks)


def choose_hooks(catalog: Catalog, ticked: list[str], required: list[str]) -> list[str]:
    import questionary

    choices = [
        questionary.Choice(f"{name:14}{hook.summary}", name, checked=name in ticked)
        for name, hook in catalog.hooks.items()
        if name not in required
    ]
    if not choices:
        return []
    hint = "(space to tick, enter to go on)"
    asked = questionary.checkbox("Which hooks?", choices, instruction=hint, **_style())
    asked.application.erase_when_done = True
    chosen: list[str] = asked.unsafe_ask()
    say(f"Hooks: {', '.join([*required, *chosen]) or 'none'}")
    return chosen


def confirm(question: str, default: bool) -> bool:
    import questionary

    return bool(questionary.confirm(question, default, auto_enter=False, **_style()).unsafe_ask())


def text(question: str, check: Callable[[str], bool | str] | None = None) -> str:
    """`check` gives True, or the reason why an answer will not do."""
    import questionary

    return str(questionary.text(question, validate=check, **_style()).unsafe_ask()).strip()


def choose(question: str, choices: dict[str, str]) -> str:
    import questionary

    listed = [questionary.Choice(title, value) for value, title in choices.items()]
    return str(questionary.select(question, listed, **_style()).unsafe_ask())


def choose_several(question: str, choices: dict[str, str]) -> list[str]:
    """All are ticked at first."""
    import questionary

    listed = [questionary.Choice(title, value, checked=True) for value, title in choices.items()]
    hint = "(space to untick, enter to go on)"
    return list(questionary.checkbox(question, listed, instruction=hint, **_style()).unsafe_ask())
