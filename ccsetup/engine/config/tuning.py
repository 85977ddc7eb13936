"""Works out each option's value. A broken value is reported and left out; the rest still count.

From weakest to strongest: the catalog's default, the organisation's standard, `ccsetup.json`,
`ccsetup.local.json`, `CCSETUP_DISABLE`. Nothing overrides what the organisation has locked.
"""

from __future__ import annotations

import os

from ccsetup.engine.config.catalog import GENERAL
from ccsetup.engine.system import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from ccsetup.engine.config.catalog import Catalog, Option
    from ccsetup.engine.config.standard import Standard

SHARED_FILE = "ccsetup.json"
PERSONAL_FILE = "ccsetup.local.json"
STANDARD = "standard"
_DISABLE_VARIABLE = "CCSETUP_DISABLE"
_MOST_BYTES = 1_000_000
_KEYS_THAT_ARE_NO_HOOK = ("$schema", "doctor")


class Problem:
    """Something in the tuning that does not apply as it is written."""

    def __init__(self, text: str, key: str = "", spoils_all: bool = False) -> None:
        self.text = text
        self.key = key
        self._spoils_all = spoils_all
        self.path = ""  # With the line, where they are known.
        self.line = 0

    def spoils(self, key: str) -> bool:
        """Whether this option may have another value than the one that was meant."""
        return self._spoils_all or key == self.key


