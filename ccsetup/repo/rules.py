"""The rules that hold in a target, wherever they are written."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ccsetup.engine.config.install import Install
from ccsetup.engine.config.rule_format import from_short_form
from ccsetup.engine.config.tuning import STANDARD
from ccsetup.repo.target import BROKEN_INSTALL, Target

RULE_HOOKS = ("policy", "guard")  # Each has `rules`.


@dataclass(frozen=True)
class Listed:
    rule: dict[str, Any]  # In the long form.
    hook: str
    origin: str


def installs_at(target: Target) -> Iterator[tuple[Target, Install]]:
    """The target's own, and the user level's, which acts there too."""
    for level in dict.fromkeys([target, Target.user()]):
        with suppress(*BROKEN_INSTALL):
            yield level, Install(str(level.claude_dir))


def rules_in(install: Install) -> Iterator[Listed]:
    for hook in RULE_HOOKS:
        for origin, items in install.tuning.additions.get(f"{hook}.rules", []):
            for item in items:
                yield Listed(item if hook == "policy" else from_short_form(item), hook, origin)


def shown_origin(origin: str, level: Target, install: Install) -> str:
    if origin == STANDARD:
        return f"{install.standard.name}'s standard"
    if not origin.endswith(".json"):
        return origin
    return str(level.claude_dir / origin) if level.is_user else f".claude/{origin}"
