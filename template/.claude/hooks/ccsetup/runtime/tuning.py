"""Works out each option's value. A broken value is reported and left out; the rest still count.

From weakest to strongest: the catalog's default, the organisation's standard, `ccsetup.json`,
`ccsetup.local.json`, `CCSETUP_DISABLE`. Nothing overrides what the organisation has locked.
"""

from __future__ import annotations

import os

from runtime import fast
from runtime.options import ENABLED, checked, suggestion

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SHARED_FILE = "ccsetup.json"
PERSONAL_FILE = "ccsetup.local.json"
_MOST_BYTES = 1_000_000
_OTHER_KEYS = ("$schema", "doctor")


def specs_of(catalog: dict[str, Any], hook: str) -> dict[str, Any]:
    return {"enabled": ENABLED, **catalog["hooks"].get(hook, {}).get("options", {})}


def is_locked(standard: dict[str, Any], key: str) -> bool:
    hook, _, option = key.partition(".")
    required = option == "enabled" and hook in standard.get("required", ())
    return required or key in standard.get("locked", ())


class Tuning:
    def __init__(self, catalog: dict[str, Any], standard: dict[str, Any], own: list[str]) -> None:
        """`own` names the hooks that are not in the catalog; their options are not checked."""
        self._specs = {hook: specs_of(catalog, hook) for hook in (*catalog["hooks"], *own)}
        self._own = own
        self._standard = standard
        self.values: dict[str, dict[str, Any]] = {
            hook: {name: spec["default"] for name, spec in specs.items()}
            for hook, specs in self._specs.items()
        }
        self.origins: dict[str, str] = {}
        self.problems: list[str] = []
        self.breaches: list[str] = []
        self.apply(standard.get("options", {}), "standard")

    def load(self, claude_dir: str) -> Tuning:
        for name in (SHARED_FILE, PERSONAL_FILE):
            path = os.path.join(claude_dir, name)
            try:
                if os.path.getsize(path) > _MOST_BYTES:
                    raise ValueError("it is larger than 1 MB")
                self.apply(self._read(path, name), name)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except UnicodeError:
                self.problems.append(f"{name} is ignored, as it is not saved as UTF-8")
            except (OSError, ValueError, RecursionError) as error:
                self.problems.append(f"{name} is ignored, as it cannot be read as JSON: {error}")
        disabled = os.environ.get("CCSETUP_DISABLE", "").replace(",", " ").split()
        off = {hook: {"enabled": False} for hook in disabled if hook in self._specs}
        self.apply(off, "CCSETUP_DISABLE")
        return self

    def _read(self, path: str, name: str) -> Any:
        def note_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
            found: dict[str, Any] = {}
            for key, value in pairs:
                if key in found:
                    self.problems.append(f"{name} has {key} twice, and the first is ignored")
                found[key] = value
            return found

        return fast.read_json(path, note_repeats) if os.path.getsize(path) else {}

    def apply(self, layer: Any, origin: str) -> None:
        if not isinstance(layer, dict):
            self.problems.append(f"{origin} is ignored, as it is not a JSON object")
            return
        for hook, section in layer.items():
            if hook in _OTHER_KEYS:
                continue
            if hook not in self._specs:
                self.problems.append(f"{origin}: {hook} is no hook{suggestion(hook, self._specs)}")
            elif not isinstance(section, dict):
                self.problems.append(f"{origin}: {hook} must be an object of options")
            else:
                for name, value in section.items():
                    self._set(hook, name, value, origin)

    def _set(self, hook: str, name: str, value: Any, origin: str) -> None:
        key, spec = f"{hook}.{name}", self._specs[hook].get(name)
        current: Any = self.values[hook].get(name)
        if spec is None and hook not in self._own:
            hint = suggestion(name, self._specs[hook])
            self.problems.append(f"{origin}: {key} is no option{hint}")
            return
        if spec and spec.get("additive") and isinstance(value, list):
            # One bad pattern must not take the good ones with it.
            items = [self._checked(item, spec["items"], key, origin) for item in value]
            value = current + [item for item in items if item is not None and item not in current]
        elif spec and (value := self._checked(value, spec, key, origin)) is None:
            return
        if origin != "standard" and is_locked(self._standard, key):
            if value != current:
                owner = self._standard["name"]
                self.breaches.append(f"{origin} sets {key}, which {owner}'s standard locks")
            return
        self.values[hook][name] = value
        self.origins[key] = origin

    def _checked(self, value: Any, spec: dict[str, Any], key: str, origin: str) -> Any:
        try:
            return checked(value, spec)
        except ValueError as error:
            self.problems.append(f"{origin}: {key} {error}")
            return None
