"""The defaults that an update changes. Tuning holds only overrides, so they change behaviour."""

from typing import Any, NamedTuple

from ccsetup.changes.staging import Installed
from ccsetup.engine.config.tuning import STANDARD, Tuning
from ccsetup.templates.source import Version


class ChangedDefault(NamedTuple):
    key: str
    before: Any
    after: Any
    description: str
    is_overridden: bool  # By the repository's or the person's own tuning.


def changed_defaults(installed: Installed, new: Version) -> list[ChangedDefault]:
    """Of the installed hooks. An organisation's values count as defaults."""
    old = installed.version
    before = Tuning(old.catalog, old.standard, old.standard.hooks).values
    after = Tuning(new.catalog, new.standard, new.standard.hooks).values
    tuned = Tuning(new.catalog, new.standard, new.standard.hooks)
    origins = tuned.load(str(installed.target.claude_dir)).origins
    changes = []
    for hook in (*installed.answers.hooks, *old.standard.hooks):
        options = new.catalog.hook(hook).options
        for name, value in after.get(hook, {}).items():
            earlier = before[hook].get(name, _without_the_option(value))
            if earlier == value:
                continue
            key = f"{hook}.{name}"
            description = options[name].description if name in options else ""
            is_overridden = origins.get(key, STANDARD) != STANDARD
            changes.append(ChangedDefault(key, earlier, value, description, is_overridden))
    return changes


def _without_the_option(value: Any) -> Any:
    """A new option changes nothing, unless it is a rule that starts out stopping commands."""
    return "off" if value in ("auto", "ask", "deny") else value
