"""The defaults that an update changes. Tuning holds only overrides, so they change behaviour."""

import json
import textwrap
from typing import Any, NamedTuple

from ccsetup.changes.staging import Installed
from ccsetup.engine.config.standard import NO_STANDARD
from ccsetup.engine.config.tuning import STANDARD, Tuning
from ccsetup.templates.source import Version

_MOST_ITEMS = 50
_PURPOSE_CHARACTERS = 200


class ChangedDefault(NamedTuple):
    key: str
    before: Any
    after: Any
    description: str
    is_overridden: bool  # By the repository's or the person's own tuning.

    def changed_items(self) -> list[str]:
        """For a list: what it gains, loses and changes. An item with an id is known by that."""
        if not (isinstance(self.before, list) and isinstance(self.after, list)):
            return []
        old, new = _by_name(self.before), _by_name(self.after)
        lines = [f"adds `{name}`{_purpose(new[name])}" for name in new if name not in old]
        lines += [f"removes `{name}`" for name in old if name not in new]
        for name in (name for name in new if old.get(name, new[name]) != new[name]):
            fields = {**old[name], **new[name]}
            changed = [key for key in fields if old[name].get(key) != new[name].get(key)]
            lines.append(f"changes the {', '.join(changed)} of `{name}`")
        if len(lines) > _MOST_ITEMS:
            lines[_MOST_ITEMS:] = [f"makes {len(lines) - _MOST_ITEMS} more such changes"]
        return lines or ["changes the order"]


def _by_name(items: list[Any]) -> dict[str, Any]:
    return {_name(item): item for item in items}


def _name(item: Any) -> str:
    name = item.get("id") or item.get("name") if isinstance(item, dict) else item
    return name if isinstance(name, str) else json.dumps(item, ensure_ascii=False)


def _purpose(item: Any) -> str:
    text = isinstance(item, dict) and (item.get("message") or item.get("reason") or item.get("run"))
    return f" ({textwrap.shorten(str(text), _PURPOSE_CHARACTERS)})" if text else ""


def changed_defaults(installed: Installed, new: Version) -> list[ChangedDefault]:
    """Of the installed hooks. An organisation's values count as defaults."""
    old = installed.version
    before = Tuning(old.catalog, old.standard, old.standard.hooks).values
    after = Tuning(new.catalog, new.standard, new.standard.hooks).values
    tuned = Tuning(new.catalog, new.standard, new.standard.hooks)
    origins = tuned.load(str(installed.target.claude_dir)).origins
    changes = []
    stock = Tuning(new.catalog, NO_STANDARD, []).values
    for hook in dict.fromkeys(
        [*installed.answers.hooks, *new.standard.required, *old.standard.hooks]
    ):
        options = new.catalog.hook(hook).options
        for name, value in after.get(hook, {}).items():
            earlier = before.get(hook, {}).get(name, _without_the_option(stock.get(hook, {}), name))
            if earlier == value:
                continue
            key = f"{hook}.{name}"
            description = options[name].description if name in options else ""
            adds_up = name in options and options[name].is_additive
            is_overridden = origins.get(key, STANDARD) != STANDARD and not adds_up
            changes.append(ChangedDefault(key, earlier, value, description, is_overridden))
    return changes


def _without_the_option(defaults: dict[str, Any], name: str) -> Any:
    """A new option changes nothing, unless it is a rule that starts out stopping commands."""
    value = defaults.get(name)
    return "off" if value in ("auto", "ask", "deny") else value
