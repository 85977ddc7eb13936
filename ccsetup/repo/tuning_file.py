"""Checks `hook.option` keys and typed values, and edits them into a tuning file."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ccsetup.base import files
from ccsetup.base.errors import UserError
from ccsetup.base.jsondoc import Document
from runtime.catalog import Catalog, Option
from runtime.options import checked, suggestion
from runtime.standard import Standard
from runtime.tuning import PERSONAL_FILE, SHARED_FILE, Tuning

_SCHEMA = "./hooks/ccsetup/schema.json"
DOCTOR_IGNORE = Option(
    {
        "type": "array",
        "items": {"type": "string", "format": "name"},
        "default": [],
        "description": "Ids of doctor findings to silence",
    }
)


@dataclass(frozen=True)
class Options:
    """The options that a version of the template has, under an organisation's standard."""

    catalog: Catalog
    standard: Standard
    custom_hooks: list[str]

    @property
    def specs(self) -> dict[str, Option]:
        hooks = (*self.catalog.hooks, *self.custom_hooks)
        specs = {
            f"{h}.{name}": spec
            for h in hooks
            for name, spec in self.catalog.hook(h).options.items()
        }
        return {**specs, "doctor.ignore": DOCTOR_IGNORE}

    def spec(self, key: str) -> Option | None:
        """None for an option of a custom hook, which may be anything."""
        hook, _, option = key.partition(".")
        if key not in self.specs and not (hook in self.custom_hooks and option):
            advice = suggestion(key, self.specs) or ". `ccsetup config list` shows them"
            raise UserError(f"There is no option {key}{advice}.")
        return self.specs.get(key)

    def parse(self, key: str, typed: str) -> Any:
        spec = self.spec(key)
        try:
            value = checked(_value(typed, spec), spec) if spec else _json_or_text(typed)
        except ValueError as error:
            raise UserError(f"{key} {error}.") from None
        if self.standard.locks(key):
            hook, _, option = key.partition(".")
            fixed = Tuning(self.catalog, self.standard, self.custom_hooks).values[hook].get(option)
            if value != fixed:
                owner = self.standard.name
                raise UserError(f"{owner}'s standard locks {key} at {json.dumps(fixed)}.")
        return value


def _value(typed: str, spec: Option) -> Any:
    if spec.type != "array":
        return typed
    # A regular expression may start with a bracket too.
    if "".join(typed.split()).startswith(('["', "[{", "[]", "{")):
        try:
            value = json.loads(typed)
        except ValueError as error:
            raise ValueError(f"is not valid JSON: {error}") from None
        return value if isinstance(value, list) else [value]
    are_names = spec.item.choices or spec.item.format == "name"
    return typed.replace(",", " ").split() if are_names or not typed else [typed]


def _json_or_text(typed: str) -> Any:
    try:
        json.dumps(value := json.loads(typed), allow_nan=False)
    except ValueError:
        return typed
    return value


def with_values(path: Path, values: dict[str, Any]) -> bytes:
    document = Document(files.read(path), path)
    if not document.get():
        document.put(("$schema",), _SCHEMA)
    for key, value in values.items():
        hook, _, option = key.partition(".")
        document.expect((hook,), dict)
        is_same = ascii(document.get(hook, option)) == ascii(value)  # For ==, 1 is True.
        if document.source(hook, option) is None or not is_same:
            document.put((hook, option), value)
    return document.data


def without(path: Path, key: str) -> bytes | None:
    """The file without `key`, or None if nothing is left of it."""
    before = files.read(path)
    document, (hook, _, option) = Document(before, path), key.partition(".")
    if document.source(hook, option) is None:
        return before
    while document.source(hook, option) is not None:
        document.remove(hook, option)
    if not document.get(hook):
        document.remove(hook)
    is_empty = document.get() in ({}, {"$schema": _SCHEMA})
    return None if is_empty and not path.is_symlink() else document.data


def silenced_findings(claude_dir: Path) -> list[str]:
    ids: list[str] = []
    for path in (claude_dir / SHARED_FILE, claude_dir / PERSONAL_FILE):
        with suppress(UserError):  # `status` and the hooks report a broken file.
            listed = Document(files.read(path), path).get("doctor", "ignore")
            ids += map(str, listed) if isinstance(listed, list) else []
    return ids
