"""Checks `hook.option` keys and typed values, and edits them into a tuning file."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ccsetup.base import files
from ccsetup.engine.config.catalog import GENERAL, Catalog, Option
from ccsetup.engine.config.install import Install
from ccsetup.engine.config.options import suggestion
from ccsetup.engine.config.rule_format import checked_value
from ccsetup.engine.config.standard import Standard
from ccsetup.engine.config.tuning import PERSONAL_FILE, SHARED_FILE, Tuning
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.jsondoc import Document
from ccsetup.repo import json_style

_SCHEMA = "./hooks/ccsetup/schema.json"
# A bracket alone is not enough: a regular expression may start with one too.
_UNDECODED = re.compile("[\udc80-\udcff]")  # How Python keeps an argument's stray bytes.
_JSON_STARTS = ('["', "[{", "[]", "{")
DOCTOR_IGNORE_KEY = "doctor.ignore"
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

    @staticmethod
    def of(install: Install) -> "Options":
        return Options(install.catalog, install.standard, list(install.custom))

    @property
    def specs(self) -> dict[str, Option]:
        specs = {}
        for hook in (*self.catalog.hooks, *self.custom_hooks, GENERAL):
            for name, spec in self.catalog.hook(hook).options.items():
                specs[f"{hook}.{name}"] = spec
        specs[DOCTOR_IGNORE_KEY] = DOCTOR_IGNORE
        return specs

    def spec(self, key: str) -> Option | None:
        """None for an option of a custom hook, which may be anything."""
        hook, _, option = key.partition(".")
        if key not in self.specs and not (hook in self.custom_hooks and option):
            advice = suggestion(key, self.specs) or ". `ccsetup config list` shows them"
            raise UserError(f"There is no option {key}{advice}.")
        return self.specs.get(key)

    def parse(self, key: str, typed: str) -> Any:
        spec = self.spec(key)
        if _UNDECODED.search(typed):
            raise UserError(f"The value for {key} could not be read. Use a UTF-8 locale.")
        try:
            value = checked_value(_value(typed, spec), spec) if spec else _json_or_text(typed)
        except ValueError as error:
            raise UserError(f"{key} {error}.") from None
        except RecursionError:
            raise UserError(f"{key} is nested too deeply.") from None
        if self.standard.locks(key):
            self._check_lock(key, value)
        return value

    def _check_lock(self, key: str, value: Any) -> None:
        hook, _, option = key.partition(".")
        untuned = Tuning(self.catalog, self.standard, self.custom_hooks)
        fixed = untuned.values[hook].get(option)
        if value != fixed:
            raise UserError(f"{self.standard.name}'s standard locks {key} at {json.dumps(fixed)}.")


def _value(typed: str, spec: Option) -> Any:
    if spec.type != "array":
        return typed
    if not typed:
        return []
    without_spaces = "".join(typed.split())
    if without_spaces.startswith(_JSON_STARTS):
        return _json_list(typed)
    are_names = spec.item.choices or spec.item.format == "name"
    if are_names:
        return typed.replace(",", " ").split()
    return [typed]


def _json_list(typed: str) -> list[Any]:
    try:
        value = json.loads(typed)
    except ValueError as error:
        raise ValueError(f"is not valid JSON: {error}") from None
    return value if isinstance(value, list) else [value]


def _json_or_text(typed: str) -> Any:
    try:
        value = json.loads(typed)
        json.dumps(value, allow_nan=False)  # Python reads NaN and Infinity, which are not JSON.
    except ValueError:
        return typed
    return value


def with_values(path: Path, values: dict[str, Any]) -> bytes:
    style = json_style.beside(path)
    before = files.read(path) or None
    document = Document(before, path)
    if not document.get():
        document.put(("$schema",), _SCHEMA)
    for key, value in values.items():
        hook, _, option = key.partition(".")
        document.expect((hook,), dict)
        is_same = ascii(document.get(hook, option)) == ascii(value)  # For ==, 1 is True.
        if document.source(hook, option) is None or not is_same:
            document.put((hook, option), value)
            if style.joins(option, value):
                document.put_source((hook, option), json.dumps(value, ensure_ascii=False))
    return style.laid_out(before, document)


def with_items(path: Path, key: str, items: list[Any]) -> bytes:
    """The file with these added to a list. What the list already has keeps its bytes."""
    before = files.read(path) or None
    document = Document(before, path)
    if not document.get():
        document.put(("$schema",), _SCHEMA)
    hook, _, option = key.partition(".")
    document.expect((hook,), dict)
    document.expect((hook, option), list)
    for item in items:
        document.append((hook, option), item)
    return json_style.beside(path).laid_out(before, document)


def without(path: Path, key: str) -> bytes | None:
    """The file without `key`, or None if nothing is left of it."""
    before = files.read(path)
    document = Document(before, path)
    if document.source(*key.split(".", 1)) is None or "." not in key:
        return before
    remove_key(document, key)
    return content_of(document)


def remove_key(document: Document, key: str) -> None:
    hook, _, option = key.partition(".")
    while document.source(hook, option) is not None:
        document.remove(hook, option)
    if not document.get(hook):
        document.remove(hook)


def content_of(document: Document) -> bytes | None:
    is_empty = document.get() in ({}, {"$schema": _SCHEMA})
    return None if is_empty and not Path(document.path).is_symlink() else document.data


def silenced_findings(claude_dir: Path) -> list[str]:
    ids: list[str] = []
    for path in (claude_dir / SHARED_FILE, claude_dir / PERSONAL_FILE):
        with suppress(UserError):  # `status` and the hooks report a broken file.
            listed = Document(files.read(path), path).get("doctor", "ignore")
            if isinstance(listed, list):
                ids += map(str, listed)
    return ids