class Tuning:
    def __init__(self, catalog: Catalog, standard: Standard, custom: Iterable[str] = ()) -> None:
        """`custom` names the hooks that are not in the catalog; their options are not checked."""
        self._catalog = catalog
        self._standard = standard
        self.values: dict[str, dict[str, Any]] = {}
        self.origins: dict[str, str] = {}  # For each key that is not at its default.
        # For each additive key, what each origin gives to it.
        self.additions: dict[str, list[tuple[str, list[Any]]]] = {}
        self._chosen: set[str] = set()
        self._paths: dict[str, str] = {}  # Of each origin that is a file.
        self.problems: list[Problem] = []
        self.breaches: list[str] = []
        # Given a file's content and its name, returns the part of it that counts.
        self.screen: Callable[[Any, str], Any] = lambda layer, _: layer
        for hook in (*catalog.hooks, *custom, GENERAL):
            self.values[hook] = catalog.hook(hook).defaults
        self._pin_locked_defaults()
        self.apply(standard.options, STANDARD)

    @property
    def general(self) -> dict[str, Any]:
        return self.values[GENERAL]

    def fixed_options(self, hook: str) -> set[str]:
        """Those that someone gave a value other than "auto", or that the standard locks."""
        keys = [
            key for key in (*self._chosen, *self._standard.locked) if key.startswith(f"{hook}.")
        ]
        return {key.partition(".")[2] for key in keys}

    def _pin_locked_defaults(self) -> None:
        """A standard that locks a rule without a value means a fixed action, not "auto"."""
        for key in self._standard.locked:
            hook, _, name = key.partition(".")
            option = self._catalog.hook(hook).options.get(name)
            if option and option.when_locked:
                self.values[hook][name] = option.when_locked

    def load(self, claude_dir: str) -> Tuning:
        for name in (SHARED_FILE, PERSONAL_FILE):
            self.load_file(os.path.join(claude_dir, name), name)
        for hook in os.environ.get(_DISABLE_VARIABLE, "").replace(",", " ").split():
            if hook in self.values:
                self._set(hook, "enabled", False, _DISABLE_VARIABLE)
        return self

    def apply(self, layer: Any, origin: str) -> None:
        if not isinstance(layer, dict):
            self._ignore(origin, "it is not a JSON object")
            return
        for hook, section in layer.items():
            if hook not in _KEYS_THAT_ARE_NO_HOOK:
                self._apply_section(hook, section, origin)

    def load_file(self, path: str, name: str) -> None:
        def noting_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
            found: dict[str, Any] = {}
            for key, value in pairs:
                if key in found:
                    text = f"{name} has {key} twice, and the first is ignored"
                    self.problems.append(Problem(text, spoils_all=True))
                found[key] = value
            return found

        self._paths[name] = path
        try:
            size = os.path.getsize(path)
            if size > _MOST_BYTES:
                raise ValueError("it is larger than 1 MB")
            if size or not os.path.isfile(path):
                self.apply(self.screen(fast.read_json(path, noting_repeats), name), name)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except UnicodeError:
            self._ignore(name, "it is not saved as UTF-8")
        except (OSError, ValueError) as error:
            self._ignore(name, f"it cannot be read as JSON: {error}")

    def _ignore(self, origin: str, reason: str) -> None:
        self.problems.append(Problem(f"{origin} is ignored, as {reason}", spoils_all=True))

    def _apply_section(self, hook: str, section: Any, origin: str) -> None:
        if hook not in self.values:
            self._report_unknown(f"{origin}: {hook} is not a known hook", hook, self.values)
        elif not isinstance(section, dict):
            self.problems.append(Problem(f"{origin}: {hook} must be an object of options"))
        else:
            for name, value in section.items():
                self._set(hook, name, value, origin)

    def _set(self, hook: str, name: str, value: Any, origin: str) -> None:
        key = f"{hook}.{name}"
        options = self._catalog.hook(hook).options
        option = options.get(name)
        is_auto = value == "auto"
        if option:
            value = self._accepted(value, option, key, origin)
            if value is None:
                return
        elif hook in (*self._catalog.hooks, GENERAL):
            self._report_unknown(f"{origin}: {key} is not a known option", name, options)
            return
        current = self.values[hook].get(name)
        added = value if option and option.is_additive else None
        if added is not None:
            value = [*(current or []), *(item for item in added if item not in (current or []))]
        if origin == STANDARD or not self._standard.locks(key):
            self.values[hook][name] = value
            self.origins[key] = origin
            self._chosen = self._chosen - {key} if is_auto else self._chosen | {key}
            if added:
                self.additions.setdefault(key, []).append((origin, added))
        elif value != current:
            owner = self._standard.name
            self.breaches.append(f"{origin} sets {key}, which {owner}'s standard locks")

    def _accepted(self, given: Any, option: Option, key: str, origin: str) -> Any:
        """None if `given` is no value for this option, or as good as not set."""
        if given is None and option.default is None:
            return None
        if option.is_additive and isinstance(given, list):
            # One bad pattern must not take the good ones with it.
            kind = option.item
            items = [self._checked(item, kind, key, origin, at) for at, item in enumerate(given)]
            return [item for item in items if item is not None]
        value = self._checked(given, option, key, origin)
        return option.default if option.choices and value == "auto" else value

    def _checked(self, value: Any, option: Option, key: str, origin: str, *at: int) -> Any:
        from ccsetup.engine.config.rule_format import checked_value

        try:
            return checked_value(value, option)
        except ValueError as error:
            self.report(key, origin, str(error), (*at, *getattr(error, "place", ())))
            return None

    def report(self, key: str, origin: str, fault: str, place: tuple[str | int, ...] = ()) -> None:
        """`fault` finishes "the option ...". `place` leads from its value to the part at fault."""
        problem = Problem(f"{origin}: {key} {fault}", key)
        if origin in self._paths:
            from ccsetup.engine.system.jsondoc import line_in

            problem.path = self._paths[origin]
            problem.line = line_in(problem.path, (*key.split(".", 1), *place))
            if place:
                problem.text = f"{origin}, line {problem.line}: {key} {fault}"
        self.problems.append(problem)

    def _report_unknown(self, text: str, word: str, known: Iterable[str]) -> None:
        from ccsetup.engine.config.options import suggestion

        self.problems.append(Problem(text + suggestion(word, known)))
